/* Reads the table of a vote: which column has the names and which the weights, and which row is no
 * member but the total. Weights become whole numbers, by one power of ten for each column. */
#include "vote_table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char TOTAL_WORDS[] =
    "total|totals|subtotal|sum|totale|totaal|summe|gesamt|insgesamt|zusammen";
static const char WEIGHT_WORDS[] = "seats|votes|weight|weights|shares|population|sitze|stimmen|"
                                   "zetels|voix|votos|seggi|voti";

static bool is_percentage(const char *text)
{
    return isdigit((unsigned char)*text) && text[strlen(text) - 1] == '%';
}

static bool is_amount(const char *text)
{
    return sheet_is_number(text) || is_percentage(text);
}

/* A row without amounts is the header if it has a word just above one. So a slip further down is
 * reported as that, and casts no doubt on the header. */
static enum sheet_verdict judge_row(const struct sheet *sheet, int row, const void *context)
{
    (void)context;
    bool heads_amount = false;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
        const char *cell = sheet_cell(sheet, row, column);
        if (is_amount(cell))
            return SHEET_UNSURE;
        heads_amount |= isalpha((unsigned char)*cell) && !sheet_is_missing(sheet, row, column) &&
                        row + 1 < sheet->rows.count &&
                        is_amount(sheet_cell(sheet, row + 1, column));
    }
    for (int above = 0; heads_amount && above < row; above++)
        for (int column = 0; column < sheet->rows.items[above].cell_count; column++)
            if (is_amount(sheet_cell(sheet, above, column)))
                return SHEET_UNSURE;
    return heads_amount && sheet_filled(sheet, row) > 1 ? SHEET_IS_HEADER : SHEET_UNSURE;
}

static struct vote_column inspect_column(const struct sheet *sheet, int column)
{
    int amounts = 0;
    int texts = 0;
    for (int row = sheet->first_row; row < sheet->rows.count; row++) {
        if (is_amount(sheet_cell(sheet, row, column)))
            amounts++;
        else if (!sheet_is_missing(sheet, row, column))
            texts++;
    }
    return (struct vote_column){.name = sheet_column_name(sheet, column),
                                .has_numbers = amounts > 0 && amounts >= texts,
                                .has_text = texts > amounts};
}

/* Whether the options name a heading, or it has a word for weights and the cell above it has none.
 */
static bool is_sure_heading(const struct vote_table *table, int above, int column)
{
    const char *heading = sheet_heading(&table->sheet, column);
    if (result_has(table->options, "weights") &&
        strcasecmp(result_get_text(table->options, "weights"), heading) == 0)
        return true;
    if (result_has(table->options, "rule") &&
        strstr(result_get_text(table->options, "rule"), heading))
        return true;
    return sheet_has_word(heading, WEIGHT_WORDS) &&
           !sheet_has_word(sheet_cell(&table->sheet, above, column), WEIGHT_WORDS);
}

/* A first member with a word for its weight looks like a header, and the header like a title. So
 * where two rows could head the numbers, the lower one must show that it does. */
static bool check_header(const struct vote_table *table, struct error *error)
{
    const struct sheet *sheet = &table->sheet;
    const int above = sheet->first_row - 2;
    if (!sheet->header_line || above < 0 ||
        (sheet->options.header && isdigit((unsigned char)*sheet->options.header)))
        return true;
    int doubt = -1;
    for (int column = sheet->first_column; column < table->columns.count; column++) {
        if (!table->columns.items[column].has_numbers || !*sheet_heading(sheet, column))
            continue;
        /* A title that has only the first cell heads nothing. */
        if (!*sheet_cell(sheet, above, column) ||
            (column == 0 && sheet_filled(sheet, above) == 1) ||
            is_sure_heading(table, above, column))
            return true;
        doubt = column;
    }
    if (doubt < 0)
        return true;
    return sheet_fail(sheet, -1, error,
                      "'%s' may be a heading, or a faulty weight under '%s'; make it a number, or "
                      "say header=%d",
                      sheet_heading(sheet, doubt), sheet_cell(sheet, above, doubt),
                      sheet->header_line);
}

static bool find_names(struct vote_table *table, struct error *error)
{
    if (result_has(table->options, "names")) {
        table->name_column =
            vote_table_find_column(table, result_get_text(table->options, "names"), error);
        return table->name_column >= 0;
    }
    table->name_column = -1;
    for (int column = table->columns.count - 1; column >= 0; column--)
        if (table->columns.items[column].has_text)
            table->name_column = column;
    return true;
}

