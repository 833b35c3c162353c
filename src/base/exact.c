/* Between decimal numerals, doubles and GMP's fractions. */
#include "entente/base/exact.h"

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "entente/base/memory.h"

/* Far beyond a double's, and a bound on the work that a short text can ask for. */
enum { LARGEST_EXPONENT = 10000 };

static const char MANTISSA[] = "0123456789.";

void exact_read(mpq_t value, const char *text)
{
    const size_t length = strspn(text, MANTISSA);
    char *digits = memory_new(length + 2, 1);
    long exponent =
        tolower((unsigned char)text[length]) == 'e' ? strtol(text + length + 1, NULL, 10) : 0;
    if (exponent < -LARGEST_EXPONENT || exponent > LARGEST_EXPONENT)
        exponent = exponent < 0 ? -LARGEST_EXPONENT : LARGEST_EXPONENT;
    char *end = digits;
    *end++ = '0';
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.')
            exponent -= (long)(length - i - 1);
        else
            *end++ = text[i];
    }

    mpz_set_str(mpq_numref(value), digits, 10);
    mpz_ui_pow_ui(mpq_denref(value), 10, labs(exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(value), mpq_numref(value), mpq_denref(value));
        mpz_set_ui(mpq_denref(value), 1);
    }
    mpq_canonicalize(value);
    free(digits);
}

bool exact_fits(const char *numeral, const char *noun, struct error *error)
{
    int seen = 0;
    int significant = 0;
    for (const char *at = numeral + strspn(numeral, " \t\r\n+-0."); *at && strchr(MANTISSA, *at);
         at++) {
        seen += *at != '.';
        if (*at != '.' && *at != '0')
            significant = seen;
    }
    if (significant > EXACT_DIGITS)
        return error && error_set(error, "the %s %s has more than %d significant digits; round it",
                                  noun, numeral, EXACT_DIGITS);
    if (significant > 0 && fabs(strtod(numeral, NULL)) < DBL_MIN)
        return error && error_set(error, "the %s %s is too small to tell from 0", noun, numeral);
    return true;
}

/* The digits and the power of ten are both exact as doubles, so their quotient is rounded as the
 * numeral was when it was read. */
int exact_places(double number, int64_t *digits)
{
    assert(number >= 0);
    double power = 1;
    for (int places = 0; places <= EXACT_MOST_PLACES && number * power < 1e15; places++) {
        *digits = llround(number * power);
        if ((double)*digits / power == number)
            return places;
        power *= 10;
    }
    return -1;
}

void exact_of_double(mpq_t value, double number)
{
    assert(number >= 0);
    char text[32];
    snprintf(text, sizeof(text), "%.*g", EXACT_DIGITS, fabs(number));
    if (strtod(text, NULL) != number)
        snprintf(text, sizeof(text), "%.17g", number);
    exact_read(value, text);
}

int exact_denominator(double number, int most, double tolerance)
{
    double before = 0;
    double rest = fabs(number);
    double denominator = 1;
    while (denominator <= most) {
        if (fabs(round(number * denominator) / denominator - number) <= tolerance)
            return (int)denominator;
        rest = 1 / (rest - floor(rest));
        const double next = floor(rest) * denominator + before;
        before = denominator;
        denominator = next;
    }
    return 0;
}

/* GMP rounds towards zero, which would make 0.09999999999999999 of a tenth. */
double exact_to_double(const mpq_t fraction)
{
    if (mpz_sizeinbase(mpq_numref(fraction), 2) <= DBL_MANT_DIG &&
        mpz_sizeinbase(mpq_denref(fraction), 2) <= DBL_MANT_DIG)
        return mpz_get_d(mpq_numref(fraction)) / mpz_get_d(mpq_denref(fraction));
    const double truncated = mpq_get_d(fraction);
    if (!isfinite(truncated))
        return truncated;
    mpq_t rest;
    mpq_init(rest);
    mpq_set_d(rest, truncated);
    mpq_sub(rest, fraction, rest);
    const double nearest = truncated + mpq_get_d(rest);
    mpq_clear(rest);
    return nearest;
}

char *exact_text(const mpq_t value)
{
    const size_t digits =
        mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10);
    return mpq_get_str(memory_new(digits + sizeof("-/"), 1), 10, value);
}
