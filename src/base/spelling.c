/* Longest-match recognition of known names in a line that has been split into tokens.
 *
 * Only runs that would otherwise be an error are joined. So a line that is valid without this step
 * keeps its meaning, and how a run is read never depends on the rest of the line. */
#include "entente/base/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <string.h>

/* The last of the unquoted tokens that spell the longest name from `first` on, or NULL. */
static const struct token *longest_run(const struct token *first, const struct token *final,
                                       const char *line, const struct names *names, int *name)
{
    for (int most = final->end - first->offset;;) {
        *name = names_find_prefix(names, line + first->offset, most);
        if (*name < 0)
            return NULL;
        const int length = (int)strlen(names_at(names, *name));
        const struct token *last = first;
        while (!last->quoted && last->end < first->offset + length)
            last++;
        assert(last <= final);
        if (!last->quoted && last->end == first->offset + length)
            return last;
        most = length - 1;
    }
}

static bool reads_apart(const struct token *first, const struct token *last,
                        const struct names *names)
{
    for (; first <= last; first++)
        if (names_find(names, first->text) < 0)
            return false;
    return true;
}

const char *spelling_join(token_list *tokens, const char *line, const struct names *names)
{
    const char *passed_over = NULL;
    int kept = 0;
    for (int i = 0; i < tokens->count; i++) {
        struct token token = tokens->items[i];
        const struct token *first = &tokens->items[i];
        int name = -1;
        const struct token *last =
            longest_run(first, &tokens->items[tokens->count - 1], line, names, &name);
        if (last && !reads_apart(first, last, names)) {
            token = (struct token){.text = text_copy(names_at(names, name)),
                                   .offset = first->offset,
                                   .end = last->end,
                                   .quoted = true};
            i += (int)(last - first);
            for (; first <= last; first++)
                free(first->text);
        } else if (last && last != first && !passed_over) {
            passed_over = names_at(names, name);
        }
        tokens->items[kept++] = token;
    }
    tokens->count = kept;
    return passed_over;
}

const char *spelling_beyond(const struct names *names, const char *line, int offset, int end)
{
    const int found = names_find_prefix(names, line + offset, INT_MAX);
    if (found < 0)
        return NULL;
    const char *name = names_at(names, found);
    const int name_end = offset + (int)strlen(name);
    return name_end > end && !isalnum((unsigned char)line[name_end]) ? name : NULL;
}

bool spelling_ask_for_quotes(const char *name, const struct place *place, int offset,
                             struct error *error)
{
    struct text_builder builder;
    text_write_quoted(text_begin(&builder), name);
    char *quoted = text_end(&builder);
    error_at(error, place, offset, "this name needs quotes here: %s", quoted);
    free(quoted);
    return false;
}

/* Where the brackets close that open in a token or just after it; or else the token's end. */
static int end_of_brackets(const char *line, const struct token *token)
{
    int depth = 0;
    for (int at = token->offset; line[at]; at++) {
        depth += (line[at] == '(') - (line[at] == ')');
        if (depth <= 0 && at + 1 >= token->end && line[at + 1] != '(')
            return at + 1;
    }
    return token->end;
}

int spelling_require(const struct names *names, const struct token *token,
                     const struct place *place, const char *noun, struct error *error)
{
    const int found = names_find(names, token->text);
    if (found >= 0)
        return found;
    const char *meant = spelling_beyond(names, place->text, token->offset, token->end);
    if (meant) {
        spelling_ask_for_quotes(meant, place, token->offset, error);
        return -1;
    }
    char *whole = token->quoted ? text_copy(token->text)
                                : text_slice(place->text + token->offset,
                                             end_of_brackets(place->text, token) - token->offset);
    names_require(names, names_find(names, whole) < 0 ? whole : token->text, noun, error);
    error_locate(error, place, token->offset);
    free(whole);
    return -1;
}

char *spelling_warning(const char *name, const char *reading, const char *noun)
{
    return text_format("'%s' is read as %s; the %s of that name needs quotes", name, reading, noun);
}
