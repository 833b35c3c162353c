/* Strategies as a table: a row for each action that is played. */
#include "entente/profile.h"
#include "entente/sheet.h"

enum column { PLAYER, SET, ACTION, PROBABILITY, COLUMN_COUNT };

static const char *const HEADINGS[] = {"player", "set|infoset|information set", "action",
                                       "probability|prob|p|share|weight"};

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

static bool read_row(const struct tree *tree, const struct sheet *sheet, int row,
                     const int *columns, json_t *strategies, struct error *error)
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
    if (tree_find_action(tree, set, action, error) < 0 ||
        (columns[PROBABILITY] >= 0 &&
         !sheet_share(sheet, row, columns[PROBABILITY], &share, error)))
        return false;
    json_t *mixture =
        part_of(part_of(strategies, names_at(&tree->agents, player)), tree_set_name(tree, set));
    if (result_has(mixture, action))
        return error_set(error, "this action has a row already");
    result_put_number(mixture, action, share);
    return true;
}

static bool read_rows(const struct tree *tree, const struct sheet *sheet, json_t *strategies,
                      struct error *error)
{
    int columns[COLUMN_COUNT];
    int header = 0;
    while (header < sheet->rows.count && sheet_find(sheet, header, HEADINGS[ACTION]) < 0)
        header++;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        columns[column] =
            header < sheet->rows.count ? sheet_find(sheet, header, HEADINGS[column]) : -1;
        if (columns[column] < 0 && column != PROBABILITY)
            return error_set(error, "%s needs a header with player, set, action and probability",
                             sheet->file);
    }
    for (int column = 0; columns[PROBABILITY] < 0 && column < sheet->rows.items[header].cell_count;
         column++)
        if (column != columns[PLAYER] && column != columns[SET] && column != columns[ACTION] &&
            *sheet_cell(sheet, header, column))
            return error_set(error,
                             "if '%s' holds the probabilities, call it probability; if not, add "
                             "that column",
                             sheet_cell(sheet, header, column)) ||
                   sheet_blame(sheet, header, error);
    for (int row = header + 1; row < sheet->rows.count; row++)
        if (!sheet_fits(sheet, row, header, 0, error) ||
            !read_row(tree, sheet, row, columns, strategies, error))
            return sheet_blame(sheet, row, error);
    return true;
}

json_t *profile_read_sheet(const struct tree *tree, const char *text, const char *file,
                           struct error *error)
{
    struct sheet sheet = {0};
    json_t *strategies = json_object();
    const bool valid =
        sheet_read(&sheet, text, file, error) && read_rows(tree, &sheet, strategies, error);
    sheet_free(&sheet);
    if (valid)
        return strategies;
    json_decref(strategies);
    return NULL;
}
