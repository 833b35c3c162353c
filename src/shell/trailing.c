/* Finds where a formula ends and the options after it begin.
 *
 * `memory=0` may be an option or a comparison. In no formula does one operand follow another, so
 * after an operand it is an option, and after an operator a comparison. */
#include "trailing.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "call.h"
#include "entente/syntax/ending.h"
#include "session/source.h"
#include "session/vocabulary.h"

const struct option_spec *command_option(const struct command *command, const char *key)
{
    for (const struct option_spec *option = command->options; key && option && option->name;
         option++)
        if (strcasecmp(option->name, key) == 0)
            return option;
    return NULL;
}

/* A near miss counts too, so that it gets its suggestion. */
static bool is_key(const struct remainder *rest, const struct argument *word)
{
    if (!word->key || !(isalpha((unsigned char)rest->line[word->offset]) || *word->key == '_'))
        return false;
    if (command_option(rest->command, word->key))
        return true;
    if (rest->keys && (names_find(rest->keys, word->key) >= 0 || strstr(word->text, "..")))
        return true;
    struct near_miss miss = {.word = word->key};
    for (const struct option_spec *option = rest->command->options; option && option->name;
         option++)
        near_miss_consider(&miss, option->name);
    return miss.best != NULL;
}

/* Whether the formula's word at `index` ends with the name of a fact. */
static bool ends_in_fact(const struct remainder *rest, int index)
{
    const char *text = rest->words[index].text;
    const char *name = text + strlen(text);
    while (name > text && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
        name--;
    const struct names *facts = session_vocabulary(rest->session, NAMES_OF_FACTS);
    return names_find(facts, text) >= 0 || names_find(facts, name) >= 0;
}

/* Only a name that the game's file or the formula itself has introduced can be compared. */
static bool may_be_variable(const struct remainder *rest, const struct argument *pair)
{
    const struct object *subject = rest->session->work.current[ROLE_SUBJECT];
    const struct source *source = subject ? subject->kind->source(subject) : NULL;
    const char *earlier = strstr(rest->line + rest->words[0].offset, pair->key);
    return (source && source->text && strstr(source->text, pair->key)) ||
           (earlier && earlier < rest->line + pair->offset);
}

static bool is_whole(const struct remainder *rest, int length)
{
    return formula_ends_in_operand(rest->line, rest->words[0].offset, rest->words[length - 1].end);
}

/* Where the pairs at the end begin. The first word belongs to the argument in any case. */
static int first_of_last_pairs(const struct remainder *rest)
{
    int first = rest->count;
    while (first > 1 && rest->words[first - 1].key)
        first--;
    return first;
}

int remainder_formula_length(const struct remainder *rest)
{
    if (!rest->command->options)
        return rest->count;
    for (int i = first_of_last_pairs(rest); i < rest->count; i++) {
        if (!is_key(rest, &rest->words[i]))
            continue;
        /* A fact may be spelt like an operator. */
        if (is_whole(rest, i) ||
            (ends_in_fact(rest, i - 1) && !may_be_variable(rest, &rest->words[i])))
            return i;
    }
    return rest->count;
}

bool remainder_admits_option(const struct remainder *rest)
{
    return rest->count == 0 || is_whole(rest, rest->count) ||
           remainder_formula_length(rest) < rest->count;
}

static bool accepts(const struct option_spec *option, const char *text)
{
    struct error ignored = {0};
    json_t *values = json_object();
    const bool is_valid = option && option_parse(option, text, values, &ignored);
    json_decref(values);
    error_clear(&ignored);
    return is_valid;
}

/* The inner command comes first: a pair is the outer one's only if that has no use for it. */
static bool is_outer(const struct remainder *rest, const struct command *inner, int index)
{
    const struct argument *pair = &rest->words[index];
    if (!command_option(rest->command, pair->key) ||
        accepts(command_option(inner, pair->key), pair->text))
        return false;
    if (inner->pairs && !isalpha((unsigned char)*pair->text))
        return false;
    bool has_formula = false;
    for (int i = 0; command_parameter(inner, i); i++)
        has_formula |= inner->parameters[i].type == PARAMETER_FACTS;
    return !has_formula || is_whole(rest, index);
}

int remainder_command_length(const struct remainder *rest)
{
    struct error ignored = {0};
    const struct command *inner = command_find(rest->words[0].text, true, &ignored);
    error_clear(&ignored);
    int length = rest->count;
    while (inner && length > 1 && is_outer(rest, inner, length - 1))
        length--;
    return length;
}

static char *doubt_of(const struct remainder *rest)
{
    const int last = remainder_formula_length(rest) - 1;
    const struct argument *pair = &rest->words[last];
    if (last < 1 || !accepts(command_option(rest->command, pair->key), pair->text) ||
        !ends_in_fact(rest, last - 1))
        return NULL;
    return text_format("%s=%s is read as a comparison; as an option, put it before the formula",
                       pair->key, pair->text);
}

char *call_doubt(const struct call *call)
{
    const int index = call->arguments.count - 1;
    if (index < 0 || index >= MOST_PARAMETERS || !call->command->options ||
        call->command->parameters[index].type != PARAMETER_FACTS)
        return NULL;
    struct error ignored = {0};
    argument_list words = {0};
    arguments_scan(&words, &call->place, call->arguments.items[index].offset, &ignored);
    struct remainder rest = {.session = call->session,
                             .command = call->command,
                             .line = call->place.text,
                             .words = words.items};
    while (rest.count < words.count && words.items[rest.count].offset < call->end)
        rest.count++;
    char *doubt = doubt_of(&rest);
    arguments_free(&words);
    error_clear(&ignored);
    return doubt;
}
