/* A lattice over what a team knows, and shortest ways on it. Ground that has not been seen is taken
 * to be open. */
#ifndef ENTENTE_STRATEGIES_CHART_H
#define ENTENTE_STRATEGIES_CHART_H

#include "entente/base/heap.h"
#include "entente/sim/scout.h"

enum { DIRECTIONS = 8 };

/* Clockwise from the right, so the odd ones are diagonal. */
extern const int DIRECTION_X[DIRECTIONS], DIRECTION_Y[DIRECTIONS];

struct site {
    bool is_exposed;           /* to a known enemy */
    bool is_settled, is_spent; /* in the last search; for good, since it has nothing unexplored */
    uint8_t direction, wear;
    int search; /* the last that came here, which the next two and the direction are of */
    int parent; /* or -1 */
    float cost;
    int counted; /* one more than the step at which `fresh` was */
    float fresh;
};

/* Sites are numbered by rows, and each is at the middle of a square of pixels. */
struct chart {
    int spacing, columns, rows;
    struct site *sites;
    int search, enemies;
    long budget; /* of sites for the search in hand */
    heap queue;
};

struct chart chart_new(const struct team *team);
void chart_free(struct chart *self);

/* Takes note of a step's sightings, and of where the agents are. */
void chart_update(struct chart *self, const struct team *team);

struct point chart_point(const struct chart *self, int site);

/* The site at a place in the lattice, or -1 off the map. */
static inline int chart_site(const struct chart *self, int column, int row)
{
    return column < 0 || row < 0 || column >= self->columns || row >= self->rows
               ? -1
               : row * self->columns + column;
}

/* The columns and rows of the sites that may be within a distance of a point. */
struct box chart_near(const struct chart *self, struct point at, double distance);

/* The share of a site's square that is unexplored. */
float chart_fresh(struct chart *self, const struct team *team, int site);

/* A way that an agent follows. A zeroed one is at its end. */
struct trail {
    point_list points; /* the last is the next to reach */
    int made, due;     /* the steps of the last search, and of the next at the latest */
    bool is_waiting;   /* for that, since the last found nothing */
};

/* Dijkstra's search from an agent. The second gives the sites by rising cost, and then -1. The
 * longer an agent has not searched, the more sites it may look at, which bounds the work for each
 * step. */
void chart_search(struct chart *self, const struct team *team, int agent,
                  const struct trail *trail);
int chart_next(struct chart *self, const struct team *team);

/* Takes the way to a site of the last search, or for -1 waits, twice as long each time. */
void trail_set(struct trail *trail, const struct chart *chart, const struct team *team, int site);

/* Drops what has been passed, and says whether to look for another way. */
bool trail_is_stale(struct trail *trail, const struct team *team, int agent);
struct wish trail_wish(const struct trail *trail, const struct team *team, int agent);
void trail_add_route(const struct trail *trail, point_list *route);

#endif
