/* Matches a line against its command's entry, and reads the arguments. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "command.h"
#include "entente/file.h"
#include "entente/model.h"
#include "entente/scanner.h"

static const struct parameter *next_parameter(const struct call *call)
{
    const int index = call->command->parameters[0].repeats ? 0 : call->arguments.count;
    return index < MOST_PARAMETERS && call->command->parameters[index].name
               ? &call->command->parameters[index]
               : NULL;
}

static bool refuse_usage(const struct call *call, int offset, const char *problem,
                         const char *subject)
{
    struct text_builder builder;
    command_write_usage(text_begin(&builder), call->command);
    char *usage = text_end(&builder);
    error_at(call->error, &call->place, offset, "%s %s; usage: %s", problem, subject, usage);
    free(usage);
    return false;
}

static bool read_option(const struct call *call, const struct argument *pair,
                        const struct option_spec *table, json_t *values)
{
    const struct option_spec *option = options_find(table, pair->key, call->error);
    if (!option)
        return error_locate(call->error, &call->place, pair->offset);
    return option_parse(option, pair->text, values, call->error) ||
           error_locate(call->error, &call->place, pair->value_offset);
}

static void move_argument(argument_list *list, struct argument *argument)
{
    LIST_PUSH(*list, *argument);
    argument->key = argument->text = NULL;
}

/* A formula may begin with a comparison, so only the name of an option makes one. */
static bool is_leading_option(const struct call *call, const struct argument *word)
{
    for (const struct option_spec *option = call->command->options;
         word->key && option && option->name; option++)
        if (strcasecmp(option->name, word->key) == 0)
            return true;
    return false;
}

static bool take_argument(struct call *call, struct argument *argument)
{
    const struct parameter *parameter = next_parameter(call);
    if (argument->key && parameter && parameter->type == PARAMETER_FILE && !parameter->optional &&
        !is_leading_option(call, argument)) {
        char *path = text_format("%s=%s", argument->key, argument->text);
        LIST_PUSH(call->arguments, (struct argument){NULL, path, argument->offset, argument->offset,
                                                     false, argument->end});
    } else if (argument->key && call->command->pairs && !is_leading_option(call, argument)) {
        move_argument(&call->pairs, argument);
    } else if (argument->key) {
        return read_option(call, argument, call->command->options, call->options);
    } else if (parameter) {
        move_argument(&call->arguments, argument);
    } else {
        return refuse_usage(call, argument->offset, "unexpected", argument->text);
    }
    return true;
}

/* Takes a final `as NAME` off the words. */
static void take_name(struct call *call, argument_list *words)
{
    const struct argument *last = &words->items[words->count - 1];
    call->end = last->end;
    if (words->count >= 3 && !call->command->transparent && !last->key && !last[-1].key &&
        !last[-1].quoted && strcasecmp(last[-1].text, "as") == 0) {
        call->name = text_copy(last->text);
        call->end = last[-2].end;
    }
}

static void take_rest(struct call *call, int offset)
{
    char *text = text_slice(call->place.text + offset, call->end - offset);
    LIST_PUSH(call->arguments, (struct argument){NULL, text, offset, offset, false, call->end});
}

static bool match(struct call *call, argument_list *words)
{
    take_name(call, words);
    const int end = call->end;
    for (int i = 1; i < words->count && words->items[i].offset < end; i++) {
        const struct parameter *parameter = next_parameter(call);
        if (parameter && parameter->type >= PARAMETER_TEXT &&
            !is_leading_option(call, &words->items[i])) {
            take_rest(call, words->items[i].offset);
            break;
        }
        if (!take_argument(call, &words->items[i]))
            return false;
    }
    const struct parameter *missing = next_parameter(call);
    return !missing || missing->optional || (missing->repeats && call->arguments.count > 0) ||
           refuse_usage(call, end, "missing", missing->name);
}

static bool find_command(struct call *call, const struct argument *verb)
{
    call->offset = verb->offset;
    call->verb_end = verb->end;
    call->command = command_find(verb->key ? verb->key : verb->text, call->typed, call->error);
    if (call->command && verb->key)
        return refuse_usage(call, verb->offset, "unexpected", "=");
    return call->command || error_locate(call->error, &call->place, verb->offset);
}

bool call_parse(struct call *call, int offset)
{
    argument_list words = {0};
    bool valid = arguments_scan(&words, &call->place, offset, call->error);
    if (words.count > 0 && !find_command(call, &words.items[0])) {
        valid = false;
    } else if (words.count > 0) {
        /* Prose may have a stray quotation mark or brace. */
        valid |= call->command->parameters[0].type == PARAMETER_TEXT;
        call->options = options_new(call->command->options);
        valid = valid && match(call, &words);
    }
    if (valid)
        error_clear(call->error);
    arguments_free(&words);
    return valid;
}

void call_free(struct call *call)
{
    arguments_free(&call->arguments);
    arguments_free(&call->pairs);
    json_decref(call->options);
    json_decref(call->paths);
    json_decref(call->memo);
    free(call->name);
}

const char *call_argument(const struct call *call, int index)
{
    return index < call->arguments.count ? call->arguments.items[index].text : NULL;
}

