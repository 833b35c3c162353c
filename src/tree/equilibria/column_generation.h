/* The sequence-form linear program, by row and column generation.
 *
 * Without a target, it is that of the zero-sum game: the first side holds the second down. With a
 * pure strategy of the second side as target, it finds the leader's best plan among those to which
 * the target is a best response: Equations 1 and 3 to 8 of the machines paper. */
#ifndef ENTENTE_EQUILIBRIA_COLUMN_GENERATION_H
#define ENTENTE_EQUILIBRIA_COLUMN_GENERATION_H

#include "cfr.h"

enum column_generation_outcome {
    COLUMN_GENERATION_BUSY,
    COLUMN_GENERATION_SOLVED,
    COLUMN_GENERATION_INFEASIBLE,
    COLUMN_GENERATION_FAILED
};

/* What each unit of the follower's regret costs the leader, until regret is ruled out. */
extern const double COLUMN_GENERATION_PENALTY;

/* The guide's average plans say which sequences to begin with. */
struct column_generation *column_generation_new(const struct cfr *guide, const int_list *target);
void column_generation_free(struct column_generation *self);

/* Solves the restricted program, and adds the sequences that best responses call for. They also
 * tighten the bounds on the optimum, but the lower one only without a target. */
enum column_generation_outcome column_generation_step(struct column_generation *self, double *lower,
                                                      double *upper);

/* The optimum, once it is solved. */
double column_generation_value(const struct column_generation *self);

/* As of the last step. The second side has a plan only without a target. */
const double *column_generation_plan(const struct column_generation *self, int side);

#endif
