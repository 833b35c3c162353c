/* Reads a user's abstraction from CSV. Each row puts an observation, a set or an action into a
 * named group. */
#include <string.h>
#include <strings.h>

#include "entente/base/map.h"
#include "entente/base/sheet.h"
#include "entente/tree/abstraction.h"

enum meaning { OBSERVATION, SET, ACTION, MEANING_COUNT };

static const char *const MEANINGS[] = {"observation", "set|infoset|information set", "action"};

enum role { KIND, NAME, GROUP };

static const struct sheet_role ROLES[] = {
    [KIND] = {.name = "kind", .headings = "kind|type"},
    [NAME] = {.name = "name", .headings = "name|label|observation", .is_required = true},
    [GROUP] = {.name = "group", .headings = "group|class|abstract|as", .is_required = true},
    {0},
};

struct reader {
    const struct observations *observations;
    struct sheet sheet;
    int kind_column, name_column, group_column;
    struct names actions, groups;
    int *group_of[MEANING_COUNT]; /* one more than the group, or 0 */
    struct error *error;
};

static int look_up(const struct reader *reader, enum meaning meaning, const char *name)
{
    const struct tree *tree = reader->observations->tree;
    if (meaning != SET)
        return names_find(meaning == ACTION ? &reader->actions : &reader->observations->names,
                          name);
    const int set = tree_find_set(tree, reader->observations->player, name);
    return set < 0 ? -1 : tree->sets.items[set].index;
}

static enum sheet_verdict classify_row(const struct sheet *sheet, int row, const void *context)
{
    bool heads_names = false;
    bool heads_groups = false;
    bool has_name = false;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
        const char *cell = sheet_cell(sheet, row, column);
        heads_names |= sheet_cell_is(sheet, row, column, ROLES[NAME].headings);
        heads_groups |= sheet_cell_is(sheet, row, column, ROLES[GROUP].headings);
        for (int meaning = 0; *cell && meaning < MEANING_COUNT; meaning++)
            has_name |= look_up(context, meaning, cell) >= 0;
    }
    if (has_name && !(heads_names && heads_groups))
        return SHEET_IS_DATA;
    if (sheet_filled(sheet, row) == 1)
        return SHEET_IS_TITLE;
    if (heads_groups)
        return SHEET_IS_HEADER;
    /* A lone row is no header, so its name is mistyped. */
    return row + 1 == sheet->rows.count ? SHEET_IS_DATA : SHEET_UNSURE;
}

static bool find_columns(struct reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    if (!sheet_find_columns(sheet, ROLES, reader->error))
        return false;
    /* Two columns are a name and a group, whatever their headings. */
    int count = 0;
    for (int column = sheet->first_column; column < sheet->columns.count; column++)
        count += !sheet->header_line || *sheet_heading(sheet, column);
    if (!sheet->options.columns && count == 2 && sheet->columns.count >= sheet->first_column + 2 &&
        (sheet_column_of(sheet, NAME) < 0 || sheet_column_of(sheet, GROUP) < 0)) {
        const bool is_turned = sheet_column_of(sheet, GROUP) == sheet->first_column;
        sheet->columns.items[sheet->first_column + is_turned].role = NAME;
        sheet->columns.items[sheet->first_column + !is_turned].role = GROUP;
    }
    reader->kind_column = sheet_column_of(sheet, KIND);
    reader->name_column = sheet_column_of(sheet, NAME);
    reader->group_column = sheet_column_of(sheet, GROUP);
    return sheet_require_columns(sheet, ROLES, reader->error);
}

static bool refuse_name(const struct reader *reader, const char *name)
{
    struct near_miss miss = {.word = name};
    for (int i = 0; i < names_count(&reader->observations->names); i++)
        near_miss_consider(&miss, names_at(&reader->observations->names, i));
    for (int i = 0; i < names_count(&reader->actions); i++)
        near_miss_consider(&miss, names_at(&reader->actions, i));
    error_set(reader->error, "%s has no such observation, information set or action as '%s'",
              names_at(&reader->observations->tree->agents, reader->observations->player), name);
    return error_suggest(reader->error, &miss);
}

