/* Decimal numbers without rounding: a whole number, and the place of the point in it. */
#include "decimal.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* The digits with zeros after them, or -1. */
static int64_t append_zeros(int64_t digits, long zeros)
{
    for (; digits > 0 && zeros > 0; zeros--) {
        if (digits > CIRCUIT_MAX_WEIGHT / 10)
            return -1;
        digits *= 10;
    }
    return digits;
}

bool decimal_read(const char *text, struct decimal *number)
{
    double value = 0;
    if (!text_to_number(text, &value) || value < 0)
        return false;
    int64_t digits = 0;
    long zeros = 0; /* that have been read and are not yet in the digits */
    long places = 0;
    bool is_fraction = false;
    for (text += strspn(text, "+-"); isdigit((unsigned char)*text) || *text == '.'; text++) {
        if (*text == '.') {
            is_fraction = true;
            continue;
        }
        places += is_fraction;
        zeros++;
        if (*text == '0')
            continue;
        digits = append_zeros(digits, zeros);
        if (digits < 0 || digits == CIRCUIT_MAX_WEIGHT)
            return false;
        digits += *text - '0';
        zeros = 0;
    }
    if (*text && tolower((unsigned char)*text) != 'e')
        return false;
    if (digits == 0) {
        *number = (struct decimal){0};
        return true;
    }
    /* Unless the value has underflowed to zero, its exponent is small. */
    if (value == 0)
        return false;
    places -= zeros + (*text ? strtol(text + 1, NULL, 10) : 0);
    *number = (struct decimal){.digits = append_zeros(digits, -places),
                               .places = places > 0 ? (int)places : 0};
    return number->digits >= 0 && places <= DECIMAL_MAX_PLACES;
}

int64_t decimal_digits(struct decimal number, int places)
{
    assert(places >= number.places);
    return append_zeros(number.digits, places - number.places);
}

char *decimal_format(struct decimal number)
{
    while (number.places > 0 && number.digits % 10 == 0) {
        number.digits /= 10;
        number.places--;
    }
    char *digits = text_format("%0*" PRId64, number.places + 1, number.digits);
    if (number.places == 0)
        return digits;
    const int whole = (int)strlen(digits) - number.places;
    char *text = text_format("%.*s.%s", whole, digits, digits + whole);
    free(digits);
    return text;
}
