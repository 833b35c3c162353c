/* Costs from a spreadsheet. The game's own names show where the table begins and which column has
 * them, so its headings may be in any language. */
#include "entente/formats/cost_sheet.h"

#include <ctype.h>
#include <string.h>

enum { NAME, COST };
enum { SHARED = -2 };

static const char AGENT_HEADINGS[] = "agent|agents|name|action|actions|rule|move|edge";
static const char ACTION_HEADINGS[] = "action|actions|rule|move|edge|name|agent|agents";
static const char COST_HEADINGS[] = "cost|costs";
static const char PAY_HEADINGS[] = "salary|salaries|wage|wages|price|prices|pay";

const struct option_spec cost_sheet_options[] = {
    SHEET_COLUMNS_OPTION("name,cost"),
    SHEET_OPTIONS,
    {0},
};

struct cost_reader {
    struct cost_sheet *costs;
    struct sheet sheet;
    struct sheet_role roles[3];
    struct names lowered;
    int_list originals; /* of each lowered name, or SHARED */
    struct error *error;
};

static char *lower(const char *name)
{
    char *lowered = text_copy(name);
    for (char *at = lowered; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lowered;
}

static void index_names(struct cost_reader *reader)
{
    for (int i = 0; i < names_count(reader->costs->names); i++) {
        char *lowered = lower(names_at(reader->costs->names, i));
        const int number = names_intern(&reader->lowered, lowered);
        free(lowered);
        if (number == reader->originals.count)
            LIST_PUSH(reader->originals, i);
        else
            reader->originals.items[number] = SHARED;
    }
}

/* A name in another letter case is taken if only one matches. Negative if none does. */
static int find_name(const struct cost_reader *reader, const char *name)
{
    const int exact = names_find(reader->costs->names, name);
    if (exact >= 0)
        return exact;
    char *lowered = lower(name);
    const int number = names_find(&reader->lowered, lowered);
    free(lowered);
    return number < 0 ? -1 : reader->originals.items[number];
}

static bool is_known(const struct cost_reader *reader, const char *cell)
{
    const struct names *names = reader->costs->names;
    for (int i = 0; strchr(cell, '*') && i < names_count(names); i++)
        if (text_matches(names_at(names, i), cell))
            return true;
    return find_name(reader, cell) >= 0;
}

static enum sheet_verdict judge_row(const struct sheet *sheet, int row, const void *context)
{
    const struct cost_reader *reader = context;
    bool has_name = false;
    bool heads_names = false;
    bool heads_costs = false;
    bool heads_numbers = false;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
        const char *cell = sheet_cell(sheet, row, column);
        const bool says_cost =
            sheet_has_word(cell, COST_HEADINGS) || sheet_has_word(cell, PAY_HEADINGS);
        has_name |= is_known(reader, cell);
        heads_names |= sheet_cell_is(sheet, row, column, AGENT_HEADINGS);
        heads_costs |= says_cost;
        heads_numbers |= says_cost && row + 1 < sheet->rows.count &&
                         sheet_is_number(sheet_cell(sheet, row + 1, column));
    }
    if (heads_names && heads_costs && (heads_numbers || !has_name))
        return SHEET_IS_HEADER;
    if (has_name)
        return SHEET_IS_DATA;
    const bool has_corner = sheet_has_corner(sheet, row);
    if (sheet_filled(sheet, row) == 1 && !has_corner)
        return SHEET_IS_TITLE;
    return heads_numbers || has_corner ? SHEET_IS_HEADER : SHEET_UNSURE;
}

/* Under other headings, the names are where the first row has one. */
static void claim_names(struct cost_reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    int found = -1;
    int leftmost = -1;
    for (int column = sheet->columns.count - 1; column >= sheet->first_column; column--) {
        if (sheet->columns.items[column].role >= 0)
            continue;
        leftmost = column;
        if (is_known(reader, sheet_cell(sheet, sheet->first_row, column)))
            found = column;
    }
    if (found < 0)
        found = leftmost >= 0 && sheet->columns.count - sheet->first_column > 1
                    ? leftmost
                    : sheet->index_column;
    if (found >= 0)
        sheet->columns.items[found].role = NAME;
}

