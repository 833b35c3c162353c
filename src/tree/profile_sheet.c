/* Behavioural strategies as CSV, with a row for each action that is played. */
#include "entente/base/sheet.h"
#include "entente/tree/profile.h"

enum column { PLAYER, SET, ACTION, PROBABILITY, COLUMN_COUNT };

static const struct sheet_role ROLES[] = {
    [PLAYER] = {.name = "player", .headings = "player", .is_required = true},
    [SET] = {.name = "set", .headings = "set|infoset|information set", .is_required = true},
    [ACTION] = {.name = "action", .headings = "action", .is_required = true},
    [PROBABILITY] = {.name = "probability", .headings = "probability|prob|p|share|weight"},
    {0},
};

void profile_write_sheet(FILE *out, json_t *strategies)
{
    const char *names[COLUMN_COUNT] = {0};
    json_t *strategy = NULL;
    json_t *mixture = NULL;
    const json_t *share = NULL;
    fputs("player,set,action,probability\n", out);
    json_object_foreach(strategies, names[PLAYER], strategy) {
        json_object_foreach(strategy, names[SET], mixture) {
            json_object_foreach(mixture, names[ACTION], share) {
                for (int column = 0; column < PROBABILITY; column++) {
                    sheet_write_text(out, names[column]);
                    fputc(',', out);
                }
                fprintf(out, "%.17g\n", json_number_value(share));
            }
        }
    }
}

static json_t *part_of(json_t *whole, const char *name)
{
    if (!json_object_get(whole, name))
        result_put(whole, name, json_object());
    return json_object_get(whole, name);
}

static bool read_row(const struct tree *tree, struct sheet *sheet, int row, const int *columns,
                     json_t *strategies, struct error *error)
{
    const int player = tree_find_player(tree, sheet_cell(sheet, row, columns[PLAYER]), error);
    if (player < 0)
        return false;
    const char *name = sheet_cell(sheet, row, columns[SET]);
    const int set = tree_find_set(tree, player, name);
    if (set < 0)
        return error_set(error, "%s has no information set \"%s\"", names_at(&tree->agents, player),
                         name);
    const char *action = sheet_cell(sheet, row, columns[ACTION]);
    double share = 1;
    if (tree_find_action(tree, set, action, error) < 0)
        return false;
    if (columns[PROBABILITY] >= 0 && !sheet_share(sheet, row, columns[PROBABILITY], &share, error))
        return false;
    json_t *mixture =
        part_of(part_of(strategies, names_at(&tree->agents, player)), tree_set_name(tree, set));
    if (result_has(mixture, action))
        return error_set(error, "this action has a row already");
    result_put_number(mixture, action, share);
    return true;
}

static enum sheet_verdict classify_row(const struct sheet *sheet, int row, const void *context)
{
    const struct tree *tree = context;
    int headings = 0;
    bool names_player = false;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
        for (int role = 0; role < COLUMN_COUNT; role++)
            headings += sheet_cell_is(sheet, row, column, ROLES[role].headings);
        names_player |= names_find(&tree->agents, sheet_cell(sheet, row, column)) >= 0;
    }
    if (sheet_filled(sheet, row) < 3)
        return SHEET_IS_TITLE;
    if (headings >= 3 || (headings > 0 && !names_player))
        return SHEET_IS_HEADER;
    return names_player ? SHEET_IS_DATA : SHEET_UNSURE;
}

/* Without probabilities each row is certain, so no column that may hold them is passed over. */
static bool find_columns(struct sheet *sheet, int *columns, struct error *error)
{
    if (!sheet_find_columns(sheet, ROLES, error) || !sheet_require_columns(sheet, ROLES, error))
        return false;
    for (int role = 0; role < COLUMN_COUNT; role++)
        columns[role] = sheet_column_of(sheet, role);
    if (columns[PROBABILITY] >= 0 || sheet->options.columns)
        return true;
    for (int column = sheet->first_column; column < sheet->columns.count; column++)
        if (sheet->columns.items[column].role < 0 && *sheet_heading(sheet, column))
            return sheet_fail(sheet, -1, error,
                              "if '%s' holds the probabilities, call it probability; if not, give "
                              "it the role `-` in columns=",
                              sheet_heading(sheet, column));
    return true;
}

static bool read_rows(const struct tree *tree, struct sheet *sheet, json_t *strategies,
                      struct error *error)
{
    int columns[COLUMN_COUNT];
    if (!sheet_find_header(sheet, classify_row, tree, error))
        return false;
    if (sheet->first_row == sheet->rows.count)
        return sheet_fail(sheet, -1, error,
                          "there is no row with a player, a set, an action and its probability");
    if (!find_columns(sheet, columns, error))
        return false;
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (!sheet_fits(sheet, row, error) ||
            !read_row(tree, sheet, row, columns, strategies, error))
            return sheet_blame(sheet, row, error);
    return true;
}

json_t *profile_read_sheet(const struct tree *tree, const char *text, const char *file,
                           const struct sheet_options *options, struct error *error)
{
    struct sheet sheet;
    json_t *strategies = json_object();
    const bool valid = sheet_read(&sheet, text, file, options, error) &&
                       read_rows(tree, &sheet, strategies, error);
    sheet_free(&sheet);
    if (valid)
        return strategies;
    json_decref(strategies);
    return NULL;
}
