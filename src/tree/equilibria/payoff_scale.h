/* The units in which solvers see a player's payoffs. Their tolerances are absolute, so payoffs are
 * brought to a typical size of one. The median sets that size, so that one huge penalty does not
 * make all else look like zero; and where many are huge, the small differences do. */
#ifndef ENTENTE_EQUILIBRIA_PAYOFF_SCALE_H
#define ENTENTE_EQUILIBRIA_PAYOFF_SCALE_H

#include "entente/tree/tree.h"

struct payoff_scale {
    double shift, unit;
    double least, most; /* in the new units */
};

struct payoff_scale payoff_scale_of(const struct tree *tree, int player);

/* In the new units: the difference that counts as none, and the most that an answer may be off. */
double payoff_scale_noise(const struct payoff_scale *scale);
double payoff_scale_tolerance(const struct payoff_scale *scale);

/* Whether a payoff is as good as the best, both in the game's units. */
bool payoff_scale_accepts(const struct payoff_scale *scale, double best, double payoff);

/* Whether payoffs differ so much in size that floating-point pivoting is not to be trusted. */
bool payoff_scale_is_wide(const struct payoff_scale *scale);

/* A payoff without the digits that are only rounding error. */
double payoff_scale_tidy(const struct payoff_scale *scale, double payoff);

static inline double payoff_scale_in(const struct payoff_scale *scale, double payoff)
{
    return (payoff - scale->shift) / scale->unit;
}

static inline double payoff_scale_out(const struct payoff_scale *scale, double value)
{
    return value * scale->unit + scale->shift;
}

extern const char NUMERICAL_FAILURE[];

#endif