bool vote_table_open(struct vote_table *table, const char *text, const char *file,
                     const json_t *options, struct error *error)
{
    *table = (struct vote_table){.options = options};
    struct sheet *sheet = &table->sheet;
    const struct sheet_options sheet_options = sheet_options_of(options);
    if (!sheet_read(sheet, text, file, &sheet_options, error) ||
        !sheet_find_header(sheet, judge_row, NULL, error))
        return false;
    if (sheet->first_row == sheet->rows.count)
        return sheet_fail(sheet, -1, error, "the table has no members");
    if (sheet->columns.count > VOTE_MAX_COLUMNS)
        return sheet_fail(sheet, -1, error, "a vote may have at most %d columns", VOTE_MAX_COLUMNS);
    /* One more row may be the total. */
    if (sheet->rows.count - sheet->first_row > CIRCUIT_MAX_AGENTS + 1)
        return sheet_fail(sheet, sheet->first_row + CIRCUIT_MAX_AGENTS, error,
                          "there may be at most %d agents", CIRCUIT_MAX_AGENTS);
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (!sheet_fits(sheet, row, error))
            return false;
    for (int column = 0; column < sheet->columns.count; column++)
        LIST_PUSH(table->columns, inspect_column(sheet, column));
    return check_header(table, error) && find_names(table, error);
}

void vote_table_free(struct vote_table *table)
{
    for (int column = 0; column < table->columns.count; column++) {
        free(table->columns.items[column].name);
        free(table->columns.items[column].weights);
    }
    free(table->columns.items);
    text_list_clear(&table->numbers);
    free(table->rows.items);
    names_free(&table->members);
    names_free(&table->ignored);
    free(table->warning);
    sheet_free(&table->sheet);
}

/* How many columns have a name, and the last of them. */
static int match_columns(const struct vote_table *table, const char *name,
                         int (*compare)(const char *, const char *), int *last)
{
    int matches = 0;
    for (int column = 0; column < table->columns.count; column++) {
        if (compare(table->columns.items[column].name, name) == 0) {
            matches++;
            *last = column;
        }
    }
    return matches;
}

bool vote_table_has_column(const struct vote_table *table, const char *name)
{
    int column = 0;
    return match_columns(table, name, strcasecmp, &column) > 0;
}

static char *list_columns(const struct vote_table *table, const int_list *columns)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < columns->count; i++)
        fprintf(out, "%s'%s'", i ? ", " : "", table->columns.items[columns->items[i]].name);
    return text_end(&builder);
}

int vote_table_find_column(const struct vote_table *table, const char *name, struct error *error)
{
    int column = -1;
    int matches = match_columns(table, name, strcmp, &column);
    if (matches == 0)
        matches = match_columns(table, name, strcasecmp, &column);
    if (matches == 1)
        return column;
    if (matches > 1) {
        sheet_fail(&table->sheet, -1, error, "%d columns are headed '%s'; rename one", matches,
                   name);
        return -1;
    }
    double number = 0;
    if (text_to_number(name, &number) && number >= 1 && number <= table->columns.count &&
        number == (int)number)
        return (int)number - 1;
    int_list all = {0};
    for (column = table->sheet.first_column; column < table->columns.count; column++)
        LIST_PUSH(all, column);
    char *names = list_columns(table, &all);
    sheet_fail(&table->sheet, -1, error, "there is no column '%s'; the table has %s", name, names);
    free(names);
    free(all.items);
    return -1;
}

int vote_table_find_weights(const struct vote_table *table, struct error *error)
{
    int_list fitting = {0};
    for (int column = table->sheet.first_column; column < table->columns.count; column++)
        if (table->columns.items[column].has_numbers && column != table->name_column)
            LIST_PUSH(fitting, column);
    const int column = fitting.count == 1 ? fitting.items[0] : -1;
    char *names = list_columns(table, &fitting);
    if (fitting.count == 0)
        sheet_fail(&table->sheet, -1, error,
                   "no column has plain numbers for weights; if each member has one vote, say "
                   "weights=members");
    else if (fitting.count > 1)
        sheet_fail(&table->sheet, -1, error,
                   "the weights may be any of %s; choose with weights=COLUMN", names);
    free(names);
    free(fitting.items);
    return column;
}

