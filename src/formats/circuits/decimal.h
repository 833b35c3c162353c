/* Decimal numbers without rounding, for the weights and thresholds of gates. */
#ifndef ENTENTE_CIRCUITS_DECIMAL_H
#define ENTENTE_CIRCUITS_DECIMAL_H

#include "entente/game/circuit.h"

enum { DECIMAL_MAX_PLACES = 30 };

/* The number digits / 10^places. The digits are from 0 to CIRCUIT_MAX_WEIGHT. */
struct decimal {
    int64_t digits;
    int places;
};

/* Reads a whole text such as `12`, `0.5` or `1.2e6`, with as few places as can be. Fails if it is
 * negative, or has too many digits or places. */
bool decimal_read(const char *text, struct decimal *number);

/* The digits that the number has with at least as many places, or -1 if they are too many. */
int64_t decimal_digits(struct decimal number, int places);

/* A new text, without zeros at the end of a fraction. */
char *decimal_format(struct decimal number);

#endif
