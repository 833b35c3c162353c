/* Strategies for exploring. They get a `struct team` and nothing else. That holds copies of what
 * the agents have perceived, and no pointer into the true world, whose module is above this one. */
#ifndef ENTENTE_SIM_EXPLORATION_STRATEGY_H
#define ENTENTE_SIM_EXPLORATION_STRATEGY_H

#include <math.h>

#include "entente/base/memory.h"
#include "entente/base/random.h"
#include "entente/sim/bitmap.h"

/* Directions, and turns, are vectors of length 1. */
struct pose {
    struct point at, facing;
};

typedef LIST(struct pose) pose_list;
typedef LIST(struct point) point_list;

static inline struct point point_minus(struct point first, struct point second)
{
    return (struct point){first.x - second.x, first.y - second.y};
}

static inline struct point point_along(struct point from, struct point direction, double length)
{
    return (struct point){from.x + direction.x * length, from.y + direction.y * length};
}

static inline double point_dot(struct point first, struct point second)
{
    return first.x * second.x + first.y * second.y;
}

static inline double point_distance(struct point first, struct point second)
{
    return sqrt(point_dot(point_minus(first, second), point_minus(first, second)));
}

static inline struct point point_turned(struct point direction, struct point turn)
{
    return (struct point){direction.x * turn.x - direction.y * turn.y,
                          direction.x * turn.y + direction.y * turn.x};
}

static inline struct point point_at_angle(double radians)
{
    return (struct point){cos(radians), sin(radians)};
}

/* What agents and enemies alike perceive of each other. Obstacles hide nothing. */
struct perception {
    double sight, hearing;
    struct point edge; /* the turn from the middle of the cone to its side */
};

static inline bool perceives(const struct perception *senses, const struct pose *pose,
                             struct point other)
{
    const struct point offset = point_minus(other, pose->at);
    const double square = point_dot(offset, offset);
    return square <= senses->hearing * senses->hearing ||
           (square <= senses->sight * senses->sight &&
            point_dot(offset, pose->facing) >= senses->edge.x * sqrt(square));
}

/* Lengths are in pixels. The options of `simulate` say what each is. */
struct tuning {
    struct perception senses;
    double speed, probe, turn, swerve; /* the last two in radians */
    int reach;
    double curl, swing; /* the first is 0 for the formation's own */
    int refill, hold, rounds;
    double risk, arrival, patience, slack;
    double caution;
};

struct team {
    struct tuning tuning;
    int step, count;
    struct pose *poses; /* of the dead, where they fell */
    bool *is_alive;
    struct bitmap explored;
    struct bitmap walls; /* those in explored ground, if the strategy asks for them */
    pose_list enemies;   /* that have been sighted and told of */
};

/* Steering looks no farther for obstacles than the wish reaches. */
struct wish {
    struct point direction;
    double distance;
};

struct auction {
    int seller, winner; /* the same, if no bid passed the reserve */
    struct point target;
    double revenue, reserve;
    double *bids; /* by agent; NAN for one that made none */
};

struct exploration_strategy {
    const char *name;
    bool shares; /* sightings, unless the user says otherwise */
    bool maps_walls;

    /* Returns the state that the others get. */
    void *(*begin)(const struct team *team, uint64_t seed);
    void (*end)(void *state);

    /* Before each step, this is called until it returns false, and then `wish` for each agent that
     * lives. It returns true after each auction that it holds. */
    bool (*deliberate)(void *state, const struct team *team, struct auction *auction);
    struct wish (*wish)(void *state, const struct team *team, int agent);

    /* Adds where an agent means to go, to be shown. Optional. */
    void (*add_route)(const void *state, int agent, point_list *route);
};

/* The strategies, then NULL. */
const struct exploration_strategy *exploration_strategy_at(int index);

#endif
