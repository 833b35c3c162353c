/* Numbers as spreadsheets write them. A file has one decimal sign. Most numbers show it, as 1.5 and
 * 1.200,50 do; one such as 1,200 does not, and is read only if another settles the matter. */
#include <ctype.h>
#include <string.h>

#include "entente/base/exact.h"
#include "parts.h"

enum { LONGEST_NUMBER = 400 };

static const char DIGITS[] = "0123456789";
static const char *const CURRENCIES[] = {"$",   "€",   "£",   "¥",   "₹", "USD",
                                         "EUR", "GBP", "CHF", "JPY", NULL};
/* A space, a no-break space and a narrow one. */
static const char *const BLANKS[] = {" ", "\xc2\xa0", "\xe2\x80\xaf", NULL};
static const char *const APOSTROPHES[] = {"'", "’", NULL};

/* A number as C writes it. */
struct numeral {
    char digits[LONGEST_NUMBER + 1];
    double value;
    const char *currency; /* or NULL */
};

/* Steps over whichever of some texts comes next, and returns it; or NULL. */
static const char *skip_any(const char **at, const char *const *texts)
{
    for (; *texts; texts++) {
        if (**at == **texts && text_starts_with(*at, *texts)) {
            *at += strlen(*texts);
            return *texts;
        }
    }
    return NULL;
}

static size_t copy_span(const char **at, char **out, const char *characters)
{
    const size_t length = strspn(*at, characters);
    memcpy(*out, *at, length);
    *at += length;
    *out += length;
    return length;
}

/* Copies groups of three digits, for as long as each follows a thousands separator. */
static void copy_thousands(const char **at, char **out, char decimal)
{
    for (;;) {
        const char *next = *at;
        if (*next == (decimal == '.' ? ',' : '.'))
            next++;
        else if (!skip_any(&next, BLANKS) && !skip_any(&next, APOSTROPHES))
            return;
        if (strspn(next, DIGITS) != 3)
            return;
        *at = next;
        copy_span(at, out, DIGITS);
    }
}

static bool parse(const char *text, char decimal, bool may_group, struct numeral *numeral)
{
    if (strlen(text) > LONGEST_NUMBER)
        return false;
    char *out = numeral->digits;
    copy_span(&text, &out, "+-");
    numeral->currency = skip_any(&text, CURRENCIES);
    if (numeral->currency) {
        skip_any(&text, BLANKS);
        copy_span(&text, &out, "+-");
    }
    const bool has_leading_zero = *text == '0';
    const size_t whole = copy_span(&text, &out, DIGITS);
    if (may_group && whole >= 1 && whole <= 3 && !has_leading_zero)
        copy_thousands(&text, &out, decimal);
    if (*text == decimal) {
        *out++ = '.';
        text++;
        copy_span(&text, &out, DIGITS);
    }
    if (tolower((unsigned char)*text) == 'e' && text[1] && strchr("+-0123456789", text[1]))
        copy_span(&text, &out, "eE+-0123456789");
    if (*text && !numeral->currency) {
        skip_any(&text, BLANKS);
        numeral->currency = skip_any(&text, CURRENCIES);
    }
    *out = 0;
    return !*text && text_to_number(numeral->digits, &numeral->value);
}

bool sheet_is_number(const char *text)
{
    struct numeral numeral;
    return parse(text, '.', true, &numeral) || parse(text, ',', true, &numeral);
}

bool sheet_is_numeric(const struct sheet *sheet, int column)
{
    bool any = false;
    for (int row = sheet->first_row; row < sheet->rows.count; row++) {
        if (sheet_is_missing(sheet, row, column))
            continue;
        if (!sheet_is_number(sheet_cell(sheet, row, column)))
            return false;
        any = true;
    }
    return any;
}

/* The only decimal sign with which a text is a number, or 0. */
static char sign_shown(const char *text, bool may_group)
{
    struct numeral numeral;
    if (!strpbrk(text, ".,"))
        return 0;
    const bool with_point = parse(text, '.', may_group, &numeral);
    if (with_point == parse(text, ',', may_group, &numeral))
        return 0;
    return with_point ? '.' : ',';
}

/* A number that shows the decimal sign. */
struct witness {
    char sign; /* 0 if there is none */
    char *place;
};

static struct witness witness_at(const struct sheet *sheet, int row, int column, char sign)
{
    return (struct witness){.sign = sign,
                            .place = text_format("'%s' in line %d", sheet_cell(sheet, row, column),
                                                 sheet->rows.items[row].line)};
}

/* Looks for a witness in a column, and meanwhile for one beside it. That may be a version or a
 * list, so it counts only if its sign is usual with the separator. */
static void seek_witnesses(const struct sheet *sheet, int column, struct witness *own,
                           struct witness *other)
{
    const char unusual = sheet->separator == ';' ? '.' : sheet->separator == ',' ? ',' : 0;
    for (int row = sheet->first_row; !own->sign && row < sheet->rows.count; row++) {
        for (int i = 0; i < sheet->rows.items[row].cell_count; i++) {
            if (i != column && other->sign)
                continue;
            const char sign = sign_shown(sheet_cell(sheet, row, i), true);
            if (sign && i == column)
                *own = witness_at(sheet, row, i, sign);
            else if (sign && sign != unusual)
                *other = witness_at(sheet, row, i, sign);
        }
    }
}

/* An opened sheet has only some rows, so its file is read a second time. Any fault in that is left
 * for the first reading to meet. */