/* And the costs are in the only other column, or in the only one of numbers. */
static void claim_costs(struct sheet *sheet)
{
    int others = 0;
    int numeric = 0;
    int found = -1;
    for (int column = sheet->first_column; column < sheet->columns.count; column++) {
        if (sheet->columns.items[column].role >= 0)
            continue;
        const bool is_numeric = sheet_is_numeric(sheet, column);
        others++;
        numeric += is_numeric;
        if (is_numeric || found < 0)
            found = column;
    }
    if (others == 1 || numeric == 1)
        sheet->columns.items[found].role = COST;
}

static bool find_columns(struct cost_reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    if (!sheet_find_columns(sheet, reader->roles, reader->error))
        return false;
    if (sheet->header_line && !sheet->options.columns) {
        if (!sheet_claim_column(sheet, COST, "cost", PAY_HEADINGS, reader->error))
            return false;
        if (sheet_column_of(sheet, NAME) < 0)
            claim_names(reader);
        if (sheet_column_of(sheet, COST) < 0)
            claim_costs(sheet);
    }
    return sheet_require_columns(sheet, reader->roles, reader->error);
}

static bool read_row(struct cost_reader *reader, int row)
{
    struct sheet *sheet = &reader->sheet;
    struct cost_sheet *costs = reader->costs;
    const int name_column = sheet_column_of(sheet, NAME);
    const char *cell = sheet_cell(sheet, row, name_column);
    const int number = find_name(reader, cell);
    if (number < 0 && sheet_is_last(sheet, row) && row > sheet->first_row &&
        sheet_says_total(sheet, row))
        return true;
    if (!sheet_fits(sheet, row, reader->error))
        return false;
    if (number < 0 && !sheet_name(sheet, row, name_column, "name", reader->error))
        return false;
    if (number < 0 && !strchr(cell, '*'))
        return names_require(costs->names, cell, costs->noun, reader->error) >= 0;
    struct cost_row own = {.line = sheet->rows.items[row].line};
    if (!sheet_cost(sheet, row, sheet_column_of(sheet, COST), &own.cost, reader->error))
        return false;
    own.name = text_copy(number < 0 ? cell : names_at(costs->names, number));
    LIST_PUSH(costs->rows, own);
    return true;
}

static bool read_rows(struct cost_reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    if (!sheet_find_header(sheet, judge_row, reader, reader->error))
        return false;
    if (sheet->first_row == sheet->rows.count)
        return sheet_fail(sheet, -1, reader->error,
                          "there is no row with the name of an %s and a cost", reader->costs->noun);
    if (!find_columns(reader))
        return false;
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (!read_row(reader, row))
            return sheet_blame(sheet, row, reader->error);
    sheet_describe(sheet, reader->roles, reader->costs->description);
    return true;
}

bool cost_sheet_read(struct cost_sheet *costs, const char *text, const char *file,
                     struct error *error)
{
    const char *headings = text_equal(costs->noun, "agent") ? AGENT_HEADINGS : ACTION_HEADINGS;
    struct cost_reader reader = {
        .costs = costs,
        .roles = {[NAME] = {.name = "name", .headings = headings, .is_required = true},
                  [COST] = {.name = "cost", .headings = COST_HEADINGS, .is_required = true}},
        .error = error};
    costs->description = json_object();
    index_names(&reader);
    const bool valid =
        sheet_read(&reader.sheet, text, file, &costs->options, error) && read_rows(&reader);
    sheet_free(&reader.sheet);
    names_free(&reader.lowered);
    free(reader.originals.items);
    return valid;
}

void cost_sheet_free(struct cost_sheet *costs)
{
    for (int i = 0; i < costs->rows.count; i++)
        free(costs->rows.items[i].name);
    free(costs->rows.items);
    json_decref(costs->description);
}
