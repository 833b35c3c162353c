/* The lexer of every dialect. It takes the longest word at each place, and interns its text. */
#include <ctype.h>
#include <string.h>

#include "entente/syntax/words.h"

const struct lexis PLAIN_LEXIS = {.comment = "#"};

/* Longer ones first. Any other character is a sign by itself. */
static const char *const SIGNS[] = {
    "<->", "->", "<=", ">=", "<>", "==", "!=", "&&", "||", "..", ":="};

/* Text that is pasted from a page has no-break spaces. */
static int blank_length(const char *text)
{
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return 2;
    return isspace((unsigned char)*text) != 0;
}

static bool in_name(const char *text, const struct lexis *lexis)
{
    if (*text & 0x80)
        return blank_length(text) == 0;
    return isalnum((unsigned char)*text) || *text == '_' ||
           (*text && lexis->letters && strchr(lexis->letters, *text));
}

static int run_length(const char *text, const struct lexis *lexis, bool with_hyphens)
{
    int length = 0;
    while (in_name(text + length, lexis) ||
           (with_hyphens && text[length] == '-' && in_name(text + length + 1, lexis)))
        length++;
    return length;
}

static int name_length(const char *text, const struct lexis *lexis)
{
    const int length = run_length(text, lexis, lexis->has_hyphens);
    if (lexis->hyphenated && text[length] == '-') {
        const int whole = run_length(text, lexis, true);
        const int known = names_find_prefix(lexis->hyphenated, text, whole);
        if (known >= 0 && (int)strlen(names_at(lexis->hyphenated, known)) == whole)
            return whole;
    }
    if (!lexis->has_decimals || (!isdigit((unsigned char)*text) && *text != '.'))
        return length;

    /* A number's exponent may have a sign in it. */
    char *end = NULL;
    strtod(text, &end);
    if (end > text && text_starts_with(end - 1, ".."))
        end--;
    return in_name(end, lexis) ? length : (int)(end - text);
}

static int sign_length(const char *text, const struct lexis *lexis)
{
    for (const char *const *sign = lexis->signs; sign && *sign; sign++)
        if (text_starts_with(text, *sign))
            return (int)strlen(*sign);
    for (int i = 0; i < COUNT_OF(SIGNS); i++)
        if (*text == *SIGNS[i] && text_starts_with(text, SIGNS[i]))
            return (int)strlen(SIGNS[i]);
    return 1;
}

/* A word in quotes ends, so far, before its closing mark. */
static struct word cut_word(const char *text, int offset, int end, const struct lexis *lexis)
{
    struct word word = {.kind = WORD_QUOTED, .offset = offset, .end = offset + 1};
    if (text[offset] == '"') {
        while (word.end < end && !strchr("\"\r\n", text[word.end]))
            word.end += text[word.end] == '\\' && word.end + 1 < end ? 2 : 1;
        return word;
    }
    const bool is_sign = !in_name(text + offset, lexis);
    const int length =
        is_sign ? sign_length(text + offset, lexis) : name_length(text + offset, lexis);
    word.end = offset + length < end ? offset + length : end;
    word.kind = is_sign ? WORD_SIGN : WORD_NUMBER;
    for (int i = offset; word.kind == WORD_NUMBER && i < word.end; i++)
        if (!isdigit((unsigned char)text[i]))
            word.kind = WORD_NAME;
    return word;
}

static bool add_word(struct words *words, struct word *word)
{
    const char *text = words->origin.text;
    char *own = text_slice(text + word->offset, word->end - word->offset);
    if (word->kind == WORD_QUOTED) {
        int length = 0;
        for (int i = 1; own[i]; i++) {
            i += own[i] == '\\' && own[i + 1] && strchr("\"\\", own[i + 1]);
            own[length++] = own[i];
        }
        own[length] = 0;
    }
    const int number = names_intern(&words->texts, own);
    word->text = names_at(&words->texts, number);
    free(own);
    if (word->kind == WORD_QUOTED && text[word->end++] != '"')
        return words_fail(words, word, "this quotation mark is never closed");
    LIST_PUSH(words->all, *word);
    return true;
}

bool words_scan(struct words *words, int offset, int end, const struct lexis *lexis)
{
    const char *text = words->origin.text;
    struct word last = {.end = offset};
    for (int at = offset, line = 0; at < end;) {
        if (text[at] == *lexis->comment && text_starts_with(text + at, lexis->comment)) {
            at += (int)strcspn(text + at, "\r\n");
        } else if (blank_length(text + at) > 0) {
            line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
            at += blank_length(text + at);
        } else {
            last = cut_word(text, at, end, lexis);
            last.line = line;
            if (!add_word(words, &last))
                return false;
            at = last.end;
        }
    }
    /* Several, so that looking ahead is always safe. */
    for (int i = 0; i < 4; i++)
        LIST_PUSH(words->all, (struct word){.kind = WORD_END,
                                            .text = "",
                                            .offset = last.end,
                                            .end = last.end,
                                            .line = last.line});
    words->next = words->all.items;
    return true;
}

void words_free(struct words *words)
{
    names_free(&words->texts);
    free(words->all.items);
}

bool words_is_one(const char *text, const struct lexis *lexis)
{
    return *text && !text[run_length(text, lexis, false)];
}
