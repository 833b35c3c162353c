/* A user's abstraction. Each row puts an observation, a set or an action into a named group. */
#include <string.h>
#include <strings.h>

#include "entente/map.h"
#include "entente/sheet.h"
#include "entente/vocabulary.h"

enum meaning { OBSERVATION, SET, ACTION, MEANING_COUNT };

static const char *const MEANINGS[] = {"observation", "set|infoset|information set", "action"};

static const char NAME_HEADINGS[] = "name|label|observation";
static const char GROUP_HEADINGS[] = "group|class|abstract|as";

struct grouping {
    const struct senses *senses;
    struct sheet sheet;
    int header, kind_column, name_column, group_column;
    struct names actions, groups;
    int *group_of[MEANING_COUNT]; /* one more than the group, or 0 */
    struct error *error;
};

/* Without a header, the table starts at the first row that has two cells. */
static void find_columns(struct grouping *self)
{
    const struct sheet *sheet = &self->sheet;
    int row = 0;
    while (row < sheet->rows.count && !*sheet_cell(sheet, row, sheet->first_column + 1))
        row++;
    for (int later = sheet->rows.count - 1; later >= 0; later--)
        row = sheet_find(sheet, later, GROUP_HEADINGS) >= 0 &&
                      sheet_find(sheet, later, NAME_HEADINGS) >= 0
                  ? later
                  : row;
    const bool any = row < sheet->rows.count;
    self->group_column = any ? sheet_find(sheet, row, GROUP_HEADINGS) : -1;
    self->name_column = any ? sheet_find(sheet, row, NAME_HEADINGS) : -1;
    self->kind_column = any ? sheet_find(sheet, row, "kind|type") : -1;
    self->header = row;
    if (self->group_column >= 0 && self->name_column >= 0)
        return;
    const bool has_kinds = any && *sheet_cell(sheet, row, sheet->first_column + 2);
    self->header = self->group_column >= 0 ? row : row - 1;
    self->kind_column = has_kinds ? sheet->first_column : -1;
    self->name_column = sheet->first_column + has_kinds;
    self->group_column = self->name_column + 1;
}

static int look_up(const struct grouping *self, enum meaning meaning, const char *name)
{
    const struct tree *tree = self->senses->tree;
    const int set = meaning == SET ? tree_find_set(tree, self->senses->player, name) : -1;
    if (meaning == SET)
        return set < 0 ? -1 : tree->sets.items[set].index;
    return names_find(meaning == ACTION ? &self->actions : &self->senses->names, name);
}

static bool refuse_name(const struct grouping *self, const char *name)
{
    struct near_miss miss = {.word = name};
    for (int i = 0; i < names_count(&self->senses->names); i++)
        near_miss_consider(&miss, names_at(&self->senses->names, i));
    for (int i = 0; i < names_count(&self->actions); i++)
        near_miss_consider(&miss, names_at(&self->actions, i));
    error_set(self->error, "%s has no such observation, information set or action as '%s'",
              names_at(&self->senses->tree->agents, self->senses->player), name);
    return error_suggest(self->error, &miss);
}

static bool read_row(struct grouping *self, int row)
{
    const char *name = sheet_cell(&self->sheet, row, self->name_column);
    const char *group = sheet_cell(&self->sheet, row, self->group_column);
    const bool has_kind = *sheet_cell(&self->sheet, row, self->kind_column);
    int found[MEANING_COUNT];
    for (int meaning = 0; meaning < MEANING_COUNT; meaning++)
        found[meaning] =
            !has_kind || sheet_cell_is(&self->sheet, row, self->kind_column, MEANINGS[meaning])
                ? look_up(self, meaning, name)
                : -1;
    const enum meaning meaning = found[OBSERVATION] >= 0 ? OBSERVATION
                                 : found[SET] >= 0       ? SET
                                                         : ACTION;
    if (found[meaning] < 0)
        return refuse_name(self, name);
    if (meaning != ACTION && found[ACTION] >= 0)
        return error_set(self->error,
                         "'%s' is both an observation and an action; add a column "
                         "`kind` that says which",
                         name);
    if (!*group)
        return error_set(self->error, "'%s' needs a group", name);
    int *slot = &self->group_of[meaning][found[meaning]];
    int number = 1;
    while (number <= names_count(&self->groups) &&
           strcasecmp(names_at(&self->groups, number - 1), group) != 0)
        number++;
    if (number > names_count(&self->groups))
        names_intern(&self->groups, group);
    if (*slot && *slot != number)
        return error_set(self->error, "'%s' is already in the group '%s'", name,
                         names_at(&self->groups, *slot - 1));
    *slot = number;
    return true;
}

