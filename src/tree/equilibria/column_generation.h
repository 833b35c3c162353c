/* The sequence-form linear program of a sequence form, solved while most of it is left out.
 *
 * Without a target, it is that of the zero-sum game: the first side holds the second down. With a
 * pure strategy of the second side as target, it finds the leader's best plan among those to which
 * the target is a best response: Equations 1 and 3 to 8. */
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

/* The CFR+ solver's averages say which sequences to begin with. */
struct column_generation *column_generation_new(const struct cfr *guide, const int_list *target);
void column_generation_free(struct column_generation *self);

/* Solves what there is, and adds the sequences that best responses call for. */
enum column_generation_outcome column_generation_step(struct column_generation *self);

/* The optimum, once it is solved. */
double column_generation_value(const struct column_generation *self);

/* As of the last step: bounds on the optimum, and a side's plan. The second side has one only
 * without a target, and only then is there a lower bound. */
double column_generation_upper_bound(const struct column_generation *self);
double column_generation_lower_bound(const struct column_generation *self);
const double *column_generation_plan(const struct column_generation *self, int side);

#endif
