/* Taking single cells from a table, and writing them. */
#include <assert.h>
#include <csv.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "parts.h"

static const char FORMULA_SIGNS[] = "=+-@\t\r";

static const struct sheet_cell *cell_at(const struct sheet *sheet, int row, int column)
{
    assert(row >= 0 && row < sheet->rows.count);
    const struct sheet_row *cells = &sheet->rows.items[row];
    if (column < 0 || column >= cells->cell_count)
        return NULL;
    return &sheet->cells.items[cells->first_cell + column];
}

const char *sheet_cell(const struct sheet *sheet, int row, int column)
{
    const struct sheet_cell *cell = cell_at(sheet, row, column);
    return cell ? sheet->bytes.items + cell->start : "";
}

bool sheet_is_quoted(const struct sheet *sheet, int row, int column)
{
    const struct sheet_cell *cell = cell_at(sheet, row, column);
    return cell && cell->is_quoted;
}

int sheet_filled(const struct sheet *sheet, int row)
{
    int filled = 0;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++)
        filled += *sheet_cell(sheet, row, column) != 0;
    return filled;
}

/* R puts quotes around the text NA, and none around a missing value. Letter case counts, since Nan
 * and Na are names. */
bool sheet_is_missing(const struct sheet *sheet, int row, int column)
{
    static const char *const marks[] = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"};
    const char *text = sheet_cell(sheet, row, column);
    if (!*text || sheet_is_quoted(sheet, row, column))
        return !*text;
    for (int i = 0; i < COUNT_OF(marks); i++)
        if (text[0] == marks[i][0] && text[1] == marks[i][1] && text_equal(text, marks[i]))
            return true;
    return false;
}

bool sheet_is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

bool sheet_cell_is(const struct sheet *sheet, int row, int column, const char *texts)
{
    const char *cell = sheet_cell(sheet, row, column);
    for (size_t length = 0; *texts; texts += length + (texts[length] == '|')) {
        length = strcspn(texts, "|");
        if (strncasecmp(cell, texts, length) == 0 && !cell[length])
            return true;
    }
    return false;
}

bool sheet_says_total(const struct sheet *sheet, int row)
{
    int column = 0;
    while (!*sheet_cell(sheet, row, column))
        column++;
    return sheet_cell_is(sheet, row, column, "total|totals|total:|grand total|sum|sum:");
}

const char *sheet_name(const struct sheet *sheet, int row, int column, const char *noun,
                       struct error *error)
{
    const char *name = sheet_cell(sheet, row, column);
    if (!*name)
        sheet_fail(sheet, row, error, "the %s is missing", noun);
    else if (sheet_is_missing(sheet, row, column))
        sheet_fail(sheet, row, error, "the %s is missing; if %s is its name, put that in quotes",
                   noun, name);
    else if (strpbrk(name, "\r\n"))
        sheet_fail(sheet, row, error, "the %s has a line break in it", noun);
    else if (!text_is_utf8(name))
        sheet_fail(sheet, row, error, "the %s is not UTF-8; save the file as UTF-8", noun);
    else
        return name;
    return NULL;
}

/* A column at which a comma may have cut a number in two, or -1. */
static int find_cut_number(const struct sheet *sheet, int row)
{
    if (sheet->separator != ',')
        return -1;
    for (int column = sheet->rows.items[row].cell_count - 2; column >= 0; column--)
        if (isdigit((unsigned char)*sheet_cell(sheet, row, column + 1)) &&
            sheet_is_number(sheet_cell(sheet, row, column + 1)) &&
            sheet_is_number(sheet_cell(sheet, row, column)))
            return column;
    return -1;
}

bool sheet_fits(const struct sheet *sheet, int row, struct error *error)
{
    const int count = sheet->rows.items[row].cell_count;
    if (count <= sheet->columns.count)
        return true;
    int excess = sheet->columns.count;
    while (excess < count && !*sheet_cell(sheet, row, excess))
        excess++;
    /* Empty cells at the end do no harm if every row has them, or if nothing can have moved. */
    const int cut = find_cut_number(sheet, row);
    if (excess == count && (count <= sheet->fewest_cells || cut < 0))
        return true;
    if (sheet->header_line && sheet->fewest_cells > sheet->columns.count && cut < 0)
        return sheet_fail(sheet, row, error,
                          "every row has more cells than the header; if the first are row names, "
                          "begin the header with an empty cell");
    if (cut >= 0)
        return sheet_fail(sheet, row, error,
                          "this row has a cell too many; if %s,%s is one number with a comma in "
                          "it, put it in quotes",
                          sheet_cell(sheet, row, cut), sheet_cell(sheet, row, cut + 1));
    const bool has_roles =
        sheet->columns.count > 0 && sheet->columns.items[sheet->columns.count - 1].role >= 0;
    return sheet_fail(sheet, row, error, "this row has a cell too many, '%s'%s",
                      sheet_cell(sheet, row, excess),
                      has_roles && !sheet->header_line ? "; columns= can give each a role" : "");
}

bool sheet_blame(const struct sheet *sheet, int row, struct error *error)
{
    if (row < 0 && !sheet->header_line && sheet->first_row < sheet->rows.count)
        row = sheet->first_row;
    const int line = row < 0 ? sheet->header_line : sheet->rows.items[row].line;
    return error_locate(error, &(struct place){.file = sheet->file, .line = line ? line : 1}, -1);
}

bool sheet_fail(const struct sheet *sheet, int row, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, format, arguments);
    va_end(arguments);
    return sheet_blame(sheet, row, error);
}

bool sheet_needs_guard(const char *text, size_t length)
{
    size_t first = 0;
    while (first < length && text[first] == '\'')
        first++;
    return first < length && text[first] && strchr(FORMULA_SIGNS, text[first]);
}

void sheet_write_text(FILE *out, const char *text)
{
    char *cell = text_format("%s%s", sheet_needs_guard(text, strlen(text)) ? "'" : "", text);
    csv_fwrite(out, cell, strlen(cell));
    free(cell);
}

void sheet_write_cell(FILE *out, const char *text)
{
    double number = 0;
    /* R takes only capitals for truth values. */
    if (text_equal(text, "true") || text_equal(text, "false"))
        fputs(*text == 't' ? "TRUE" : "FALSE", out);
    else if ((isdigit((unsigned char)*text) || *text == '-') && text_to_number(text, &number))
        fputs(text, out);
    else
        sheet_write_text(out, text);
}
