/* Regret matching over one player's machines, against the other's best responses, in a zero-sum
 * tree. Sides are players, and values are in the units of the second's payoff scale: it seeks its
 * payoff, and the first seeks the negative of that. */
#ifndef ENTENTE_EQUILIBRIA_REGRET_MATCHING_H
#define ENTENTE_EQUILIBRIA_REGRET_MATCHING_H

#include "entente/tree/strategy_class.h"
#include "payoff_scale.h"

/* The learner needs a class. If the other has one too, it responds with its best member. Classes
 * must be of machines and not empty, and they and the tree must outlive this. NULL if the watchdog
 * stops it. */
struct regret_matching *regret_matching_new(const struct tree *tree,
                                            const struct payoff_scale *scale,
                                            struct strategy_class *const classes[2], int learner);
void regret_matching_free(struct regret_matching *self);
void regret_matching_iterate(struct regret_matching *self);
long regret_matching_iterations(const struct regret_matching *self);

/* The most that a player could get against the other's average plan, within its class if it has
 * one. There must have been an iteration. */
double regret_matching_best(struct regret_matching *self, int player);

/* Puts both average strategies into a profile of the tree. */
void regret_matching_set_profile(const struct regret_matching *self, double *profile);

#endif