static bool read_row(struct reader *reader, int row)
{
    const char *name = sheet_cell(&reader->sheet, row, reader->name_column);
    const char *group = sheet_cell(&reader->sheet, row, reader->group_column);
    const bool has_kind = !sheet_is_missing(&reader->sheet, row, reader->kind_column);
    int found[MEANING_COUNT];
    for (int meaning = 0; meaning < MEANING_COUNT; meaning++)
        found[meaning] =
            !has_kind || sheet_cell_is(&reader->sheet, row, reader->kind_column, MEANINGS[meaning])
                ? look_up(reader, meaning, name)
                : -1;
    const enum meaning meaning = found[OBSERVATION] >= 0 ? OBSERVATION
                                 : found[SET] >= 0       ? SET
                                                         : ACTION;
    if (found[meaning] < 0)
        return refuse_name(reader, name);
    if (meaning != ACTION && found[ACTION] >= 0)
        return error_set(reader->error,
                         "'%s' is both an observation and an action; add a column "
                         "`kind` that says which",
                         name);
    if (sheet_is_missing(&reader->sheet, row, reader->group_column))
        return error_set(reader->error, "'%s' needs a group", name);
    int *slot = &reader->group_of[meaning][found[meaning]];
    int number = 1;
    while (number <= names_count(&reader->groups) &&
           strcasecmp(names_at(&reader->groups, number - 1), group) != 0)
        number++;
    if (number > names_count(&reader->groups))
        names_intern(&reader->groups, group);
    if (*slot && *slot != number)
        return error_set(reader->error, "'%s' is already in the group '%s'", name,
                         names_at(&reader->groups, *slot - 1));
    *slot = number;
    return true;
}

/* The row that names a set most narrowly decides its group. */
static void group_observations(const struct reader *reader, struct abstraction *abstraction)
{
    const struct observations *observations = reader->observations;
    const int count = observations->treeplex->set_count;
    int *marks = memory_new(count, sizeof(int));
    for (int index = 0; index < count; index++) {
        int group = reader->group_of[SET][index];
        group = group ? group : reader->group_of[OBSERVATION][observations->fine[index]];
        group = group ? group : reader->group_of[OBSERVATION][observations->coarse[index]];
        marks[index] = group ? -group : observations->coarse[index];
    }
    abstraction_free(abstraction);
    *abstraction = abstraction_new(observations, marks);
    free(marks);
}

/* `reader->actions` is numbered as the abstraction's actions were. */
static bool group_actions(const struct reader *reader, struct abstraction *abstraction)
{
    const struct tree_player *player = observations_player(reader->observations);
    struct map numbers = {0};
    struct map offered = {0};
    bool valid = true;
    for (int sequence = 1; valid && sequence < player->treeplex.sequence_count; sequence++) {
        int *action = &abstraction->actions[sequence];
        const int group = reader->group_of[ACTION][*action];
        const int set = player->treeplex.owner[sequence];
        *action = map_intern(&numbers, map_pair(group, group ? 0 : *action), numbers.count);
        if (map_intern(&offered, map_pair(set, *action), sequence) != sequence)
            valid = error_at(reader->error, &(struct place){reader->sheet.file, 1, NULL}, -1,
                             "the group '%s' has two actions of the information set \"%s\"",
                             names_at(&reader->groups, group - 1), names_at(&player->names, set));
    }
    abstraction->action_count = numbers.count;
    map_free(&numbers);
    map_free(&offered);
    return valid;
}

static bool read_rows(struct reader *reader, struct abstraction *abstraction)
{
    struct sheet *sheet = &reader->sheet;
    if (!sheet_find_header(sheet, classify_row, reader, reader->error))
        return false;
    if (sheet->first_row == sheet->rows.count)
        return error_set(reader->error, "%s has no rows of a name and a group", sheet->file);
    if (!find_columns(reader))
        return false;
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (!sheet_fits(sheet, row, reader->error) || !read_row(reader, row))
            return sheet_blame(sheet, row, reader->error);
    group_observations(reader, abstraction);
    return group_actions(reader, abstraction);
}

bool abstraction_read(struct abstraction *abstraction, const struct observations *observations,
                      const char *text, const char *file, const struct sheet_options *options,
                      struct error *error)
{
    *abstraction = abstraction_new(observations, observations->coarse);
    if (!text)
        return true;
    const struct tree *tree = observations->tree;
    const struct treeplex *treeplex = observations->treeplex;
    struct reader reader = {.observations = observations, .error = error};
    for (int sequence = 1; sequence < treeplex->sequence_count; sequence++)
        names_intern(&reader.actions,
                     tree_action_name(tree, tree_action_of(tree, observations->player, sequence)));
    reader.group_of[OBSERVATION] = memory_new(names_count(&observations->names), sizeof(int));
    reader.group_of[SET] = memory_new(treeplex->set_count, sizeof(int));
    reader.group_of[ACTION] = memory_new(names_count(&reader.actions), sizeof(int));
    const bool valid =
        sheet_read(&reader.sheet, text, file, options, error) && read_rows(&reader, abstraction);
    for (int meaning = 0; meaning < MEANING_COUNT; meaning++)
        free(reader.group_of[meaning]);
    sheet_free(&reader.sheet);
    names_free(&reader.actions);
    names_free(&reader.groups);
    return valid;
}
