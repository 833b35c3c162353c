/* Completion by position: what may stand where the line ends. */
#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "../session/models.h"
#include "../session/play_object.h"
#include "../session/setup.h"
#include "../session/trees.h"
#include "../session/vocabulary.h"
#include "../session/worlds.h"
#include "../trailing.h"
#include "candidates.h"
#include "commands.h"
#include "entente/base/file.h"
#include "entente/formats/cost_sheet.h"
#include "glossary.h"

static void offer_files(struct completion *completion)
{
    if (completion->admits != ADMITS_ANYTHING)
        return;
    const char *slash = strrchr(completion->prefix, '/');
    const char *partial = slash ? slash + 1 : completion->prefix;
    char *typed = text_slice(completion->prefix, partial - completion->prefix);
    char *path = file_resolve(NULL, slash ? typed : ".");
    DIR *folder = opendir(path);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.' && *partial != '.')
            continue;
        struct stat status;
        char *word = text_format("%s%s", typed, entry->d_name);
        offer(completion, word,
              fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode)
                  ? "/"
                  : "");
        free(word);
    }
    if (folder)
        closedir(folder);
    free(path);
    free(typed);
}

static void offer_vocabulary(struct completion *completion, enum name_kind kind, const char *suffix)
{
    offer_names(completion, session_vocabulary(completion->session, kind), suffix);
}

static void offer_in_formula(struct completion *completion, enum name_kind kind)
{
    const struct game *game = session_game_if_any(completion->session);
    completion->in_formula = true;
    completion->writes_terms =
        kind == NAMES_OF_FACTS && game && game->model && game->model->lexicon;
    offer_vocabulary(completion, kind, "");
    completion->in_formula = false;
}

/* Whether the word being typed stands between the `<<` and `>>` of a formula, or `[[` and `]]`. */
static bool in_modality(const struct completion *completion)
{
    bool is_open = false;
    for (const char *at = completion->line; at + 1 < completion->line + completion->start; at++)
        if (at[0] == at[1] && strchr("<>[]", *at))
            is_open = *at == '<' || *at == '[';
    return is_open;
}

static void offer_objects(struct completion *completion, const struct kind *kind)
{
    const struct workspace *work = &completion->session->work;
    for (int i = 0; i < work->objects.count; i++)
        if (!kind || work->objects.items[i]->kind == kind)
            offer(completion, work->objects.items[i]->name, "");
}

/* What follows `cost` and its first word. Files come only if no name does. */
static void offer_costs(struct completion *completion, const char *what)
{
    if (strcasecmp(what, "formula") == 0) {
        offer_in_formula(completion, NAMES_OF_AGENTS);
        return;
    }
    offer_vocabulary(completion,
                     strcasecmp(what, "actions") == 0 ? NAMES_OF_ACTIONS : NAMES_OF_AGENTS, "=");
    if (strcasecmp(what, "block") == 0)
        offer_vocabulary(completion, NAMES_OF_ACTIONS, "=");
    if (completion->words.count == 0)
        offer_files(completion);
}

/* Between braces: what the option takes, or else agents. */
static void offer_members(struct completion *completion, const argument_list *words)
{
    const char *key = words->count > 0 ? words->items[words->count - 1].key : NULL;
    enum name_kind kind = key && !text_equal(key, "for") ? option_name_kind(key) : NAMES_OF_AGENTS;
    for (int i = 0; i < words->count; i++)
        if (text_equal_or_null(words->items[i].key, "for") &&
            text_equal(words->items[i].text, "moves"))
            kind = NAMES_OF_ACTIONS;
    offer_vocabulary(completion, kind, "");
}

static void offer_moves(struct completion *completion)
{
    const struct play_object *current =
        (const struct play_object *)completion->session->work.current[ROLE_PLAY];
    const json_t *choices = current ? json_object_get(current->play->report, "choices") : NULL;
    for (size_t i = 0; i < json_array_size(choices); i++)
        offer_name(completion, result_get_text(json_array_get(choices, i), "move"), "");
}

static void offer_specs(struct completion *completion)
{
    const struct object *current = completion->session->work.current[ROLE_SUBJECT];
    json_t *specs = current && current->kind == &game_kind
                        ? setup_specs((const struct game_object *)current)
                        : NULL;
    const char *name = NULL;
    const json_t *unused = NULL;
    json_object_foreach(specs, name, unused)
        offer(completion, name, "");
    offer_objects(completion, &machine_kind);
    json_decref(specs);
}

static void offer_examples(struct completion *completion)
{
    text_list names = example_names();
    for (int i = 0; i < names.count; i++)
        offer(completion, names.items[i], "");
    text_list_clear(&names);
}

static void offer_commands(struct completion *completion, bool runs_only)
{
    for (int i = 0; command_at(i); i++)
        if (!runs_only || command_at(i)->begin)
            offer(completion, command_at(i)->name, "");
}

/* `help` takes several words, so a term with a blank needs no quotes. */
static void offer_glossary(struct completion *completion)
{
    for (int i = 0; glossary_at(i); i++)
        offer_phrase(completion, glossary_at(i)->word);
    offer(completion, "glossary", "");
}