/* A new text for the number in a cell, in percentage points if it is a percentage; or NULL. */
static char *digits_of(struct sheet *sheet, int row, int column, struct error *error)
{
    if (!is_percentage(sheet_cell(sheet, row, column)))
        return sheet_digits(sheet, row, column, "weight", error);
    double share = 0;
    if (!sheet_share(sheet, row, column, &share, error))
        return NULL;
    /* Two roundings leave so many digits as they were typed. */
    return text_format("%.14g", share * 100);
}

static bool read_weight(struct vote_table *table, int row, int column, struct decimal *weight,
                        struct error *error)
{
    struct sheet *sheet = &table->sheet;
    char *digits = digits_of(sheet, row, column, error);
    if (!digits)
        return false;
    const bool is_negative = *digits == '-';
    const bool is_read = decimal_read(digits, weight);
    free(digits);
    const char *cell = sheet_cell(sheet, row, column);
    if (!is_read && is_negative)
        return sheet_fail(sheet, row, error, "a weight cannot be negative, as %s is", cell);
    if (!is_read)
        return sheet_fail(sheet, row, error, "the weight %s has more than 18 digits; round it",
                          cell);
    if (weight->digits > 0 && is_percentage(cell) != table->columns.items[column].has_percentages)
        return sheet_fail(sheet, row, error,
                          "other weights are percentages, and %s is not; write them all alike",
                          cell);
    return true;
}

static bool read_weights(struct vote_table *table, int column, struct error *error)
{
    const struct sheet *sheet = &table->sheet;
    const int_list *rows = &table->rows;
    struct vote_column *own = &table->columns.items[column];
    for (int i = 0; i < rows->count; i++)
        own->has_percentages |= is_percentage(sheet_cell(sheet, rows->items[i], column));

    struct decimal *weights = memory_new(rows->count, sizeof(*weights));
    bool valid = true;
    for (int i = 0; valid && i < rows->count; i++) {
        valid = read_weight(table, rows->items[i], column, &weights[i], error);
        if (weights[i].places > own->total.places)
            own->total.places = weights[i].places;
    }
    own->weights = memory_new(sheet->rows.count, sizeof(*own->weights));
    for (int i = 0; valid && i < rows->count; i++) {
        const int64_t weight = decimal_digits(weights[i], own->total.places);
        own->weights[rows->items[i]] = weight;
        own->total.digits += weight;
        if (weight < 0 || own->total.digits > CIRCUIT_MAX_WEIGHT)
            valid = sheet_fail(sheet, rows->items[i], error,
                               "the weights together need more than 18 digits; round them");
    }
    free(weights);
    return valid;
}

/* The row of totals. */

static const char *name_in(const struct vote_table *table, int row)
{
    if (table->name_column < 0)
        return table->numbers.items[row - table->sheet.first_row];
    return sheet_cell(&table->sheet, row, table->name_column);
}

/* In how many of the used columns a row is the sum of the others; -1 if there is one where not. */
static int count_sums(const struct vote_table *table, int row)
{
    int sums = 0;
    for (int column = 0; column < table->columns.count; column++) {
        const struct vote_column *own = &table->columns.items[column];
        if (!own->weights)
            continue;
        if (2 * own->weights[row] != own->total.digits)
            return -1;
        sums += own->total.digits > 0;
    }
    return sums;
}

static void leave_out(struct vote_table *table, int place)
{
    const int row = table->rows.items[place];
    for (int column = 0; column < table->columns.count; column++) {
        struct vote_column *own = &table->columns.items[column];
        if (own->weights)
            own->total.digits -= own->weights[row];
    }
    table->rows.count--;
    memmove(&table->rows.items[place], &table->rows.items[place + 1],
            (table->rows.count - place) * sizeof(int));
    char *words = text_format("the total in line %d", table->sheet.rows.items[row].line);
    names_intern(&table->ignored, words);
    free(words);
}

static bool leave_out_stated_total(struct vote_table *table, struct error *error)
{
    const char *name = result_get_text(table->options, "total");
    if (!result_has(table->options, "total") || text_equal(name, "none"))
        return true;
    for (int place = table->rows.count - 1; place >= 0; place--) {
        if (text_equal(name_in(table, table->rows.items[place]), name)) {
            leave_out(table, place);
            return true;
        }
    }
    return error_set(error, "total= takes the name of a row, or `none`, and no row is '%s'", name);
}

