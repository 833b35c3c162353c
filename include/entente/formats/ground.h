/* What the readers and the generator of worlds share. */
#ifndef ENTENTE_FORMATS_GROUND_H
#define ENTENTE_FORMATS_GROUND_H

#include "entente/sim/terrain.h"

/* The senses that worlds are made for and drawn with, which are the defaults of `simulate`. */
struct perception usual_senses(void);

struct terrain *terrain_new(void);

/* Fails if the sides are past the limits. */
bool terrain_set_size(struct terrain *self, double width, double height, struct error *error);
void terrain_add_obstacle(struct terrain *self, struct box box);
void terrain_add_enemy(struct terrain *self, struct point at, double degrees);

/* Counts the open ground, once all obstacles are there, and fails if there is none. */
bool terrain_survey(struct terrain *self, struct error *error);

/* Whether a point is open, and out of every enemy's sight. */
bool terrain_is_safe(const struct terrain *self, struct point at);

/* A pixel of open ground, each as likely as any other. */
struct point terrain_draw_open(const struct terrain *self, struct random *random);

/* Adds enemies on open ground. None sees the point to `spare`, unless that is NULL. */
bool terrain_scatter_enemies(struct terrain *self, int count, struct random *random,
                             const struct point *spare, struct error *error);

#endif
