/* Reads the payoffs in a cell. Within a pair there are no thousands separators, and a comma is a
 * decimal sign only if something else divides the two. */
#include "cell.h"

#include <math.h>
#include <string.h>

#include "entente/base/exact.h"

enum { LONGEST_CELL = 200 };

static const double LARGEST_PAYOFF = 1e100;

/* A cell without brackets and outer blanks, and with the minus signs of word processors as plain.
 */
struct bare {
    char text[LONGEST_CELL + 1];
};

static struct bare bare_of(const char *text)
{
    struct bare bare = {0};
    size_t length = 0;
    if (strlen(text) > LONGEST_CELL)
        return bare;
    for (text += strspn(text, " (["); *text; text++) {
        const bool is_minus = text_starts_with(text, "\u2212") || text_starts_with(text, "\u2013");
        bare.text[length++] = is_minus ? '-' : *text;
        text += is_minus ? strlen("\u2212") - 1 : 0;
    }
    while (length > 0 && strchr(" )]", bare.text[length - 1]))
        bare.text[--length] = 0;
    return bare;
}

/* A decimal, or a whole number over another. */
static bool parse(const char *text, double *value)
{
    const char *slash = strchr(text, '/');
    if (!slash)
        return text_to_number(text, value);
    const char *digits = text + (*text == '-' || *text == '+');
    const size_t below = strspn(slash + 1, "0123456789");
    if (digits == slash || digits + strspn(digits, "0123456789") != slash || slash[1 + below])
        return false;
    *value = strtod(text, NULL) / strtod(slash + 1, NULL);
    return isfinite(*value);
}

static bool split(const char *text, struct bare *halves)
{
    struct bare whole = bare_of(text);
    char *divider = strpbrk(whole.text, ";|");
    divider = divider ? divider : strstr(whole.text, ", ");
    divider = divider ? divider : strchr(whole.text, ',');
    divider = divider ? divider : strchr(whole.text, ' ');
    if (!divider)
        return false;
    *divider = 0;
    double value = 0;
    for (int i = 0; i < 2; i++) {
        halves[i] = bare_of(i == 0 ? whole.text : divider + 1);
        if (strchr(halves[i].text, ','))
            *strchr(halves[i].text, ',') = '.';
        if (!parse(halves[i].text, &value))
            return false;
    }
    return true;
}

bool cell_is_pair(const char *text)
{
    struct bare halves[2];
    return split(text, halves);
}

bool cell_is_single(const char *text)
{
    double value = 0;
    return parse(bare_of(text).text, &value) || sheet_is_number(text);
}

static bool take(const struct sheet *sheet, int row, const char *numeral, struct tree *tree,
                 struct amount *amount, struct error *error)
{
    *amount = (struct amount){0};
    if (!parse(numeral, &amount->value) || fabs(amount->value) > LARGEST_PAYOFF)
        return sheet_fail(sheet, row, error, "a payoff must be within %g of zero", LARGEST_PAYOFF);
    if (strlen(numeral) > EXACT_DIGITS || strchr(numeral, '/'))
        amount->spelling = names_intern(&tree->texts, numeral);
    return true;
}

bool cell_read_single(struct sheet *sheet, int row, int column, struct tree *tree,
                      struct amount *amount, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    const struct bare bare = bare_of(text);
    double value = 0;
    if (!sheet_is_number(text) && parse(bare.text, &value))
        return take(sheet, row, bare.text, tree, amount, error);
    char *digits = sheet_digits(sheet, row, column, "payoff", error);
    const bool is_valid = digits && take(sheet, row, digits, tree, amount, error);
    free(digits);
    return is_valid;
}

bool cell_read_pair(const struct sheet *sheet, int row, int column, struct tree *tree,
                    struct amount *amounts, struct error *error)
{
    struct bare halves[2];
    if (!split(sheet_cell(sheet, row, column), halves))
        return sheet_fail(sheet, row, error, "expected two payoffs, such as `3, 0`, not '%s'",
                          sheet_cell(sheet, row, column));
    return take(sheet, row, halves[0].text, tree, &amounts[0], error) &&
           take(sheet, row, halves[1].text, tree, &amounts[1], error);
}
