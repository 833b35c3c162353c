/* A team in the true world: its moves, what it perceives, and who dies. */
#ifndef ENTENTE_SIM_SIMULATION_H
#define ENTENTE_SIM_SIMULATION_H

#include "entente/sim/terrain.h"

struct encounter {
    int agent, enemy;
    bool is_fatal; /* or else it is the first sighting by anyone */
};

struct simulation {
    const struct terrain *terrain;
    const struct mission *mission;
    struct team team;
    void *state;
    int survivors;
    long strides; /* that were really taken */
    long auctions;
    struct auction auction;            /* the latest */
    LIST(struct encounter) encounters; /* of the latest step */

    /* The enemies that anyone has sighted; and without sharing, those that each agent has. */
    struct set *sighted, *known;
    pose_list threats;  /* the known enemies near the agent that is steered */
    point_list swerves; /* turns of rising size, to one side */
    struct point sharpest_turn;
    signed char *sides; /* to which each agent last turned */
};

/* At step 0. The terrain and the mission must outlive it. */
struct simulation *simulation_new(const struct terrain *terrain, const struct mission *mission);
void simulation_free(struct simulation *self);

/* Holds an auction and returns true, or else takes a step. */
bool simulation_advance(struct simulation *self);

/* Advances until so many steps and auctions are past. */
void simulation_reach(struct simulation *self, long step, long auctions);

bool simulation_knows(const struct simulation *self, int agent, int enemy);

/* Turns an agent toward a wish and away from what is in its way. Returns whether it could move. */
bool steer(struct simulation *self, int agent, struct wish wish);

struct metrics {
    double area, coverage, quality, density, distance;
    int survivors;
};

struct metrics simulation_measure(const struct simulation *self);

/* A new value for the map view. */
json_t *simulation_sketch(const struct simulation *self);

/* Where the agents were: all at step 0, then all at step 1, and so on. */
void simulation_write_svg(FILE *out, const struct simulation *self, const point_list *tracks);

#endif
