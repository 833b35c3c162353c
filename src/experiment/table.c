/* Streams a table of results through the table reader. */
#include "table.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "entente/base/watchdog.h"
#include "entente/experiment/sweep.h"

enum { ROWS_TO_SAMPLE = 50 };

/* The filled cells, and the corner that R and pandas leave empty above their row names. */
static int width_of(const struct sheet *sheet, int row)
{
    return sheet_filled(sheet, row) + sheet_has_corner(sheet, row);
}

static bool has_number(const struct sheet *sheet, int row)
{
    for (int i = 0; i < sheet->rows.items[row].cell_count; i++)
        if (sheet_is_number(sheet_cell(sheet, row, i)))
            return true;
    return false;
}

static bool has_cell(const struct sheet *sheet, int row, const char *text)
{
    for (int i = 0; text && i < sheet->rows.items[row].cell_count; i++)
        if (strcasecmp(sheet_cell(sheet, row, i), text) == 0)
            return true;
    return false;
}

/* What the first rows show. */
struct first_rows {
    int widest;
    int header; /* the row that names the wanted column, or -1 */
};

/* The wanted name may also be a title, which stands alone, or a value, which has numbers beside it
 * and a row as wide above. */
static struct first_rows sample_rows(const struct sheet *sheet, const char *wanted)
{
    struct first_rows sample = {.header = -1};
    for (int row = 0; row < sheet->rows.count && row < ROWS_TO_SAMPLE; row++) {
        const int width = width_of(sheet, row);
        const bool is_better =
            sample.header < 0 || (width > 1 && width_of(sheet, sample.header) == 1);
        if (is_better && has_cell(sheet, row, wanted) &&
            (!has_number(sheet, row) || width > sample.widest))
            sample.header = row;
        if (width > sample.widest)
            sample.widest = width;
    }
    return sample;
}

/* A table of results should have a header, so the first wide row is taken for it. If that has
 * numbers, the cells must show that it is one, or the user must say. */
static enum sheet_verdict classify_row(const struct sheet *sheet, int row, const void *context)
{
    const struct first_rows *sample = context;
    if (sample->header >= 0)
        return row == sample->header ? SHEET_IS_HEADER : SHEET_IS_TITLE;
    for (int above = 0; above < row; above++)
        if (2 * width_of(sheet, above) > sample->widest)
            return SHEET_IS_DATA;
    if (2 * width_of(sheet, row) <= sample->widest)
        return SHEET_IS_TITLE;
    return has_number(sheet, row) ? SHEET_UNSURE : SHEET_IS_HEADER;
}

static bool read_header(struct table *table, const char *wanted, struct error *error)
{
    struct sheet *sheet = &table->sheet;
    const struct first_rows sample = sample_rows(sheet, wanted);
    if (!sheet_find_header(sheet, classify_row, &sample, error))
        return false;
    if (!sheet->header_line && !table->options.header)
        return sheet_fail(sheet, -1, error,
                          "this row has numbers, and may be headings or values; say header=yes or "
                          "header=no");
    for (int i = sheet->first_column; i < sheet->columns.count; i++) {
        if (sheet->header_line && !*sheet_heading(sheet, i))
            continue;
        if (!text_is_utf8(sheet_heading(sheet, i)))
            return sheet_fail(sheet, -1, error,
                              "this is not UTF-8 text; save the file as CSV in UTF-8");
        char *name = sheet_column_name(sheet, i);
        const bool is_new = names_intern(&table->columns, name) == table->places.count;
        free(name);
        if (!is_new)
            return sheet_fail(sheet, -1, error, "two columns are called '%s'",
                              sheet_heading(sheet, i));
        LIST_PUSH(table->places, i);
    }
    if (!table->begin(table, error))
        return sheet_blame(sheet, -1, error);
    return true;
}

/* Whether this is the last row of a sweep that was killed while writing it. The id is a row's last
 * cell, so a whole id shows a whole row. */
static bool is_cut_off(const struct table *table)
{
    if (!table->sheet.is_unfinished || table->row + 1 < table->sheet.rows.count)
        return false;
    const int id = table_find(table, SWEEP_ID);
    return id >= 0 && !strstr(table_cell(table, id), "-runs");
}

