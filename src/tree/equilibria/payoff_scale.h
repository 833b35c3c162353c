/* The units in which solvers see a player's payoffs. Their tolerances are absolute, so payoffs are
 * brought to a typical size of one. The median sets that size, so that one huge penalty does not
 * make all else look like zero; and where many are huge, the small differences do. */
#ifndef ENTENTE_EQUILIBRIA_PAYOFF_SCALE_H
#define ENTENTE_EQUILIBRIA_PAYOFF_SCALE_H

#include "entente/tree/tree.h"

struct gauge {
    double shift, scale;
    double least, most; /* in the new units */
};

struct gauge gauge_of(const struct tree *tree, int player);

/* In the new units: the difference that counts as none, and the most that an answer may be off. */
double gauge_noise(const struct gauge *gauge);
double gauge_tolerance(const struct gauge *gauge);

/* Whether a payoff is as good as the best, both in the game's units. */
bool gauge_accepts(const struct gauge *gauge, double best, double payoff);

/* Whether payoffs differ so much in size that floating-point pivoting is not to be trusted. */
bool gauge_is_wide(const struct gauge *gauge);

/* A payoff without the digits that are only rounding error. */
double gauge_tidy(const struct gauge *gauge, double payoff);

static inline double gauge_in(const struct gauge *gauge, double payoff)
{
    return (payoff - gauge->shift) / gauge->scale;
}

static inline double gauge_out(const struct gauge *gauge, double value)
{
    return value * gauge->scale + gauge->shift;
}

extern const char NUMERICAL_FAILURE[];

#endif
