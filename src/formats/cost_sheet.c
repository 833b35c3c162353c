/* Costs or odds from a spreadsheet. The game's own names show where the table begins and which
 * column has them, so its headings may be in any language. */
#include "entente/formats/cost_sheet.h"

#include <ctype.h>
#include <string.h>

enum { NAME, COST };
enum { SHARED = -2 };

static const char AGENT_HEADINGS[] = "agent|agents|name|action|actions|rule|move|edge";
static const char ACTION_HEADINGS[] = "action|actions|rule|move|edge|name|agent|agents";
static const char COST_HEADINGS[] = "cost|costs";
static const char PAY_HEADINGS[] = "salary|salaries|wage|wages|price|prices|pay";
static const char ODDS_HEADINGS[] = "probability|probabilities|odds";
static const char CHANCE_HEADINGS[] = "chance|chances|likelihood|prob|p";
static const char RATE_HEADINGS[] = "rate|rates|frequency|lambda";

/* What the column of numbers is called, and its headings: the sure ones, and the next best. */
static const struct quantity {
    const char *name, *headings, *other_headings;
} COSTS = {.name = "cost", .headings = COST_HEADINGS, .other_headings = PAY_HEADINGS},
  ODDS = {.name = "probability", .headings = ODDS_HEADINGS, .other_headings = CHANCE_HEADINGS};

const struct option_spec odds_sheet_options[] = {
    SHEET_COLUMNS_OPTION("name,probability"),
    SHEET_OPTIONS,
    {0},
};

const struct option_spec cost_sheet_options[] = {
    SHEET_COLUMNS_OPTION("name,cost"),
    SHEET_OPTIONS,
    {0},
};

struct cost_reader {
    struct cost_sheet *costs;
    const struct quantity *quantity;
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

/* Odds may be percentages or fractions, which are no numbers to the rules for all tables. */
static bool is_share(const struct cost_reader *reader, const char *cell)
{
    return reader->costs->has_odds && isdigit((unsigned char)*cell) && strpbrk(cell, "%/");
}

static enum sheet_verdict judge_row(const struct sheet *sheet, int row, const void *context)
{
    const struct cost_reader *reader = context;
    bool has_name = false;
    bool heads_names = false;
    bool heads_costs = false;
    bool heads_numbers = false;
    bool heads_shares = false;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
        const char *cell = sheet_cell(sheet, row, column);
        const bool says_cost = sheet_has_word(cell, reader->quantity->headings) ||
                               sheet_has_word(cell, reader->quantity->other_headings);
        has_name |= is_known(reader, cell);
        heads_names |= sheet_cell_is(sheet, row, column, AGENT_HEADINGS);
        heads_costs |= says_cost;
        const char *below = row + 1 < sheet->rows.count ? sheet_cell(sheet, row + 1, column) : "";
        heads_numbers |= says_cost && (sheet_is_number(below) || is_share(reader, below));
        heads_shares |= isalpha((unsigned char)*cell) && is_share(reader, below);
    }
    if (heads_names && heads_costs && (heads_numbers || !has_name))
        return SHEET_IS_HEADER;
    if (has_name)
        return SHEET_IS_DATA;
    const bool has_corner = sheet_has_corner(sheet, row);
    if (sheet_filled(sheet, row) == 1 && !has_corner)
        return SHEET_IS_TITLE;
    return heads_numbers || heads_shares || has_corner ? SHEET_IS_HEADER : SHEET_UNSURE;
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

/* Small costs and rates of failure would pass for probabilities. */
static bool check_odds_heading(const struct cost_reader *reader)
{
    const struct sheet *sheet = &reader->sheet;
    const int column = sheet_column_of(sheet, COST);
    const char *heading = column < 0 ? "" : sheet_heading(sheet, column);
    if (!sheet_has_word(heading, COST_HEADINGS) && !sheet_has_word(heading, PAY_HEADINGS) &&
        !sheet_has_word(heading, RATE_HEADINGS))
        return true;
    char *columns = sheet_spell_columns(sheet, reader->roles);
    sheet_fail(sheet, -1, reader->error,
               "the column '%s' does not seem to hold probabilities; if it does, say columns=%s",
               heading, columns);
    free(columns);
    return false;
}

static bool find_columns(struct cost_reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    if (!sheet_find_columns(sheet, reader->roles, reader->error))
        return false;
    if (sheet->header_line && !sheet->options.columns) {
        if (!sheet_claim_column(sheet, COST, reader->quantity->name,
                                reader->quantity->other_headings, reader->error))
            return false;
        if (sheet_column_of(sheet, NAME) < 0)
            claim_names(reader);
        if (sheet_column_of(sheet, COST) < 0) {
            claim_costs(sheet);
            if (reader->costs->has_odds && !check_odds_heading(reader))
                return false;
        }
    }
    return sheet_require_columns(sheet, reader->roles, reader->error);
}

/* Under a heading such as `Chance (%)`, a bare number is a percentage. */
static bool read_figure(struct cost_reader *reader, int row, double *figure)
{
    struct sheet *sheet = &reader->sheet;
    const int column = sheet_column_of(sheet, COST);
    if (!reader->costs->has_odds)
        return sheet_cost(sheet, row, column, figure, reader->error);
    const char *cell = sheet_cell(sheet, row, column);
    const char *heading = sheet_heading(sheet, column);
    if (!*cell)
        return sheet_fail(sheet, row, reader->error, "the probability is missing");
    if (strchr(cell, '%') ||
        !(strchr(heading, '%') || sheet_has_word(heading, "percent|percentage|pct")))
        return sheet_share(sheet, row, column, figure, reader->error);
    if (!sheet_number(sheet, row, column, "percentage", figure, reader->error))
        return false;
    if (*figure < 0 || *figure > 100)
        return sheet_fail(sheet, row, reader->error, "a percentage is from 0 to 100, not %s", cell);
    *figure /= 100;
    return true;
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
    if (!read_figure(reader, row, &own.cost))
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
                          "there is no row with the name of an %s and a %s", reader->costs->noun,
                          reader->quantity->name);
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
    const struct quantity *quantity = costs->has_odds ? &ODDS : &COSTS;
    struct cost_reader reader = {
        .costs = costs,
        .quantity = quantity,
        .roles = {[NAME] = {.name = "name", .headings = headings, .is_required = true},
                  [COST] = {.name = quantity->name,
                            .headings = quantity->headings,
                            .is_required = true}},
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
