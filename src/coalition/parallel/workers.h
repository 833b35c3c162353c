/* The workers of a parallel search, as their parent sees them. */
#ifndef ENTENTE_WORKERS_H
#define ENTENTE_WORKERS_H

#include "cubes.h"

struct workers;

/* Up to `count` workers, as many as the memory limit has room for; NULL if that is fewer than two.
 * They begin at the first turn. */
struct workers *workers_new(struct seek *seek, struct cubes *cubes, int count);

/* Ends them and gives their cubes back. It allocates nothing. */
void workers_free(struct workers *self);

/* Starts those that are missing, waits a little for reports and answers them. The search is then
 * charged with their work. Nothing may be under way in it. */
void workers_take_turn(struct workers *self, const struct seeker *seeker, void *state);

/* Answers any reports, between steps of other work. That work is left a processor. */
void workers_tend(struct workers *self);

int workers_count(const struct workers *self);

/* Whether there should be fewer: memory is short, or they die or cannot be started. */
bool workers_are_too_many(const struct workers *self);

#endif
