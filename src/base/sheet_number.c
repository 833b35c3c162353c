/* Numbers as spreadsheets write them. */
#include <string.h>

#include "entente/sheet.h"

/* Whether `sign` stands where only a thousands separator could also stand, as in 1,234. */
static bool could_group(const char *text, const char *sign)
{
    return sign > text && sign - text <= 3 && *text != '0' && strspn(sign + 1, "0123456789") == 3 &&
           !sign[4];
}

/* Drops thousands separators, if each has three digits after it, and makes the decimal sign a dot.
 */
static bool read_number(const char *text, const char *decimal, double *number)
{
    char *plain = memory_new(strlen(text) + 1, 1);
    bool valid = true;
    for (size_t length = 0; *text; text++) {
        const bool groups = text != decimal && strchr(".,' \xc2\xa0\xe2\x80\xaf", *text);
        valid &= !groups || (length > 0 && (!decimal || text < decimal) &&
                             ((text[1] & 0x80) || strspn(text + 1, "0123456789") == 3));
        if (!groups)
            plain[length++] = text == decimal ? '.' : *text;
    }
    valid = valid && text_to_number(plain, number);
    free(plain);
    return valid;
}

bool sheet_number(const struct sheet *sheet, int row, int column, const char *noun, double *number,
                  struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    const char *first = strpbrk(text, ".,");
    const char *last = first;
    for (const char *at = text; *at; at++)
        last = *at == '.' || *at == ',' ? at : last;
    const bool has_several = first && last != first;
    /* Semicolons go with decimal commas, and other separators with decimal points. */
    if (first && !has_several && (*first == ',') != (sheet->separator == ';') &&
        could_group(text + (*text == '-' || *text == '+'), first))
        error_set(
            error,
            "'%s' is ambiguous: write it without the thousands separator, or with a fourth decimal",
            text);
    else if (read_number(text, has_several && *last == *first ? NULL : last, number))
        return true;
    else
        error_set(error, *text ? "the %s '%s' is not a plain number" : "the %s is missing%s", noun,
                  text);
    return sheet_blame(sheet, row, error);
}

bool sheet_cost(const struct sheet *sheet, int row, int column, double *cost, struct error *error)
{
    return sheet_number(sheet, row, column, "cost", cost, error) &&
           (*cost >= 0 ||
            error_set(error, "a cost cannot be negative, as %s is",
                      sheet_cell(sheet, row, column)) ||
            sheet_blame(sheet, row, error));
}

bool sheet_share(const struct sheet *sheet, int row, int column, double *share, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    char *top = text_slice(text, strcspn(text, "/%"));
    const char *rest = text + strlen(top);
    double bottom = *rest == '%' ? 100 : 1;
    const bool valid = read_number(top, strpbrk(top, ".,"), share) &&
                       (*rest == '/' ? text_to_number(rest + 1, &bottom) : strlen(rest) <= 1) &&
                       bottom > 0 && *share >= 0 && *share <= bottom;
    free(top);
    *share /= valid ? bottom : 1;
    return valid || error_set(error, "'%s' is not a probability, such as 0.25 or 1/4", text);
}
