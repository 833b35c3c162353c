/* Cuts a text into lines, and a line into words. */
#include "entente/base/scanner.h"

#include <string.h>
#include <strings.h>

#include "entente/base/guard.h"

bool line_reader_next(struct line_reader *reader)
{
    if (!*reader->rest)
        return false;
    guard_check();
    const int length = (int)strcspn(reader->rest, "\r\n");
    LIST_RESERVE(reader->buffer, length + 1);
    memcpy(reader->buffer.items, reader->rest, length);
    reader->buffer.items[length] = 0;
    reader->place.text = reader->buffer.items;
    reader->place.line++;
    reader->rest += length;
    reader->rest += *reader->rest == '\r';
    reader->rest += *reader->rest == '\n';
    return true;
}

void line_reader_free(struct line_reader *reader)
{
    free(reader->buffer.items);
}

static bool among(char character, const char *characters)
{
    for (; *characters; characters++)
        if (*characters == character)
            return true;
    return false;
}

/* The bytes of the blank at `text`, or 0. Text pasted from a page has no-break spaces. */
static int blank_length(const char *text, const struct token_syntax *syntax)
{
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return 2;
    return *text == ' ' || (*text >= '\t' && *text <= '\r') || among(*text, syntax->separators);
}

static bool ends_word(const char *text, const struct token_syntax *syntax)
{
    return !*text || *text == '#' || *text == '"' || blank_length(text, syntax) ||
           among(*text, syntax->symbols);
}

static bool scan_quoted(struct token *token, const struct place *place, struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *at = place->text + token->offset + 1;
    for (; *at && *at != '"'; at++) {
        if (at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        fputc(*at, out);
    }
    token->text = text_end(&builder);
    token->quoted = true;
    token->end = (int)(at - place->text) + (*at == '"');
    if (!*at)
        return error_at(error, place, token->offset, "this quotation mark is never closed");
    return true;
}

static void scan_plain(struct token *token, const char *line, const struct token_syntax *syntax)
{
    token->symbol = among(line[token->offset], syntax->symbols);
    token->end = token->offset + 1;
    while (!token->symbol && !ends_word(line + token->end, syntax))
        token->end++;
    token->text = text_slice(line + token->offset, token->end - token->offset);
}

static void forget_tokens(token_list *tokens)
{
    while (tokens->count > 0)
        free(tokens->items[--tokens->count].text);
}

bool tokens_scan(token_list *tokens, const struct place *place, int offset,
                 const struct token_syntax *syntax, struct error *error)
{
    forget_tokens(tokens);
    const char *line = place->text;
    while (line[offset] && line[offset] != '#') {
        const int blank = blank_length(line + offset, syntax);
        if (blank) {
            offset += blank;
            continue;
        }
        LIST_PUSH(*tokens, (struct token){.offset = offset});
        struct token *token = &tokens->items[tokens->count - 1];
        if (line[offset] != '"')
            scan_plain(token, line, syntax);
        else if (!scan_quoted(token, place, error))
            return false;
        offset = token->end;
    }
    return true;
}

void tokens_free(token_list *tokens)
{
    forget_tokens(tokens);
    free(tokens->items);
    *tokens = (token_list){0};
}

bool tokens_blame(const token_list *tokens, int index, const struct place *place,
                  struct error *error)
{
    return error_locate(error, place,
                        index < tokens->count ? tokens->items[index].offset
                                              : tokens->items[tokens->count - 1].end);
}

bool token_is(const struct token *token, const char *keyword)
{
    return !token->quoted && strcasecmp(token->text, keyword) == 0;
}
