/* A cursor over scanned words: keywords, names that span several words, and errors. */
#include "entente/syntax/words.h"

#include <string.h>
#include <strings.h>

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

bool words_fail(const struct words *words, const struct word *word, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(words->error, format, arguments);
    va_end(arguments);
    return words_blame(words, word);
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

const struct word *words_spell(const struct words *words, const struct word *first,
                               const struct names *names, int most, int *name)
{
    while (first->kind != WORD_END && first->kind != WORD_QUOTED) {
        *name = names_find_prefix(names, words->origin.text + first->offset, most);
        if (*name < 0)
            break;
        const int length = (int)strlen(names_at(names, *name));
        const struct word *last = first;
        while (last->kind != WORD_END && last->end < first->offset + length)
            last++;
        if (last->kind != WORD_END && last->end == first->offset + length)
            return last;
        most = length - 1;
    }
    return NULL;
}

int words_take(struct words *words, const struct names *names)
{
    const struct word *first = words->next;
    int name = -1;
    if (first->kind == WORD_QUOTED) {
        name = names_find(names, first->text);
        words->next += name >= 0;
        return name;
    }
    const struct word *last = words_spell(words, first, names, names->longest, &name);
    while (last && reads_apart(first, last, names))
        last = words_spell(words, first, names, last->end - first->offset - 1, &name);
    if (!last)
        return -1;
    words->next = last + 1;
    return name;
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
    if (words->depth++ <= FORMULA_MAX_DEPTH)
        return true;
    error_set(words->error, "a formula may nest at most %d deep", FORMULA_MAX_DEPTH);
    return words_refuse(words, words->next);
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

void words_write(FILE *out, const struct words *words, const struct word *first,
                 const struct word *end)
{
    for (const struct word *word = first; word < end; word++)
        fprintf(out, "%s%.*s", word > first && word->offset > word[-1].end ? " " : "",
                word->end - word->offset, words->origin.text + word->offset);
}

void words_write_name(FILE *out, const char *name)
{
    const bool is_number = !name[strspn(name, "0123456789")];
    if (words_is_one(name, &PLAIN_LEXIS) && !is_number &&
        !word_is_reserved(&(struct word){.kind = WORD_NAME, .text = name}))
        fputs(name, out);
    else
        text_write_quoted(out, name);
}
