/* The true world of an exploration, its files, and simulations in it. */
#ifndef ENTENTE_SIM_TERRAIN_H
#define ENTENTE_SIM_TERRAIN_H

#include "entente/base/run.h"
#include "entente/sim/scout.h"

enum { TERRAIN_MAX_SIDE = 100000, TERRAIN_MAX_AGENTS = 10000, TERRAIN_MAX_ENEMIES = 10000 };
#define TERRAIN_MAX_AREA 1e9

struct enemy {
    struct pose pose;
    double degrees; /* as the file has its heading */
};

/* It never changes once it is read, and is shared by counting. */
struct terrain {
    int references;
    int agent_count;
    struct point base;
    LIST(struct box) obstacles;
    LIST(struct enemy) enemies;
    struct bitmap walls;
    long open_area;
    bool counts_open; /* only open ground counts as explored */
};

/* These return NULL after an error. The options of a Moving AI map are those of `load`. */
struct terrain *terrain_read(const char *text, const char *file, struct error *error);
struct terrain *terrain_read_map(const char *text, const char *file, const json_t *options,
                                 struct error *error);

struct terrain *terrain_keep(struct terrain *self);
void terrain_release(struct terrain *self);

void terrain_describe(const struct terrain *self, json_t *result);
void terrain_write(FILE *out, const struct terrain *self);
void terrain_write_svg(FILE *out, const struct terrain *self);

/* A new value with the facts that the map view draws. */
json_t *terrain_sketch(const struct terrain *self);

struct mission {
    const struct scouting *strategy;
    struct tuning tuning;
    int agent_count, steps;
    bool shares;
    uint64_t seed;
    double heading; /* of the first agent, in radians */
};

/* The run takes a reference to the terrain. */
struct run *exploration_start(struct terrain *terrain, const struct mission *mission);

#endif
