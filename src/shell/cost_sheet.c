/* Costs from a spreadsheet: a column of names and a column of costs. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "entente/sheet.h"
#include "setup.h"

static const char NAME_HEADINGS[] = "agent|agents|action|actions|rule|move|edge|name";
static const char COST_HEADINGS[] = "cost|costs|salary|wage|price|pay";

struct cost_reader {
    struct sheet sheet;
    const struct names *names;
    const char *noun;
    int name_column, cost_column, header, first_row;
    struct error *error;
};

/* A name in another letter case is taken if only one matches. */
static int find_name(const struct names *names, const char *name)
{
    int found = names_find(names, name);
    if (found >= 0)
        return found;
    for (int i = 0; i < names_count(names); i++) {
        if (strcasecmp(names_at(names, i), name) != 0)
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

static bool looks_like_cost(const char *cell)
{
    return isdigit((unsigned char)cell[strspn(cell, "+-.,")]);
}

/* The table begins below a header, or else at the first row that has a known name or a cost. */
static void find_table(struct cost_reader *reader)
{
    const struct sheet *sheet = &reader->sheet;
    for (int row = 0; row < sheet->rows.count && row < 20; row++) {
        reader->cost_column = sheet_find(sheet, row, COST_HEADINGS);
        reader->name_column = sheet_find(sheet, row, NAME_HEADINGS);
        if (reader->name_column < 0)
            reader->name_column =
                sheet->first_column + (reader->cost_column == sheet->first_column);
        if (reader->cost_column >= 0 &&
            !looks_like_cost(sheet_cell(sheet, row, reader->cost_column + 1))) {
            reader->header = row;
            reader->first_row = row + 1;
            return;
        }
    }
    reader->name_column = sheet->first_column;
    reader->cost_column = sheet->first_column + 1;
    while (reader->first_row < sheet->rows.count &&
           names_find(reader->names, sheet_cell(sheet, reader->first_row, reader->name_column)) <
               0 &&
           !looks_like_cost(sheet_cell(sheet, reader->first_row, reader->cost_column)))
        reader->first_row++;
}

static bool read_row(const struct cost_reader *reader, int row, json_t *named)
{
    const char *cell = sheet_cell(&reader->sheet, row, reader->name_column);
    const int number = find_name(reader->names, cell);
    if (!*cell)
        return error_set(reader->error, "this row has no name in column %d",
                         reader->name_column + 1);
    if (number < 0 && !text_equal(cell, "*"))
        return names_require(reader->names, cell, reader->noun, reader->error) >= 0;
    const char *name = number < 0 ? "" : names_at(reader->names, number);
    double cost = 0;
    if (!sheet_cost(&reader->sheet, row, reader->cost_column, &cost, reader->error) ||
        !sheet_fits(&reader->sheet, row, reader->header, 2, reader->error))
        return false;
    if (cost > TERMS_MOST_COST)
        return error_set(reader->error, "a cost may be at most %g", TERMS_MOST_COST);
    if (json_object_get(named, name) && result_get_number(named, name) != cost)
        return error_set(reader->error, "'%s' already has another cost", cell);
    result_put_number(named, name, cost);
    return true;
}

bool read_cost_sheet(json_t *named, const char *text, const char *file, const struct names *names,
                     const char *noun, struct error *error)
{
    struct cost_reader reader = {.names = names, .noun = noun, .header = -1, .error = error};
    bool valid = sheet_read(&reader.sheet, text, file, error);
    if (valid)
        find_table(&reader);
    if (valid && reader.first_row == reader.sheet.rows.count)
        valid = error_at(error, &(struct place){file, 1, NULL}, -1,
                         "there is no row with the name of an %s and a cost", noun);
    for (int row = reader.first_row; valid && row < reader.sheet.rows.count; row++)
        valid = read_row(&reader, row, named) || sheet_blame(&reader.sheet, row, error);
    sheet_free(&reader.sheet);
    return valid;
}
