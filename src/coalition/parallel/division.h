/* A search that is divided into cubes: for worker processes (section 11.7), or as one shard. */
#ifndef ENTENTE_DIVISION_H
#define ENTENTE_DIVISION_H

#include "../seekers/seeker.h"

/* Between any two steps of the search, so that its workers are not kept waiting. */
void division_tend(struct seek *seek);

/* Ends the workers, if there are any. The cubes keep their bounds. It allocates nothing. */
void division_end_workers(struct seek *seek);

/* The same, unless they hold work that the parent lacks. Those then wait. */
void division_pause(struct seek *seek);

/* The seeker that worked on it must go too, since it may be confined. */
void division_free(struct division *self);

/* These add the cubes, if any, to a saved search, and take them from one. */
void division_save(const struct seek *seek, json_t *saved);
bool division_restore(struct seek *seek, const json_t *saved);

#endif
