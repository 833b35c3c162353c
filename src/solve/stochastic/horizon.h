/* Reachability within a bound on steps. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_HORIZON_H
#define ENTENTE_SOLVE_STOCHASTIC_HORIZON_H

#include "bounds.h"

struct horizon *horizon_new(struct bounds *bounds);
void horizon_free(struct horizon *self);

/* Allows one more step of the game, and returns whether the bounds are final. Then the open states
 * are those whose values are neither 0 nor 1. */
bool horizon_step(struct horizon *self);

/* After the end, if the question `keeps_strategies`. */
double horizon_value(const struct horizon *self, int state, long steps_left);
int horizon_choice(const struct horizon *self, int state, long steps_left);

#endif
