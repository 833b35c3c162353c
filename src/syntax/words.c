/* The words of ISPL, of the rule language and of sentences, and a cursor over them. */
#include "entente/syntax/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "entente/syntax/formula.h"

/* Longer ones first. Any other character is a sign by itself. */
static const char *const SIGNS[] = {
    "<->", "->", "<=", ">=", "<>", "==", "!=", "&&", "||", "..", ":="};

static bool in_name(char character)
{
    return (character & 0x80) || isalnum(character) || character == '_';
}

static struct word cut_word(const char *text, int offset, int end)
{
    struct word word = {.kind = WORD_NUMBER, .offset = offset, .end = offset};
    for (; word.end < end && in_name(text[word.end]); word.end++)
        word.kind = isdigit((unsigned char)text[word.end]) ? word.kind : WORD_NAME;
    if (word.end > offset)
        return word;
    word.kind = text[offset] == '"' ? WORD_QUOTED : WORD_SIGN;
    word.end++;
    for (int i = 0; word.end == offset + 1 && i < COUNT_OF(SIGNS); i++)
        word.end =
            text_starts_with(text + offset, SIGNS[i]) ? offset + (int)strlen(SIGNS[i]) : word.end;
    while (word.kind == WORD_QUOTED && word.end < end && !strchr("\"\r\n", text[word.end]))
        word.end += text[word.end] == '\\' && word.end + 1 < end ? 2 : 1;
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
        return error_set(words->error, "this quotation mark is never closed") ||
               words_blame(words, word);
    LIST_PUSH(words->all, *word);
    return true;
}

bool words_scan(struct words *words, int offset, int end, const char *comment)
{
    const char *text = words->origin.text;
    struct word last = {.end = offset};
    for (int at = offset, line = 0; at < end;) {
        if (text_starts_with(text + at, comment)) {
            at += (int)strcspn(text + at, "\r\n");
        } else if (isspace((unsigned char)text[at])) {
            line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
            at++;
        } else {
            last = cut_word(text, at, end);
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

bool word_is(const struct word *word, const char *keyword)
{
    return word->kind != WORD_QUOTED && (word->text[0] | 0x20) == (keyword[0] | 0x20) &&
           strcasecmp(word->text, keyword) == 0;
}

bool word_is_exactly(const struct word *word, const char *keyword)
{
    return word->kind != WORD_QUOTED && text_equal(word->text, keyword);
}

bool word_is_name(const struct word *word)
{
    return word->kind == WORD_NAME || word->kind == WORD_QUOTED;
}

bool words_accept(struct words *words, const char *keyword)
{
    const bool found = word_is(words->next, keyword);
    words->next += found;
    return found;
}

bool words_expect(struct words *words, const char *keyword)
{
    if (words_accept(words, keyword))
        return true;
    char *what = text_format("'%s'", keyword);
    words_expected(words, what);
    free(what);
    return false;
}

bool words_expected(const struct words *words, const char *what)
{
    if (words->next->kind == WORD_END)
        error_set(words->error, "expected %s before the end", what);
    else
        error_set(words->error, "expected %s, not '%s'", what, words->next->text);
    return words_blame(words, words->next);
}

bool words_blame(const struct words *words, const struct word *word)
{
    const char *text = words->origin.text;
    int begin = word->offset;
    while (begin > 0 && !strchr("\r\n", text[begin - 1]))
        begin--;
    char *line = text_slice(text + begin, strcspn(text + begin, "\r\n"));
    error_locate(words->error,
                 &(struct place){words->origin.file, words->origin.line + word->line, line},
                 word->offset - begin);
    free(line);
    return false;
}

bool words_refuse(struct words *words, const struct word *word)
{
    words->is_refusal = true;
    return words_blame(words, word);
}

/* Whether words with blanks between them make sense one by one, as `a b` or `p and q` may. */
static bool reads_apart(const struct word *first, const struct word *last,
                        const struct names *names)
{
    bool has_blank = false;
    for (const struct word *word = first; word <= last; word++) {
        const bool is_operator =
            word > first && (word_is_reserved(word) || word->kind == WORD_SIGN ||
                             word_is_exactly(word, "U") || word_is_exactly(word, "R"));
        if (!is_operator && names_find(names, word->text) < 0)
            return false;
        has_blank |= word > first && word->offset > word[-1].end;
    }
    return has_blank;
}

int words_take(struct words *words, const struct names *names)
{
    const struct word *first = words->next;
    if (first->kind == WORD_END)
        return -1;
    if (first->kind == WORD_QUOTED) {
        const int found = names_find(names, first->text);
        words->next += found >= 0;
        return found;
    }
    for (int most = names->longest;;) {
        const int found = names_find_prefix(names, words->origin.text + first->offset, most);
        if (found < 0)
            return -1;
        const int length = (int)strlen(names_at(names, found));
        const struct word *last = first;
        while (last->kind != WORD_END && last->end < first->offset + length)
            last++;
        if (last->kind != WORD_END && last->end == first->offset + length &&
            !reads_apart(first, last, names)) {
            words->next = last + 1;
            return found;
        }
        most = length - 1;
    }
}

int words_require(struct words *words, const struct names *names, const char *noun)
{
    const int found = words_take(words, names);
    if (found >= 0)
        return found;
    if (words->next->kind == WORD_END || words->next->kind == WORD_SIGN) {
        char *what = text_format("%s %s", strchr("aeiou", *noun) ? "an" : "a", noun);
        words_expected(words, what);
        free(what);
    } else {
        names_require(names, words->next->text, noun, words->error);
        words_blame(words, words->next);
    }
    return -1;
}

bool words_descend(struct words *words)
{
    return words->depth++ <= FORMULA_MAX_DEPTH ||
           error_set(words->error, "a formula may nest at most %d deep", FORMULA_MAX_DEPTH) ||
           words_refuse(words, words->next);
}

bool word_is_reserved(const struct word *word)
{
    static const char *const reserved[] = {"not",      "and",    "or",   "if",    "then", "else",
                                           "exists",   "forall", "true", "false", "when", "do",
                                           "ensuring", "pick",   "self", "_"};
    for (int i = 0; i < COUNT_OF(reserved); i++)
        if (word_is(word, reserved[i]))
            return true;
    return false;
}

void words_write_name(FILE *out, const char *name)
{
    const int length = (int)strlen(name);
    struct word word = length ? cut_word(name, 0, length) : (struct word){.kind = WORD_END};
    word.text = name;
    if (word.kind == WORD_NAME && word.end == length && !word_is_reserved(&word))
        fputs(name, out);
    else
        text_write_quoted(out, name);
}
