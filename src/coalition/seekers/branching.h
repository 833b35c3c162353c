/* Best-first branch and bound around a direct method, which makes it respect a search's clauses. */
#ifndef ENTENTE_BRANCHING_H
#define ENTENTE_BRANCHING_H

#include "../direct/direct.h"
#include "seeker.h"

/* Takes over the method, and is NULL if that is. It stays valid while the clauses only grow. */
struct branching *branching_new(struct seek *seek, struct direct *direct);

/* Returns false if the method has given up, and so is of no more use. */
bool branching_step(struct seek *seek, struct branching *self);
void branching_free(struct branching *self);

/* Whether it has yet to find the cheapest winner by wages alone. */
bool branching_is_at_root(const struct branching *self);

#endif