static void offer_options(struct completion *completion, const struct option_spec *table,
                          const char *suffix)
{
    for (; table && table->name; table++)
        offer_keyword(completion, table->name, suffix);
}

static void offer_values(struct completion *completion, const struct option_spec *table,
                         const char *name)
{
    for (; table && table->name; table++)
        for (int i = 0; text_equal(table->name, name) && option_value_at(table, i); i++)
            offer(completion, option_value_at(table, i), "");
    if (text_equal(name, "machine"))
        offer_objects(completion, &machine_kind);
    if (text_equal(name, "follower") || text_equal(name, "classes"))
        offer_objects(completion, &class_kind);
    offer_vocabulary(completion, option_name_kind(name), "");
    if (text_equal(name, "observe") || text_equal(name, "domain") || text_equal(name, "props"))
        offer_files(completion);
    const struct run_object *current =
        (const struct run_object *)completion->session->work.current[ROLE_RUN];
    for (int i = 0; current && text_equal(name, "until") && current->run->type->event_kinds[i]; i++)
        offer(completion, current->run->type->event_kinds[i], "");
}

static void offer_fields(struct completion *completion)
{
    const char *field = NULL;
    const json_t *unused = NULL;
    json_object_foreach(completion->session->work.last_result, field, unused)
        offer(completion, field, "");
}

static void offer_parameter(struct completion *completion, const struct parameter *parameter,
                            const char *first)
{
    const enum parameter_type type = parameter->type;
    for (int i = 0; parameter->words && parameter->words(i); i++)
        offer_keyword(completion, parameter->words(i), "");
    if (type == PARAMETER_OBJECT)
        offer_objects(completion, NULL);
    for (int i = 0; (type == PARAMETER_FAMILY || type == PARAMETER_TOPIC) && generator_at(i); i++)
        offer(completion, generator_at(i)->name, "");
    if (type == PARAMETER_FILE) {
        offer_files(completion);
    } else if (type == PARAMETER_COALITION) {
        offer_keyword(completion, "all", "");
        offer_vocabulary(completion, NAMES_OF_AGENTS, "");
    } else if (type == PARAMETER_PLAYER) {
        offer_vocabulary(completion, NAMES_OF_AGENTS, "");
    } else if (type == PARAMETER_AGENTS) {
        offer_in_formula(completion, NAMES_OF_AGENTS);
    } else if (type == PARAMETER_FACTS) {
        offer_in_formula(completion, in_modality(completion) ? NAMES_OF_AGENTS : NAMES_OF_FACTS);
    } else if (type == PARAMETER_SPEC || type == PARAMETER_SPECS) {
        offer_specs(completion);
    } else if (type == PARAMETER_COSTS) {
        offer_costs(completion, parameter->words ? "" : first);
    } else if (type == PARAMETER_MOVE) {
        offer_moves(completion);
    } else if (type == PARAMETER_EXAMPLE) {
        offer_examples(completion);
    } else if (type == PARAMETER_TOPIC) {
        offer_commands(completion, false);
        offer_glossary(completion);
    } else if (type == PARAMETER_SETTING) {
        offer_options(completion, session_settings, "");
    } else if (type == PARAMETER_VALUE) {
        offer_values(completion, session_settings, first);
    } else if (type == PARAMETER_FIELD) {
        offer_fields(completion);
    }
}

static const struct option_spec *options_of(const struct command *command,
                                            const struct argument *words, int count,
                                            struct error *error)
{
    if (command->parameters[0].type == PARAMETER_SETTING)
        return session_settings;
    const struct generator *generator = command->parameters[0].type == PARAMETER_FAMILY && count > 1
                                            ? generator_find(words[1].text, error)
                                            : NULL;
    return generator ? generator->options : command->options;
}

/* Which of the formats with its extension a file is in may depend on these very options. */
static void offer_load_options(struct completion *completion, const char *file, const char *key)
{
    for (int i = 0; format_at(i); i++) {
        if (!file_has_extension(file, format_at(i)->extension))
            continue;
        if (key)
            offer_values(completion, format_at(i)->options, key);
        else
            offer_options(completion, format_at(i)->options, "=");
    }
}

/* Whether the last of the words is a comparison in a formula, and not an option or a cost. */
static bool in_formula(const struct command *command, const struct argument *words, int count)
{
    return command->parameters[0].type == PARAMETER_AGENTS ||
           (command->parameters[1].type == PARAMETER_COSTS && count > 2 &&
            strcasecmp(words[1].text, "formula") == 0);
}

static bool follows_cost_file(const struct command *command, const struct argument *words,
                              int count)
{
    const int file = command->parameters[0].type == PARAMETER_COSTS ? 1 : 2;
    return command->parameters[file - 1].type == PARAMETER_COSTS && count > file &&
           !words[file].key && file_has_extension(words[file].text, "csv");
}

