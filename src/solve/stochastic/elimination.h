/* The values of a Markov chain that is left with probability 1, by eliminating its states. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_ELIMINATION_H
#define ENTENTE_SOLVE_STOCHASTIC_ELIMINATION_H

#include "number.h"

enum outcome { OUTCOME_PENDING, OUTCOME_SOLVED, OUTCOME_FAILED };

/* The arithmetic must outlive it. */
struct elimination *elimination_new(struct arithmetic *arithmetic, int count);
void elimination_free(struct elimination *self);

/* A state is worth its gain plus the weighted values of its targets, which are distinct and other
 * than itself. Their weights and that of its exit add up to 1. Each state is defined once, before
 * the first step. */
void elimination_define(struct elimination *self, int state, const union number *gain,
                        const union number *exit, int count, const int *targets,
                        const union number *weights);

/* Does a little work, and at the end replaces the `values`. It fails if the chain is never left
 * from some state, or if it needs too much room. */
enum outcome elimination_step(struct elimination *self, union number *values);

/* A bound on the relative error of the floating values, if no gain was negative. */
double elimination_error(const struct elimination *self);

#endif
