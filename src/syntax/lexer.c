/* Splits a formula into words and signs, and writes names so that they are one word. */
#include "lexer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Longer ones first. */
static const char *const SIGNS[] = {"<->", "->", "<=", ">=", "==", "!=", "&&", "||", "(", ")", ",",
                                    "+",   "-",  "*",  "/",  "<",  ">",  "=",  "!",  "&", "|"};

static const char *const KEYWORDS[] = {"not", "and", "or", "true", "false", "min", "max", "goal"};

static bool in_word(char character)
{
    return (character & 0x80) || isalnum(character) || (character && strchr("_.'@$%", character));
}

static int word_length(const char *text, bool with_hyphens)
{
    int length = 0;
    while (in_word(text[length]) ||
           (with_hyphens && text[length] == '-' && in_word(text[length + 1])))
        length++;
    return length;
}

/* A number's exponent may have a sign in it. */
static int number_length(const char *text)
{
    char *end = NULL;
    if (!isdigit((unsigned char)*text) && *text != '.')
        return 0;
    strtod(text, &end);
    return in_word(*end) ? 0 : (int)(end - text);
}

static int name_length(const char *text, const struct grammar *grammar)
{
    const int whole = word_length(text, true);
    char *word = text_slice(text, whole);
    const bool is_one =
        !grammar->arithmetic || (grammar->vocabulary && names_find(grammar->vocabulary, word) >= 0);
    free(word);
    return is_one ? whole : number_length(text) ? number_length(text) : word_length(text, false);
}

static int sign_length(const char *text)
{
    for (int i = 0; i < COUNT_OF(SIGNS); i++)
        if (text_starts_with(text, SIGNS[i]))
            return (int)strlen(SIGNS[i]);
    return 0;
}

bool formula_is_stray(const struct token *token)
{
    return token->symbol && *token->text && sign_length(token->text) == 0;
}

/* Splits a run of characters without blanks or quotation marks. */
static void split(token_list *tokens, const struct token *run, const struct grammar *grammar)
{
    for (const char *at = run->text; *at;) {
        const int offset = run->offset + (int)(at - run->text);
        int length = in_word(*at) ? name_length(at, grammar) : sign_length(at);
        if (length == 0)
            length = 1;
        LIST_PUSH(*tokens, (struct token){.text = text_slice(at, length),
                                          .offset = offset,
                                          .end = offset + length,
                                          .symbol = !in_word(*at)});
        at += length;
    }
}

bool formula_scan(token_list *tokens, const struct place *place, int offset, int end,
                  const struct grammar *grammar, struct error *error)
{
    token_list runs = {0};
    const bool valid = tokens_scan(&runs, place, offset, &(struct token_syntax){"", ""}, error);
    for (int i = 0; valid && i < runs.count && runs.items[i].offset < end; i++) {
        struct token run = runs.items[i];
        if (run.quoted) {
            run.text = text_copy(run.text);
            LIST_PUSH(*tokens, run);
        } else {
            split(tokens, &run, grammar);
        }
    }
    LIST_PUSH(
        *tokens,
        (struct token){
            .text = text_copy(""), .offset = end, .end = end, .quoted = false, .symbol = true});
    tokens_free(&runs);
    return valid;
}

void formula_write_name(FILE *out, const char *name)
{
    bool plain = *name && !name[word_length(name, false)] && !isdigit((unsigned char)*name) &&
                 *name != '.' && !(isupper((unsigned char)*name) && !name[1]);
    for (int i = 0; i < COUNT_OF(KEYWORDS); i++)
        plain &= strcasecmp(name, KEYWORDS[i]) != 0;
    (plain ? text_write_name : text_write_quoted)(out, name);
}
