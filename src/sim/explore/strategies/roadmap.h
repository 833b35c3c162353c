/* A lattice over what a team knows, and shortest ways on it. Ground that has not been seen is taken
 * to be open. */
#ifndef ENTENTE_STRATEGIES_ROADMAP_H
#define ENTENTE_STRATEGIES_ROADMAP_H

#include "entente/base/heap.h"
#include "entente/sim/exploration_strategy.h"

enum { DIRECTIONS = 8 };

/* Clockwise from the right, so the odd ones are diagonal. */
extern const int DIRECTION_X[DIRECTIONS], DIRECTION_Y[DIRECTIONS];

struct site {
    bool is_exposed;           /* to a known enemy */
    bool is_settled;           /* in the last search */
    bool is_explored;          /* for good, since it has nothing unexplored */
    uint8_t direction, visits; /* the latter by any agent, in all steps so far */
    int search; /* the last that came here, which the next two and the direction are of */
    int parent; /* or -1 */
    float cost;
    int counted; /* one more than the step at which `unexplored` was */
    float unexplored;
};

/* Sites are numbered by rows, and each is at the middle of a square of pixels. */
struct roadmap {
    int spacing, columns, rows;
    struct site *sites;
    int search, enemies;
    long budget; /* of sites for the search in hand */
    heap queue;
};

struct roadmap roadmap_new(const struct team *team);
void roadmap_free(struct roadmap *self);

/* Takes note of a step's sightings, and of where the agents are. */
void roadmap_update(struct roadmap *self, const struct team *team);

struct point roadmap_point(const struct roadmap *self, int site);

/* The site at a place in the lattice, or -1 off the map. */
static inline int roadmap_site(const struct roadmap *self, int column, int row)
{
    return column < 0 || row < 0 || column >= self->columns || row >= self->rows
               ? -1
               : row * self->columns + column;
}

/* The columns and rows of the sites that may be within a distance of a point. */
struct box roadmap_near(const struct roadmap *self, struct point at, double distance);

/* The share of a site's square that is unexplored. */
float roadmap_unexplored(struct roadmap *self, const struct team *team, int site);

/* A way that an agent follows. A zeroed one is at its end. */
struct waypoints {
    point_list points; /* the last is the next to reach */
    int made, due;     /* the steps of the last search, and of the next at the latest */
    bool is_waiting;   /* for that, since the last found nothing */
};

/* Dijkstra's search from an agent. The second gives the sites by rising cost, and then -1. The
 * longer an agent has not searched, the more sites it may look at, which bounds the work for each
 * step. */
void roadmap_search(struct roadmap *self, const struct team *team, int agent,
                    const struct waypoints *path);
int roadmap_next(struct roadmap *self, const struct team *team);

/* Takes the way to a site of the last search, or for -1 waits, twice as long each time. */
void waypoints_set(struct waypoints *path, const struct roadmap *roadmap, const struct team *team,
                   int site);

/* Drops what has been passed, and says whether to look for another way. */
bool waypoints_are_stale(struct waypoints *path, const struct team *team, int agent);
struct wish waypoints_wish(const struct waypoints *path, const struct team *team, int agent);
void waypoints_add_route(const struct waypoints *path, point_list *route);

#endif