static void seek_witnesses_in_file(const struct sheet *sheet, int column, struct witness *own,
                                   struct witness *other)
{
    struct sheet again;
    struct error ignored = {0};
    bool has_rows = sheet_open(&again, sheet->file,
                               &(struct sheet_options){.separator = sheet->separator}, &ignored);
    while (has_rows && !own->sign) {
        while (again.first_row < again.rows.count &&
               again.rows.items[again.first_row].line <= sheet->header_line)
            again.first_row++;
        seek_witnesses(&again, column, own, other);
        has_rows = sheet_read_on(&again, &ignored) == SHEET_MORE;
    }
    sheet_free(&again);
    error_clear(&ignored);
}

static void settle(struct sheet *sheet, struct witness witness)
{
    sheet->decimal = witness.sign;
    sheet->precedent = witness.place;
}

/* For a cell that is a number with either sign, and not the same one. */
static bool settle_doubt(struct sheet *sheet, int row, int column, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    struct witness own = {0};
    struct witness other = {0};
    if (sheet->stream)
        seek_witnesses_in_file(sheet, column, &own, &other);
    else
        seek_witnesses(sheet, column, &own, &other);
    if (own.sign)
        free(other.place);
    if (own.sign || other.sign) {
        settle(sheet, own.sign ? own : other);
        return true;
    }
    /* Those who mark thousands with points do not divide cells with commas or blanks. */
    if (strchr(text, '.') && (sheet->separator == ',' || sheet->separator == ' ')) {
        settle(sheet, witness_at(sheet, row, column, '.'));
        return true;
    }
    return sheet_fail(sheet, row, error,
                      "'%s' is ambiguous, and no other number shows the decimal sign; say "
                      "decimal=point or decimal=comma",
                      text);
}

static bool refuse_sign(const struct sheet *sheet, int row, const char *text, struct error *error)
{
    const char *sign = sheet_decimal_name(sheet->decimal == ',');
    if (!sheet->precedent)
        return sheet_fail(sheet, row, error, "'%s' is not a number with decimal=%s", text, sign);
    return sheet_fail(sheet, row, error,
                      "'%s' does not go with %s, by which the decimal sign is a %s; write all "
                      "numbers alike",
                      text, sheet->precedent, sign);
}

/* Reads `text`, which is the cell or its beginning. Returns false without an error if that is no
 * number at all. */
static bool read_numeral(struct sheet *sheet, int row, int column, const char *text, bool may_group,
                         struct numeral *numeral, struct error *error)
{
    if (!sheet->decimal && strpbrk(text, ".,")) {
        const char sign = sign_shown(text, may_group);
        if (sign)
            settle(sheet, witness_at(sheet, row, column, sign));
        else if (!parse(text, '.', may_group, numeral) || !settle_doubt(sheet, row, column, error))
            return false;
    }
    if (parse(text, sheet->decimal == ',' ? ',' : '.', may_group, numeral))
        return true;
    if (sign_shown(text, may_group))
        refuse_sign(sheet, row, text, error);
    return false;
}

static bool read_cell(struct sheet *sheet, int row, int column, const char *noun,
                      struct numeral *numeral, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    struct error fault = {0};
    if (!read_numeral(sheet, row, column, text, !sheet->is_ungrouped, numeral, &fault)) {
        if (fault.message)
            error_assign(error, &fault);
        else if (!*text)
            sheet_fail(sheet, row, error, "the %s is missing", noun);
        else
            sheet_fail(sheet, row, error, "the %s '%s' is not a plain number", noun, text);
        error_clear(&fault);
        return false;
    }
    if (!numeral->currency || column >= sheet->columns.count)
        return true;
    const char **currency = &sheet->columns.items[column].currency;
    if (*currency && *currency != numeral->currency)
        return sheet_fail(sheet, row, error, "the %s '%s' is in %s, but one above it is in %s",
                          noun, text, numeral->currency, *currency);
    *currency = numeral->currency;
    return true;
}

bool sheet_number(struct sheet *sheet, int row, int column, const char *noun, double *number,
                  struct error *error)
{
    struct numeral numeral;
    if (!read_cell(sheet, row, column, noun, &numeral, error))
        return false;
    *number = numeral.value;
    return true;
}

char *sheet_digits(struct sheet *sheet, int row, int column, const char *noun, struct error *error)
{
    struct numeral numeral;
    return read_cell(sheet, row, column, noun, &numeral, error) ? text_copy(numeral.digits) : NULL;
}

bool sheet_cost(struct sheet *sheet, int row, int column, double *cost, struct error *error)
{
    struct numeral numeral;
    if (!read_cell(sheet, row, column, "cost", &numeral, error))
        return false;
    *cost = numeral.value;
    if (*cost < 0)
        return sheet_fail(sheet, row, error, "a cost cannot be negative, as %s is",
                          sheet_cell(sheet, row, column));
    struct error fault = {0};
    const bool fits = exact_fits(numeral.digits, "cost", &fault);
    if (!fits)
        sheet_fail(sheet, row, error, "%s", fault.message);
    error_clear(&fault);
    return fits;
}

bool sheet_share(struct sheet *sheet, int row, int column, double *share, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    const char *rest = text + strcspn(text, "/%");
    char *top = text_slice(text, rest - text);
    struct numeral numeral;
    struct error fault = {0};
    const bool is_number = read_numeral(sheet, row, column, top, false, &numeral, &fault);
    free(top);
    if (fault.message) {
        error_assign(error, &fault);
        error_clear(&fault);
        return false;
    }
    double bottom = *rest == '%' ? 100 : 1;
    const bool has_bottom = *rest == '/' ? text_to_number(rest + 1, &bottom) : strlen(rest) <= 1;
    if (!is_number || !has_bottom || numeral.currency || bottom <= 0 || numeral.value < 0 ||
        numeral.value > bottom)
        return sheet_fail(sheet, row, error, "'%s' is not a probability, such as 0.25 or 1/4",
                          text);
    *share = numeral.value / bottom;
    return true;
}
