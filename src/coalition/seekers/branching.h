/* Best-first branch and bound around a direct method, which makes it respect a search's clauses. */
#ifndef ENTENTE_BRANCHING_H
#define ENTENTE_BRANCHING_H

#include "seeker.h"

/* NULL if the problem has no direct method. It stays valid while the clauses only grow. */
struct branching *branching_new(struct seek *seek);
void branching_step(struct seek *seek, struct branching *self);
void branching_free(struct branching *self);

/* Whether it has yet to find the cheapest winner by wages alone. */
bool branching_is_at_root(const struct branching *self);

#endif
