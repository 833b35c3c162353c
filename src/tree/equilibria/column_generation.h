/* The sequence-form linear program of a duel, solved while most of it is left out.
 *
 * Without a target, it is that of the zero-sum game: the first side holds the second down. With a
 * pure strategy of the second side as target, it finds the leader's best plan among those to which
 * the target is a best response: Equations 1 and 3 to 8. */
#ifndef ENTENTE_EQUILIBRIA_COLUMN_GENERATION_H
#define ENTENTE_EQUILIBRIA_COLUMN_GENERATION_H

#include "cfr.h"

enum saddle_outcome { SADDLE_BUSY, SADDLE_SOLVED, SADDLE_INFEASIBLE, SADDLE_FAILED };

/* What each unit of the follower's regret costs the leader, until regret is ruled out. */
extern const double SADDLE_PENALTY;

/* The learner's averages say which sequences to begin with. */
struct saddle *saddle_new(const struct learner *guide, const int_list *target);
void saddle_free(struct saddle *self);

/* Solves what there is, and adds the sequences that best responses call for. */
enum saddle_outcome saddle_step(struct saddle *self);

/* The optimum, once it is solved. */
double saddle_value(const struct saddle *self);

/* As of the last step: bounds on the optimum, and a side's plan. The second side has one only
 * without a target, and only then is there a lower bound. */
double saddle_upper_bound(const struct saddle *self);
double saddle_lower_bound(const struct saddle *self);
const double *saddle_plan(const struct saddle *self, int side);

#endif