/* The words of the argument that takes the rest of the line, which may be none yet. */
static struct remainder remainder_of(const struct completion *completion,
                                     const struct command *command, const struct argument *words,
                                     int count)
{
    int first = 1;
    for (int given = 0; first < count; first++) {
        const struct parameter *next = command_parameter(command, given);
        if (next && next->type >= PARAMETER_TEXT && !command_option(command, words[first].key) &&
            !(command->pairs && words[first].key))
            break;
        given += !words[first].key;
    }
    return (struct remainder){.session = completion->session,
                              .command = command,
                              .line = completion->line,
                              .words = words + first,
                              .count = count - first};
}

/* Whether the word being typed goes on with a formula that options may follow. If it may be one of
 * those as well, they are offered too. */
static bool offer_in_remainder(struct completion *completion, const struct remainder *rest)
{
    const struct argument *last = &rest->words[rest->count - 1];
    const bool wants_value = last->key && !*last->text;
    const bool has_ended = remainder_formula_length(rest) < rest->count;
    if (has_ended && wants_value)
        return false;
    if (!has_ended)
        offer_in_formula(completion, in_modality(completion) ? NAMES_OF_AGENTS : NAMES_OF_FACTS);
    if (remainder_admits_option(rest))
        offer_options(completion, rest->command->options, "=");
    return true;
}

static void offer_after(struct completion *completion, const struct argument *words, int count,
                        struct error *error);

/* In `start` and `replay`, which carry out another command. */
static void offer_inner(struct completion *completion, const struct remainder *rest,
                        struct error *error)
{
    if (rest->count == 0) {
        offer_commands(completion, true);
        offer_options(completion, rest->command->options, "=");
        return;
    }
    const struct argument *last = &rest->words[rest->count - 1];
    const bool wants_value = last->key && !*last->text;
    const bool has_ended = remainder_command_length(rest) < rest->count;
    if (!has_ended)
        offer_after(completion, rest->words, rest->count, error);
    if (has_ended && wants_value)
        offer_values(completion, rest->command->options, last->key);
    else if (!wants_value)
        offer_options(completion, rest->command->options, "=");
}

/* The parameter that the word being typed would be, or NULL. */
static const struct parameter *parameter_after(const struct command *command,
                                               const struct argument *words, int count)
{
    int given = 0;
    for (int i = 1; i < count && !command->parameters[0].repeats; i++)
        given += !words[i].key &&
                 (given >= MOST_PARAMETERS || command->parameters[given].type < PARAMETER_TEXT);
    return command_parameter(command, given);
}

/* `words` are the arguments before the one being typed, from the command's name on. */
static void offer_after(struct completion *completion, const struct argument *words, int count,
                        struct error *error)
{
    const struct command *command = command_find(words[0].text, true, error);
    if (!command)
        return;
    const struct parameter *parameter = parameter_after(command, words, count);
    const struct remainder rest = remainder_of(completion, command, words, count);
    const bool is_past_option = rest.count > 0 || !words[count - 1].key || *words[count - 1].text;
    if (parameter && parameter->type == PARAMETER_COMMAND && is_past_option) {
        offer_inner(completion, &rest, error);
        return;
    }
    const bool has_formula = parameter && parameter->type == PARAMETER_FACTS;
    if (has_formula && command->options && rest.count > 0 && offer_in_remainder(completion, &rest))
        return;
    const struct option_spec *options = options_of(command, words, count, error);
    const struct argument *last = &words[count - 1];
    const bool wants_value = last->key && !*last->text;
    if (text_equal(command->name, "load") && count > 1) {
        offer_load_options(completion, words[1].text, wants_value ? last->key : NULL);
        return;
    }
    if (follows_cost_file(command, words, count)) {
        if (wants_value)
            offer_values(completion, cost_sheet_options, last->key);
        else
            offer_options(completion, cost_sheet_options, "=");
        return;
    }
    if (wants_value && !in_formula(command, words, count)) {
        if (command->pairs && command->parameters[0].type == PARAMETER_OBJECT)
            offer_objects(completion, NULL);
        offer_values(completion, options, last->key);
        return;
    }
    if (parameter)
        offer_parameter(completion, parameter, words[count > 1].text);
    const bool may_end =
        !parameter || parameter->optional || has_formula || (parameter->repeats && count > 1);
    if (may_end && options != session_settings)
        offer_options(completion, options, "=");
}

static void gather(struct completion *completion)
{
    char *before = text_slice(completion->line, completion->start);
    struct error ignored = {0};
    argument_list words = {0};
    arguments_scan(&words, &(struct place){.text = before}, 0, &ignored);
    if (completion->in_braces)
        offer_members(completion, &words);
    else if (words.count == 0)
        offer_commands(completion, false);
    else
        offer_after(completion, words.items, words.count, &ignored);
    arguments_free(&words);
    error_clear(&ignored);
    free(before);
}

text_list shell_complete(const struct session *session, const char *line, int *start)
{
    struct completion completion = {.session = session, .line = line};
    candidates_collect(&completion, gather);
    *start = completion.start;
    return completion.words;
}