bool call_blame(const struct call *call, int index)
{
    return error_locate(call->error, &call->place,
                        index < call->arguments.count ? call->arguments.items[index].offset
                                                      : call->offset);
}

char *call_value_path(const struct call *call, const struct argument *argument)
{
    char *path = file_resolve(call->place.file, argument->text);
    char *absolute = file_absolute(path);
    /* The journal needs them in the order of the line. */
    size_t place = 0;
    while (place < json_array_size(call->paths) &&
           result_index(json_array_get(json_array_get(call->paths, place), 0)) < argument->offset)
        place++;
    json_array_insert_new(call->paths, place,
                          json_pack("[iio]",
                                    argument->key ? argument->value_offset : argument->offset,
                                    argument->end, result_bytes(absolute)));
    free(absolute);
    return path;
}

char *call_path(const struct call *call, int index)
{
    return call_value_path(call, &call->arguments.items[index]);
}

/* Scans the line again, for the last word that gives an option. The caller frees the words. */
static const struct argument *find_option(const struct call *call, const char *option,
                                          argument_list *words)
{
    arguments_scan(words, &call->place, call->offset, call->error);
    int last = words->count - 1;
    while (last > 0 && !(words->items[last].key && strcasecmp(words->items[last].key, option) == 0))
        last--;
    return &words->items[last];
}

char *call_option_path(const struct call *call, const char *option)
{
    argument_list words = {0};
    char *path = call_value_path(call, find_option(call, option, &words));
    arguments_free(&words);
    return path;
}

char *call_path_unrecorded(const struct call *call, int index)
{
    return file_resolve(call->place.file, call_argument(call, index));
}

char *call_option_as_typed(const struct call *call, const char *option)
{
    argument_list words = {0};
    const struct argument *word = find_option(call, option, &words);
    char *text = text_slice(call->place.text + word->value_offset, word->end - word->value_offset);
    arguments_free(&words);
    return text;
}

/* A set that is being read, and what its members are. */
struct roll {
    struct set *set;
    const struct names *names;
    const char *noun;
};

/* The group of that name in the current model, if it is its agents that are being read. */
static const struct set *find_group(const struct call *call, const struct roll *roll,
                                    const char *name)
{
    const struct game *game = session_game_if_any(call->session);
    const struct model *model = game ? game->model : NULL;
    const int group =
        model && roll->names == &model->agent_names && names_find(roll->names, name) < 0
            ? names_find(&model->group_names, name)
            : -1;
    return group < 0 ? NULL : model->groups.items[group];
}

static bool add_member(const struct call *call, const struct roll *roll, const char *name,
                       int offset)
{
    const struct set *group = find_group(call, roll, name);
    if (group) {
        set_unite(roll->set, group);
        return true;
    }
    const int member = names_require(roll->names, name, roll->noun, call->error);
    if (member >= 0)
        set_add(roll->set, member);
    return member >= 0 || error_locate(call->error, &call->place, offset);
}

static bool add_members(const struct call *call, const struct roll *roll, int offset)
{
    static const struct token_syntax syntax = {.separators = ",;", .symbols = "}"};
    token_list tokens = {0};
    bool valid = tokens_scan(&tokens, &call->place, offset, &syntax, call->error);
    for (int i = 0; valid && i < tokens.count && !tokens.items[i].symbol; i++)
        valid = add_member(call, roll, tokens.items[i].text, tokens.items[i].offset);
    tokens_free(&tokens);
    return valid;
}

static struct set *read_set(const struct call *call, const struct argument *argument,
                            const struct names *names, const char *noun)
{
    const int offset = argument->value_offset;
    if (!argument->quoted && strcasecmp(argument->text, "all") == 0)
        return set_new_full(names_count(names));
    const struct roll roll = {set_new(names_count(names)), names, noun};
    if (call->place.text[offset] == '{' ? add_members(call, &roll, offset + 1)
                                        : add_member(call, &roll, argument->text, offset))
        return roll.set;
    free(roll.set);
    return NULL;
}

struct set *call_coalition(const struct call *call, int index, const struct names *agents)
{
    return read_set(call, &call->arguments.items[index], agents, "agent");
}

struct set *call_option_set(const struct call *call, const char *option, const struct names *names,
                            const char *noun)
{
    argument_list words = {0};
    struct set *set = read_set(call, find_option(call, option, &words), names, noun);
    arguments_free(&words);
    return set;
}

bool call_count(const struct call *call, int index, long least, long *count)
{
    const char *text = call_argument(call, index);
    double number = 1;
    if (text && (!text_to_number(text, &number) || number != floor(number) ||
                 number < (double)least || number > 1e15)) {
        error_set(call->error, "expected a whole number from %ld up, not '%s'", least, text);
        return call_blame(call, index);
    }
    *count = (long)number;
    return true;
}

json_t *call_read_pairs(const struct call *call, const struct option_spec *table)
{
    json_t *values = options_new(table);
    for (int i = 0; i < call->pairs.count; i++) {
        if (!read_option(call, &call->pairs.items[i], table, values)) {
            json_decref(values);
            return NULL;
        }
    }
    return values;
}

uint64_t call_seed(const struct call *call, const json_t *options)
{
    return (uint64_t)result_get_number(
        result_has(options, "seed") ? options : call->session->settings, "seed");
}