static bool take_rows(struct table *table, struct error *error)
{
    const struct sheet *sheet = &table->sheet;
    if (watchdog_poll())
        return error_set(error, "%s", watchdog_reason());
    for (table->row = sheet->first_row; table->row < sheet->rows.count; table->row++) {
        if (is_cut_off(table))
            break;
        if (!sheet_fits(sheet, table->row, error) || !table->take_row(table, error))
            return sheet_blame(sheet, table->row, error);
    }
    return true;
}

bool table_read(struct table *table, const char *wanted, struct error *error)
{
    if (!sheet_open(&table->sheet, table->path, &table->options, error))
        return false;
    if (table->sheet.rows.count > 0 && !read_header(table, wanted, error))
        return false;
    enum sheet_progress progress = SHEET_MORE;
    while (progress == SHEET_MORE) {
        if (!take_rows(table, error))
            return false;
        progress = sheet_read_on(&table->sheet, error);
    }
    if (progress == SHEET_FAILED || (progress == SHEET_CUT && table_find(table, SWEEP_ID) < 0))
        return false;
    error_clear(error);
    return true;
}

void table_free(struct table *table)
{
    sheet_free(&table->sheet);
    names_free(&table->columns);
    free(table->places.items);
}

bool table_is_among(const int_list *columns, int column)
{
    for (int i = 0; i < columns->count; i++)
        if (columns->items[i] == column)
            return true;
    return false;
}

int table_find(const struct table *table, const char *name)
{
    int found = names_find(&table->columns, name);
    for (int i = 0; found < 0 && i < names_count(&table->columns); i++)
        found = strcasecmp(names_at(&table->columns, i), name) == 0 ? i : -1;
    return found;
}

int table_require(const struct table *table, const char *name, struct error *error)
{
    const int found = table_find(table, name);
    return found >= 0 ? found : names_require(&table->columns, name, "column", error);
}

const char *table_cell(const struct table *table, int column)
{
    return sheet_cell(&table->sheet, table->row, column < 0 ? -1 : table->places.items[column]);
}

/* Whether a number's value depends on the decimal sign. A version such as 3.10 has only one, and
 * says nothing about the file's other numbers. */
static bool needs_decimal_sign(const struct sheet *sheet, const char *text)
{
    const char *point = strchr(text, '.');
    const bool may_group =
        !sheet->is_ungrouped && point && *text != '0' && strspn(point + 1, "0123456789") == 3;
    return sheet->separator != ',' && (may_group || strchr(text, ',')) && sheet_is_number(text);
}

char *table_plain_cell(struct table *table, int column, struct error *error)
{
    const char *text = table_cell(table, column);
    if (text_equal(text, "TRUE") || text_equal(text, "FALSE"))
        return text_copy(*text == 'T' ? "true" : "false");
    if (!needs_decimal_sign(&table->sheet, text))
        return text_copy(text);
    char *digits =
        sheet_digits(&table->sheet, table->row, table->places.items[column], "value", error);
    if (digits || !(table->sheet.decimal || table->sheet.is_ungrouped))
        return digits;
    /* With the file's decimal sign it is no number, so it is text. */
    error_clear(error);
    return text_copy(text);
}

bool table_number(struct table *table, int column, double *number, struct error *error)
{
    struct sheet *sheet = &table->sheet;
    const int place = table->places.items[column];
    const char first = *table_cell(table, column);
    if (first < '0' || first > '9') {
        const bool is_true = sheet_cell_is(sheet, table->row, place, "true|yes");
        const bool is_false = sheet_cell_is(sheet, table->row, place, "false|no");
        *number = is_true ? 1 : is_false ? 0 : NAN;
        if (is_true || is_false || sheet_is_missing(sheet, table->row, place) ||
            sheet_cell_is(sheet, table->row, place, "NA|N/A|#N/A|NaN|null|none|-"))
            return true;
    }
    return sheet_number(sheet, table->row, place, "value", number, error);
}
