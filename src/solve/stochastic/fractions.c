/* Finds the fraction behind a double: a convergent of its continued fraction, or a short decimal.
 * Both are kept so short that a double which stands for neither is unlikely to be near one. */
#include "fractions.h"

#include <math.h>
#include <string.h>

#include "entente/base/exact.h"

enum { MOST_DIGITS = 12, FEW_PLACES = 10, SMALL_DENOMINATOR = 1000000, FEW_BITS = 32 };

static const double MOST_PRODUCT = 1e12; /* of a convergent's numerator and denominator */

static const struct arithmetic EXACT = {.is_exact = true};

/* How far a fraction may be from the double: any by a share, and a very short one by an amount. */
struct leeway {
    double share, amount;
};

static bool is_near(double number, double candidate, struct leeway leeway, bool is_very_short)
{
    return fabs(candidate - number) <= number * leeway.share + (is_very_short ? leeway.amount : 0);
}

static bool find_convergent(mpq_t fraction, double number, struct leeway leeway)
{
    double numerators[2] = {0, 1};
    double denominators[2] = {1, 0};
    long double rest = number;
    for (;;) {
        const double whole = (double)floorl(rest);
        const double numerator = whole * numerators[1] + numerators[0];
        const double denominator = whole * denominators[1] + denominators[0];
        if (fmax(numerator, 1) * denominator > MOST_PRODUCT)
            return false;
        if (numerator > 0 &&
            is_near(number, numerator / denominator, leeway, denominator <= SMALL_DENOMINATOR)) {
            mpz_set_d(mpq_numref(fraction), numerator);
            mpz_set_d(mpq_denref(fraction), denominator);
            return true;
        }
        if (rest == whole)
            return false;
        rest = 1 / (rest - whole);
        numerators[0] = numerators[1];
        numerators[1] = numerator;
        denominators[0] = denominators[1];
        denominators[1] = denominator;
    }
}

static bool find_decimal(mpq_t fraction, double number, struct leeway leeway)
{
    char text[32];
    snprintf(text, sizeof(text), "%.*f", FEW_PLACES, fmin(number, 1));
    const double rounded = strtod(text, NULL);
    if (rounded == 0 || !is_near(number, rounded, leeway, true)) {
        snprintf(text, sizeof(text), "%.*g", MOST_DIGITS, number);
        if (!is_near(number, strtod(text, NULL), leeway, false))
            return false;
    }
    exact_read(fraction, text);
    return true;
}

static bool find_fraction(mpq_t fraction, double number, struct leeway leeway)
{
    if (number > 0 &&
        (find_convergent(fraction, number, leeway) || find_decimal(fraction, number, leeway)))
        return true;
    mpq_set_d(fraction, number);
    int exponent;
    const double mantissa = ldexp(frexp(number, &exponent), FEW_BITS);
    return mantissa == floor(mantissa);
}

const union number *fractions_of(struct fractions *self, double number)
{
    uint64_t key;
    memcpy(&key, &number, sizeof(key));
    const int known = map_find(&self->numbers, key);
    if (known >= 0)
        return &self->found.items[known];

    const struct leeway leeway = {.share = FRACTION_ERROR,
                                  .amount = self->allows_cancellation ? DBL_EPSILON : 0};
    mpq_t fraction;
    mpq_init(fraction);
    self->has_missed |= !find_fraction(fraction, number, leeway);
    LIST_PUSH(self->found, (union number){.fraction = memory_copy(fraction, 1, sizeof(fraction))});
    return &self->found.items[map_intern(&self->numbers, key, self->found.count - 1)];
}

void fractions_check_total(struct fractions *self, const union number *total)
{
    self->has_missed |= mpq_cmp_ui(total->fraction, 1, 1) != 0;
}

void fractions_free(struct fractions *self)
{
    map_free(&self->numbers);
    numbers_free(&EXACT, self->found.items, self->found.count);
    *self = (struct fractions){0};
}

void fraction_of_threshold(mpq_t fraction, double threshold)
{
    if (!find_fraction(fraction, threshold, (struct leeway){.amount = DBL_EPSILON / 2}))
        exact_of_double(fraction, threshold);
}
