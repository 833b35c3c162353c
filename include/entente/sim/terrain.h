/* The true world of an exploration, its files, and simulations in it. */
#ifndef ENTENTE_SIM_TERRAIN_H
#define ENTENTE_SIM_TERRAIN_H

#include "entente/base/run.h"
#include "entente/sim/exploration_strategy.h"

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

/* For the readers and the generator. */

/* The senses that worlds are made for and drawn with, which are the defaults of `simulate`. */
struct perception usual_senses(void);

struct terrain *terrain_new(void);

/* Fails if the sides are past the limits. */
bool terrain_set_size(struct terrain *self, double width, double height, struct error *error);
void terrain_add_obstacle(struct terrain *self, struct box box);
void terrain_add_enemy(struct terrain *self, struct point at, double degrees);

/* Counts the open ground, once all obstacles are there, and fails if there is none. */
bool terrain_count_open(struct terrain *self, struct error *error);

/* Whether a point is open, and out of every enemy's sight. */
bool terrain_is_safe(const struct terrain *self, struct point at);

/* A pixel of open ground, each as likely as any other. */
struct point terrain_draw_open(const struct terrain *self, struct random *random);

/* Adds enemies on open ground. None sees the point to `spare`, unless that is NULL. */
bool terrain_scatter_enemies(struct terrain *self, int count, struct random *random,
                             const struct point *spare, struct error *error);

struct mission {
    const struct exploration_strategy *strategy;
    struct tuning tuning;
    int agent_count, steps;
    bool shares;
    uint64_t seed;
    double heading; /* of the first agent, in radians */
};

/* The run takes a reference to the terrain. */
struct run *exploration_start(struct terrain *terrain, const struct mission *mission);

#endif
