/* Splits a line into arguments: words, coalitions in braces, and `key=value` pairs. */
#include "arguments.h"

#include <string.h>

#include "call.h"
#include "entente/base/spelling.h"
#include "session/vocabulary.h"

struct splitter {
    const struct place *place;
    token_list tokens;
    int at;
};

static bool next_is(const struct splitter *splitter, const char *symbol)
{
    return splitter->at < splitter->tokens.count &&
           token_is(&splitter->tokens.items[splitter->at], symbol);
}

static bool take_coalition(struct splitter *splitter, struct argument *argument,
                           struct error *error)
{
    while (splitter->at < splitter->tokens.count && !next_is(splitter, "}"))
        splitter->at++;
    const bool closed = splitter->at < splitter->tokens.count;
    const int end = splitter->tokens.items[closed ? splitter->at++ : splitter->at - 1].end;
    argument->text =
        text_slice(splitter->place->text + argument->value_offset, end - argument->value_offset);
    if (!closed)
        return error_at(error, splitter->place, argument->value_offset,
                        "this brace is never closed");
    return true;
}

/* Tokens that touch are one word. Before a key has been seen, `=` ends the word. */
static void take_word(struct splitter *splitter, struct argument *argument)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const struct token *token = NULL;
    do {
        token = &splitter->tokens.items[splitter->at++];
        argument->quoted |= token->quoted;
        fputs(token->text, out);
    } while (splitter->at < splitter->tokens.count && token[1].offset == token->end &&
             (argument->key || !next_is(splitter, "=")));
    argument->text = text_end(&builder);
}

static bool take_value(struct splitter *splitter, struct argument *argument, struct error *error)
{
    if (splitter->at == splitter->tokens.count) {
        argument->value_offset = splitter->tokens.items[splitter->at - 1].end;
        argument->text = text_copy("");
        return true;
    }
    argument->value_offset = splitter->tokens.items[splitter->at].offset;
    argument->quoted = false;
    if (next_is(splitter, "{"))
        return take_coalition(splitter, argument, error);
    take_word(splitter, argument);
    return true;
}

static bool take_argument(struct splitter *splitter, struct argument *argument, struct error *error)
{
    argument->offset = splitter->tokens.items[splitter->at].offset;
    if (!take_value(splitter, argument, error))
        return false;
    if (!next_is(splitter, "="))
        return true;
    splitter->at++;
    argument->key = argument->text;
    return take_value(splitter, argument, error);
}

/* The words are listed even after an error, since completion and prose need them. */
bool arguments_scan(argument_list *arguments, const struct place *place, int offset,
                    struct error *error)
{
    static const struct token_syntax syntax = {.separators = "", .symbols = "{}="};
    struct splitter splitter = {.place = place};
    bool valid = tokens_scan(&splitter.tokens, place, offset, &syntax, error);
    while (splitter.at < splitter.tokens.count) {
        struct argument argument = {0};
        valid &= take_argument(&splitter, &argument, error);
        argument.end = splitter.tokens.items[splitter.at - 1].end;
        LIST_PUSH(*arguments, argument);
    }
    tokens_free(&splitter.tokens);
    return valid;
}

void arguments_free(argument_list *arguments)
{
    for (int i = 0; i < arguments->count; i++) {
        free(arguments->items[i].key);
        free(arguments->items[i].text);
    }
    free(arguments->items);
    *arguments = (argument_list){0};
}

static bool is_bare(const struct argument *word)
{
    return !word->quoted && word->text[0] != '{';
}

static bool takes_name(const struct parameter *parameter)
{
    return parameter->type == PARAMETER_COALITION || parameter->type == PARAMETER_MOVE ||
           parameter->type == PARAMETER_PLAYER;
}

/* How many of the words after this one belong to the name that it begins. If no parameter is left
 * for them, all do. Otherwise they must spell a known name, which the first word alone is not. */
static int count_followers(const struct call *call, const struct argument *word, int remaining,
                           enum name_kind kind, bool parameters_left)
{
    int count = 0;
    while (count < remaining && word[count + 1].offset < call->end && !word[count + 1].key &&
           is_bare(&word[count + 1]))
        count++;
    if (!parameters_left)
        return count;
    const struct names *names = session_vocabulary(call->session, kind);
    if (names_find(names, word->text) >= 0)
        return 0;
    for (; count > 0; count--) {
        char *phrase =
            text_slice(call->place.text + word->value_offset, word[count].end - word->value_offset);
        const bool is_known = names_find(names, phrase) >= 0;
        free(phrase);
        if (is_known)
            break;
    }
    return count;
}

/* Makes one word of the word at `index` and so many after it. */
static void absorb(argument_list *words, int index, int count, const char *line)
{
    struct argument *word = &words->items[index];
    for (int i = 0; i <= count; i++)
        free(word[i].text);
    word->end = word[count].end;
    word->text = text_slice(line + word->value_offset, word->end - word->value_offset);
    words->count -= count;
    memmove(word + 1, word + 1 + count, (words->count - index - 1) * sizeof(*word));
}

void arguments_join_names(argument_list *words, const struct call *call)
{
    int given = 0;
    for (int i = 1; i < words->count && words->items[i].offset < call->end; i++) {
        const struct argument *word = &words->items[i];
        const struct parameter *next = command_parameter(call->command, given);
        if (next && (next->repeats || next->type >= PARAMETER_TEXT))
            return;
        enum name_kind kind = NAMES_OF_NOTHING;
        if (word->key)
            kind = option_name_kind(word->key);
        else if (next && takes_name(next))
            kind = next->type == PARAMETER_MOVE ? NAMES_OF_ACTIONS : NAMES_OF_AGENTS;
        given += !word->key;
        if (!kind || !is_bare(word))
            continue;
        const bool parameters_left = command_parameter(call->command, given) != NULL;
        const int count = count_followers(call, word, words->count - i - 1, kind, parameters_left);
        if (count > 0)
            absorb(words, i, count, call->place.text);
    }
}

text_list arguments_split(const char *text, const struct names *names)
{
    static const struct token_syntax syntax = {.separators = ",;{}", .symbols = ""};
    text_list words = {0};
    token_list tokens = {0};
    struct error ignored = {0};
    if ((names && names_find(names, text) >= 0) ||
        !tokens_scan(&tokens, &(struct place){.text = text}, 0, &syntax, &ignored)) {
        LIST_PUSH(words, text_copy(text));
    } else {
        if (names)
            spelling_join(&tokens, text, names);
        for (int i = 0; i < tokens.count; i++)
            LIST_PUSH(words, text_copy(tokens.items[i].text));
    }
    tokens_free(&tokens);
    error_clear(&ignored);
    return words;
}
