/* The values that the terms of a cost formula or a requirement can take while some names are
 * undecided, as exact fractions. */
#ifndef ENTENTE_SYNTAX_RANGE_H
#define ENTENTE_SYNTAX_RANGE_H

#include <gmp.h>

#include "entente/syntax/formula.h"

/* Of one term. Only values that come without a division by zero count. */
struct range {
    mpq_t least, most;
    bool is_point, has_changed;

    /* These hold whatever is decided. */
    mpz_t common;                 /* a multiple of every value's denominator, or 0 */
    mpz_t numerator, denominator; /* bounds on those of every value */
    mpq_t steepest;               /* of a divisor: a bound on the size of its reciprocal */
};

struct ranges {
    const struct formula *formula;
    struct range *of; /* each term */
    bool may_divide_by_zero, must_divide_by_zero;
    mpq_t scratch[4];
};

/* With every name undecided. The formula has no temporal term, and must outlive the ranges. */
struct ranges *ranges_new(const struct formula *formula);
void ranges_free(struct ranges *self);

/* Makes them those of the sets of true names that contain `surely` and lie within `possibly`. They
 * are exact if the two are the same. */
void ranges_decide(struct ranges *self, const struct set *surely, const struct set *possibly);

/* Of a condition, which does not hold where any part of it divides by zero. */
bool ranges_may_hold(const struct ranges *self);
bool ranges_must_hold(const struct ranges *self);

static inline bool range_has_zero(const struct range *range)
{
    return mpq_sgn(range->least) <= 0 && mpq_sgn(range->most) >= 0;
}

/* An operator on two values, of which a unary one ignores the second. Fails on a division by zero.
 */
bool range_apply(mpq_t value, enum connective connective, const mpq_t left, const mpq_t right);

#endif
