/* Decimal numbers as exact fractions. A double stands for a decimal of at most EXACT_DIGITS
 * significant digits, since no two of those share one. */
#ifndef ENTENTE_BASE_EXACT_H
#define ENTENTE_BASE_EXACT_H

#include <gmp.h>
#include <stdint.h>

#include "entente/base/error.h"

enum { EXACT_DIGITS = 15, EXACT_MOST_PLACES = 22 };

/* Reads the numeral with which a text begins, such as `12.5e-3`. It has no sign. */
void exact_read(mpq_t value, const char *text);

/* Whether a numeral has few enough digits for a double to stand for it. If not, it says so in
 * the error, unless that is NULL. */
bool exact_fits(const char *numeral, const char *noun, struct error *error);

/* Finds the decimal digits / 10^places that a double, which is not negative, stands for. Returns
 * the fewest places, or -1 if there is no such decimal with at most EXACT_MOST_PLACES. */
int exact_places(double number, int64_t *digits);

/* That decimal, or else the nearest of 17 digits. */
void exact_of_double(mpq_t value, double number);

/* The denominator of the first convergent of a number's continued fraction that is within a
 * tolerance of it, or 0 if that passes `most`. */
int exact_denominator(double number, int most, double tolerance);

/* The double that is nearest to a fraction. */
double exact_to_double(const mpq_t fraction);

/* A new text such as `-1/3`, or `2` for a whole number. */
char *exact_text(const mpq_t value);

#endif