static void group_observations(const struct grouping *self, struct vocabulary *vocabulary)
{
    const struct senses *senses = self->senses;
    const int count = senses_player(senses)->plex.set_count;
    int *marks = memory_new(count, sizeof(int));
    for (int index = 0; index < count; index++) {
        int group = self->group_of[SET][index];
        group = group ? group : self->group_of[OBSERVATION][senses->fine[index]];
        group = group ? group : self->group_of[OBSERVATION][senses->coarse[index]];
        marks[index] = group ? -group : senses->coarse[index];
    }
    vocabulary_free(vocabulary);
    *vocabulary = vocabulary_new(senses, marks);
    free(marks);
}

/* `self->actions` is numbered as the vocabulary's actions were. */
static bool group_actions(const struct grouping *self, struct vocabulary *vocabulary)
{
    const struct tree_player *player = senses_player(self->senses);
    struct map numbers = {0};
    struct map offered = {0};
    bool valid = true;
    for (int sequence = 1; valid && sequence < player->plex.sequence_count; sequence++) {
        int *action = &vocabulary->actions[sequence];
        const int group = self->group_of[ACTION][*action];
        const int set = player->plex.owner[sequence];
        *action = map_intern(&numbers, map_pair(group, group ? 0 : *action), numbers.count);
        if (map_intern(&offered, map_pair(set, *action), sequence) != sequence)
            valid = error_at(self->error, &(struct place){self->sheet.file, 1, NULL}, -1,
                             "the group '%s' has two actions of the information set \"%s\"",
                             names_at(&self->groups, group - 1), names_at(&player->names, set));
    }
    vocabulary->action_count = numbers.count;
    map_free(&numbers);
    map_free(&offered);
    return valid;
}

static bool read_rows(struct grouping *self, struct vocabulary *vocabulary)
{
    find_columns(self);
    if (self->header + 1 >= self->sheet.rows.count)
        return error_set(self->error, "%s has no rows of a name and a group", self->sheet.file);
    for (int row = self->header + 1; row < self->sheet.rows.count; row++)
        if (!read_row(self, row))
            return sheet_blame(&self->sheet, row, self->error);
    group_observations(self, vocabulary);
    return group_actions(self, vocabulary);
}

bool vocabulary_read(struct vocabulary *vocabulary, const struct senses *senses, const char *text,
                     const char *file, struct error *error)
{
    *vocabulary = vocabulary_new(senses, senses->coarse);
    if (!text)
        return true;
    const struct tree *tree = senses->tree;
    const struct plex *plex = &senses_player(senses)->plex;
    struct grouping self = {senses, .error = error};
    for (int sequence = 1; sequence < plex->sequence_count; sequence++)
        names_intern(&self.actions,
                     tree_action_name(tree, tree_action_of(tree, senses->player, sequence)));
    self.group_of[OBSERVATION] = memory_new(names_count(&senses->names), sizeof(int));
    self.group_of[SET] = memory_new(plex->set_count, sizeof(int));
    self.group_of[ACTION] = memory_new(names_count(&self.actions), sizeof(int));
    const bool valid = sheet_read(&self.sheet, text, file, error) && read_rows(&self, vocabulary);
    for (int meaning = 0; meaning < MEANING_COUNT; meaning++)
        free(self.group_of[meaning]);
    sheet_free(&self.sheet);
    names_free(&self.actions);
    names_free(&self.groups);
    return valid;
}
