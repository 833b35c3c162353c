/* Bounds for a component that mixes too slowly for iteration. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_DIRECT_H
#define ENTENTE_SOLVE_STOCHASTIC_DIRECT_H

#include "iteration.h"

enum direct_news { DIRECT_PENDING, DIRECT_TIGHTENED, DIRECT_OVER };

struct direct *direct_solver_new(const struct subgame *game);
void direct_free(struct direct *self);

/* Does a little work, which may tighten the estimates. It names that work in `stage`. */
enum direct_news direct_step(struct direct *self, struct estimate estimates[2], const char **stage);

#endif
