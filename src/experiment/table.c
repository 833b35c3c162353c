#include "table.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "entente/sweep.h"
#include "entente/watchdog.h"

enum { ROWS_TO_SAMPLE = 50, ROWS_PER_POLL = 4096 };

struct reading {
    struct table *table;
    const char *wanted;
    int_list widths; /* the filled cells of the first rows */
    int widest, header;
    long row;
    struct error *error;
};

/* With either decimal sign. */
static bool is_number(const char *cell)
{
    return strpbrk(cell, "0123456789") && !cell[strspn(cell, "0123456789+-.,eE")];
}

/* The wanted name may also be a title, which stands alone, or a value, which has numbers beside it
 * and a row as wide above. */
static bool measure_row(const struct sheet *sheet, void *context)
{
    struct reading *self = context;
    int filled = 0;
    bool has_name = false;
    bool has_number = false;
    for (int i = 0; i < sheet->rows.items[0].cell_count; i++) {
        const char *cell = sheet_cell(sheet, 0, i);
        filled += *cell != 0;
        has_name |= self->wanted && strcasecmp(cell, self->wanted) == 0;
        has_number |= is_number(cell);
    }
    if (has_name && (self->header < 0 || filled > 1) && (!has_number || filled > self->widest))
        self->header = self->widths.count;
    self->widest = filled > self->widest ? filled : self->widest;
    LIST_PUSH(self->widths, filled);
    return (self->header < 0 || self->widths.items[self->header] == 1) &&
           self->widths.count < ROWS_TO_SAMPLE;
}

static int first_wide_row(const struct reading *self)
{
    int row = 0;
    while (row < self->widths.count && 2 * self->widths.items[row] <= self->widest)
        row++;
    return row;
}

static bool read_header(struct table *table, struct error *error)
{
    for (int i = 0; i < table->sheet->rows.items[0].cell_count; i++) {
        const char *name = sheet_cell(table->sheet, 0, i);
        if (!*name)
            continue;
        if (!text_is_utf8(name))
            return error_set(error, "this is not UTF-8 text; save the file as CSV in UTF-8");
        if (names_intern(&table->columns, name) < table->places.count)
            return error_set(error, "two columns are called '%s'", name);
        LIST_PUSH(table->places, i);
    }
    return !table->begin || table->begin(table, error);
}

/* Files that were joined end to end have it more than once. */
static bool is_header(const struct table *table)
{
    for (int i = 0; i < table->places.count; i++)
        if (!text_equal(table_cell(table, i), names_at(&table->columns, i)))
            return false;
    return true;
}

static bool is_cut_off(const struct table *table)
{
    const int id = table->sheet->is_unfinished ? table_find(table, SWEEP_ID) : -1;
    return id >= 0 && !strstr(table_cell(table, id), "-runs");
}

static bool fits(const struct table *table, struct error *error)
{
    return sheet_fits(table->sheet, 0, -1, table->places.items[table->places.count - 1] + 1, error);
}

static bool read_row(const struct sheet *sheet, void *context)
{
    struct reading *self = context;
    struct table *table = self->table;
    const long row = self->row++;
    table->sheet = sheet;
    if (row % ROWS_PER_POLL == ROWS_PER_POLL - 1 && watchdog_poll())
        return error_set(self->error, "%s", watchdog_reason());
    return row < self->header ||
           (row == self->header
                ? read_header(table, self->error)
                : is_header(table) || is_cut_off(table) ||
                      (fits(table, self->error) && table->take_row(table, self->error))) ||
           sheet_blame(sheet, 0, self->error);
}

bool table_read(struct table *table, const char *wanted, struct error *error)
{
    struct reading reading = {table, wanted, .header = -1, .error = error};
    enum sheet_end end = sheet_stream(table->path, measure_row, &reading, error);
    reading.header = reading.header < 0 ? first_wide_row(&reading) : reading.header;
    free(reading.widths.items);
    if (end == SHEET_FAILED)
        return false;
    end = sheet_stream(table->path, read_row, &reading, error);
    if (end == SHEET_CUT && table_find(table, SWEEP_ID) >= 0)
        end = SHEET_DONE;
    if (end == SHEET_DONE)
        error_clear(error);
    return end == SHEET_DONE;
}

void table_free(struct table *table)
{
    names_free(&table->columns);
    free(table->places.items);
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
    return sheet_cell(table->sheet, 0, column < 0 ? -1 : table->places.items[column]);
}

char *table_plain_cell(const struct table *table, int column)
{
    const char *text = table_cell(table, column);
    if (text_equal(text, "TRUE") || text_equal(text, "FALSE"))
        return text_copy(*text == 'T' ? "true" : "false");
    char *plain = text_copy(text);
    char *comma = table->sheet->separator == ',' ? NULL : strchr(plain, ',');
    double number = 0;
    if (comma) {
        *comma = '.';
        *comma = text_to_number(plain, &number) ? '.' : ',';
    }
    return plain;
}

bool table_number(const struct table *table, int column, double *number, struct error *error)
{
    const int place = table->places.items[column];
    if (table->sheet->separator == ',' && text_to_number(table_cell(table, column), number))
        return true;
    *number = sheet_cell_is(table->sheet, 0, place, "true|yes")   ? 1
              : sheet_cell_is(table->sheet, 0, place, "false|no") ? 0
                                                                  : NAN;
    return !isnan(*number) || !*table_cell(table, column) ||
           sheet_cell_is(table->sheet, 0, place, "NA|N/A|#N/A|NaN|null|none|-") ||
           sheet_number(table->sheet, 0, place, "value", number, error);
}
