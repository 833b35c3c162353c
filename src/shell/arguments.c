/* Splits a line into arguments: words, coalitions in braces, and `key=value` pairs. */
#include "command.h"
#include "entente/scanner.h"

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
    return closed ||
           error_at(error, splitter->place, argument->value_offset, "this brace is never closed");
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

text_list arguments_split(const char *text, const struct names *names)
{
    static const struct token_syntax syntax = {.separators = ",;{}", .symbols = ""};
    text_list words = {0};
    token_list tokens = {0};
    struct error ignored = {0};
    if ((names && names_find(names, text) >= 0) ||
        !tokens_scan(&tokens, &(struct place){.text = text}, 0, &syntax, &ignored))
        LIST_PUSH(words, text_copy(text));
    else
        for (int i = 0; i < tokens.count; i++)
            LIST_PUSH(words, text_copy(tokens.items[i].text));
    tokens_free(&tokens);
    error_clear(&ignored);
    return words;
}
