/* Matches a line against its command's entry, and reads the arguments. */
#include "call.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <strings.h>

#include "entente/base/file.h"
#include "entente/base/spelling.h"
#include "session/vocabulary.h"
#include "trailing.h"

static const struct parameter *next_parameter(const struct call *call)
{
    return command_parameter(call->command,
                             call->command->parameters[0].repeats ? 0 : call->arguments.count);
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
    if (!option_parse(option, pair->text, values, call->error))
        return error_locate(call->error, &call->place, pair->value_offset);
    return true;
}

static void move_argument(argument_list *list, struct argument *argument)
{
    LIST_PUSH(*list, *argument);
    argument->key = argument->text = NULL;
}

/* Refuses a name that the line spells from `offset` across the sign at `end`, which cuts it. */
static bool check_uncut(const struct call *call, int offset, int end)
{
    for (int kind = NAMES_OF_AGENTS; kind <= NAMES_OF_ACTIONS; kind++) {
        const char *name =
            spelling_beyond(session_vocabulary(call->session, kind), call->place.text, offset, end);
        if (name)
            return spelling_ask_for_quotes(name, &call->place, offset, call->error);
    }
    return true;
}

/* A comment must not begin inside a name, lest `C#` be taken for `C`. */
static bool check_comment(const struct call *call, const argument_list *words)
{
    const char *line = call->place.text;
    const int end = words->items[words->count - 1].end;
    const int comment = end + (int)strspn(line + end, " ");
    if (line[comment] != '#')
        return true;
    for (int at = call->verb_end + 1; at < end; at++)
        if (!isalnum((unsigned char)line[at - 1]) && !check_uncut(call, at, comment))
            return false;
    return true;
}

/* Takes over the text, which stands for the line from `offset` to `end`. */
static void add_argument(struct call *call, char *text, int offset, int end)
{
    LIST_PUSH(call->arguments,
              (struct argument){.offset = offset, .value_offset = offset, .end = end});
    call->arguments.items[call->arguments.count - 1].text = text;
}

static bool take_word(struct call *call, struct argument *word)
{
    const struct parameter *parameter = next_parameter(call);
    if (!word->key) {
        if (!parameter)
            return refuse_usage(call, word->offset, "unexpected", word->text);
        move_argument(&call->arguments, word);
        return true;
    }
    if (command_option(call->command, word->key))
        return read_option(call, word, call->command->options, call->options);
    /* A file's name may have `=` in it, and so may a word to look up. */
    if (parameter && ((parameter->type == PARAMETER_FILE && !parameter->optional) ||
                      parameter->type == PARAMETER_TOPIC)) {
        add_argument(call, text_format("%s=%s", word->key, word->text), word->offset, word->end);
        return true;
    }
    if (call->command->pairs) {
        move_argument(&call->pairs, word);
        return true;
    }
    /* Either a name with `=` in it lacks its quotes, or the option is unknown. */
    if (!check_uncut(call, word->offset, word->value_offset - 1))
        return false;
    return read_option(call, word, call->command->options, call->options);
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

/* Takes the words from `index` on as one argument, less the options at their end. A command that
 * has pairs too must find those itself, since only it knows their keys. */
static bool take_rest(struct call *call, const argument_list *words, int index)
{
    struct remainder rest = {.session = call->session,
                             .command = call->command,
                             .line = call->place.text,
                             .words = &words->items[index]};
    while (index + rest.count < words->count && rest.words[rest.count].offset < call->end)
        rest.count++;
    int length = rest.count;
    if (next_parameter(call)->type == PARAMETER_COMMAND)
        length = remainder_command_length(&rest);
    else if (!call->command->pairs)
        length = remainder_formula_length(&rest);
    const int offset = rest.words[0].offset;
    const int end = rest.words[length - 1].end;
    add_argument(call, text_slice(call->place.text + offset, end - offset), offset, end);
    for (int i = length; i < rest.count; i++)
        if (!read_option(call, &rest.words[i], call->command->options, call->options))
            return false;
    return true;
}

static bool match(struct call *call, argument_list *words)
{
    take_name(call, words);
    const int end = call->end;
    arguments_join_names(words, call);
    for (int i = 1; i < words->count && words->items[i].offset < end; i++) {
        struct argument *word = &words->items[i];
        const struct parameter *parameter = next_parameter(call);
        /* A formula may begin with a comparison, so only the name of an option makes one. */
        if (parameter && parameter->type >= PARAMETER_TEXT &&
            !command_option(call->command, word->key)) {
            if (!take_rest(call, words, i))
                return false;
            break;
        }
        if (!take_word(call, word))
            return false;
    }
    const struct parameter *missing = next_parameter(call);
    if (missing && !missing->optional && !(missing->repeats && call->arguments.count > 0))
        return refuse_usage(call, end, "missing", missing->name);
    return true;
}

/* A mistyped command is reported before a line that could not be scanned. */
static bool parse_words(struct call *call, argument_list *words, bool is_scanned)
{
    const struct argument *verb = &words->items[0];
    call->offset = verb->offset;
    call->verb_end = verb->end;
    call->command = command_find(verb->key ? verb->key : verb->text, call->typed, call->error);
    if (!call->command)
        return error_locate(call->error, &call->place, verb->offset);
    if (verb->key)
        return refuse_usage(call, verb->offset, "unexpected", "=");
    /* Prose may have a stray quotation mark or brace. */
    const bool is_prose = call->command->parameters[0].type == PARAMETER_TEXT;
    if (!is_prose && (!check_comment(call, words) || !is_scanned))
        return false;
    call->options = options_new(call->command->options);
    return match(call, words);
}

bool call_parse(struct call *call, int offset)
{
    argument_list words = {0};
    bool valid = arguments_scan(&words, &call->place, offset, call->error);
    if (words.count > 0)
        valid = parse_words(call, &words, valid);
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

bool call_fail(const struct call *call, int index, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(call->error, format, arguments);
    va_end(arguments);
    return call_blame(call, index);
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
    arguments_join_names(words, call);
    int last = words->count - 1;
    while (last > 0 && !(words->items[last].key && strcasecmp(words->items[last].key, option) == 0))
        last--;
    assert(last >= 0);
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

struct set *call_coalition(const struct call *call, int index, const struct names *agents)
{
    return call_read_set(call, &call->arguments.items[index], agents, "agent");
}

struct set *call_option_set(const struct call *call, const char *option, const struct names *names,
                            const char *noun)
{
    argument_list words = {0};
    struct set *set = call_read_set(call, find_option(call, option, &words), names, noun);
    arguments_free(&words);
    return set;
}

bool call_count(const struct call *call, int index, long least, long *count)
{
    const char *text = call_argument(call, index);
    double number = 1;
    if (text && (!text_to_number(text, &number) || number != floor(number) ||
                 number < (double)least || number > 1e15))
        return call_fail(call, index, "expected a whole number from %ld up, not '%s'", least, text);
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

bool call_shard(const struct call *call, long most, long *shard, long *count)
{
    const char *text = result_get_text(call->options, "shard");
    char *end = NULL;
    const long number = strtol(text, &end, 10);
    *count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || number < 1 || number > *count)
        return error_set(call->error, "a shard is I/N with I from 1 to N, not '%s'", text);
    if (*count > most)
        return error_set(call->error, "there may be at most %ld shards", most);
    *shard = number - 1;
    return true;
}

/* The cores that this process may use, which under a scheduler are fewer than the machine's. */
int call_job_count(const struct call *call)
{
    const int given = (int)result_get_number(
        result_has(call->options, "jobs") ? call->options : call->session->settings, "jobs");
    if (given)
        return given;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