static bool refuse_total(const struct vote_table *table, int row, const char *doubt,
                         struct error *error)
{
    return sheet_fail(&table->sheet, row, error,
                      "'%s' %s; say total=\"%s\" to leave the row out, or total=none to make it a "
                      "member",
                      name_in(table, row), doubt, name_in(table, row));
}

/* A row is left out only if both its name and its numbers say so. */
static bool leave_out_evident_total(struct vote_table *table, struct error *error)
{
    for (int place = table->rows.count - 1; place >= 0; place--) {
        const int row = table->rows.items[place];
        const bool is_called_so = sheet_has_word(name_in(table, row), TOTAL_WORDS);
        const bool is_nameless = !*name_in(table, row);
        if (is_called_so && count_sums(table, row) < 0)
            return refuse_total(table, row, "sounds like a total, but is not the sum of the others",
                                error);
        if (is_called_so || (is_nameless && count_sums(table, row) > 0))
            leave_out(table, place);
    }
    return true;
}

/* A member may well have half of the weight, but hardly as the last of a long table. */
static bool question_halves(struct vote_table *table, struct error *error)
{
    const int count = table->rows.count;
    if (count < 3)
        return true;
    for (int place = 0; place < count; place++) {
        const int row = table->rows.items[place];
        if (count_sums(table, row) <= 0)
            continue;
        if (place == count - 1 && count > 3)
            return refuse_total(table, row, "is the sum of the rows above it", error);
        if (!table->warning)
            table->warning = text_format(
                "'%s' is a member with the weight of all others together; if it is their total, "
                "say total=\"%s\"",
                name_in(table, row), name_in(table, row));
    }
    return true;
}

/* Members. */

/* Without a column of text, numbers that are not weights serve as names. */
static void settle_for_numbers(struct vote_table *table)
{
    for (int column = table->sheet.first_column;
         table->name_column < 0 && column < table->columns.count &&
         !table->columns.items[column].is_used;
         column++)
        if (table->columns.items[column].has_numbers)
            table->name_column = column;
    if (table->name_column < 0)
        table->name_column = table->sheet.index_column;
    for (int row = table->sheet.first_row; table->name_column < 0 && row < table->sheet.rows.count;
         row++)
        LIST_PUSH(table->numbers, text_format("%d", table->numbers.count + 1));
}

static bool read_member(struct vote_table *table, int place, struct error *error)
{
    const struct sheet *sheet = &table->sheet;
    const int row = table->rows.items[place];
    const char *name = table->name_column < 0
                           ? name_in(table, row)
                           : sheet_name(sheet, row, table->name_column, "member's name", error);
    if (!name)
        return false;
    const int member = names_intern(&table->members, name);
    if (member != place)
        return sheet_fail(sheet, row, error,
                          "'%s' is already a member, in line %d; if the names are in another "
                          "column, say names=COLUMN",
                          name, sheet->rows.items[table->rows.items[member]].line);
    return true;
}

static void note_ignored_columns(struct vote_table *table)
{
    for (int column = table->sheet.first_column; column < table->columns.count; column++) {
        const struct vote_column *own = &table->columns.items[column];
        const bool is_blank =
            !own->has_numbers && !own->has_text && !*sheet_heading(&table->sheet, column);
        if (!own->is_used && column != table->name_column && !is_blank)
            names_intern(&table->ignored, own->name);
    }
}

bool vote_table_read(struct vote_table *table, struct error *error)
{
    settle_for_numbers(table);
    note_ignored_columns(table);
    for (int row = table->sheet.first_row; row < table->sheet.rows.count; row++)
        LIST_PUSH(table->rows, row);
    if (!leave_out_stated_total(table, error))
        return false;
    for (int column = 0; column < table->columns.count; column++)
        if (table->columns.items[column].is_used && !read_weights(table, column, error))
            return false;
    if (!result_has(table->options, "total") &&
        (!leave_out_evident_total(table, error) || !question_halves(table, error)))
        return false;
    if (table->rows.count == 0)
        return sheet_fail(&table->sheet, -1, error, "the table has no members");
    for (int place = 0; place < table->rows.count; place++)
        if (!read_member(table, place, error))
            return false;
    return true;
}
