/* Tells whether a formula ends with an operand, by reading backwards from its last word. The
 * prefixes that end as operands do are the hard cases: `(a, x)`, `[[a]]` and `F<=10`. */
#include "entente/syntax/ending.h"

#include <string.h>

#include "lookahead.h"

/* The word so many places back, or one that is nothing. */
static const struct word *before(const struct word *first, const struct word *word, int places)
{
    static const struct word nothing = {.kind = WORD_END, .text = ""};
    return word - first >= places ? word - places : &nothing;
}

static bool is_temporal(const struct word *word)
{
    return word->kind == WORD_NAME &&
           (ahead_spells_operators(word) || (!word->text[1] && strchr("URW", *word->text)));
}

/* A value, or the end of a longer name, may be spelt like an operator: `s = A`, `logged-in`. */
static bool stands_as_value(const struct word *first, const struct word *word)
{
    const struct word *sign = before(first, word, 1);
    if (word_is(sign, "."))
        return sign->end == word->offset && !ahead_is_quantifier(before(first, word, 3)) &&
               !word_is(before(first, word, 3), ",");
    return ahead_is_equality(sign) || word_is(sign, "-") || word_is(sign, "/") ||
           word_is(sign, "does");
}

static bool is_atom(const struct word *first, const struct word *word)
{
    static const char *const joiners[] = {"and", "or", "mod", "in", "does", "if", "then", "else"};
    if (word->kind != WORD_NAME)
        return word->kind == WORD_NUMBER || word->kind == WORD_QUOTED;
    if (word_is(word, "not"))
        return false;
    if (stands_as_value(first, word))
        return true;
    for (int i = 0; i < COUNT_OF(joiners); i++)
        if (word_is(word, joiners[i]))
            return false;
    return !is_temporal(word) && !ahead_is_quantifier(word);
}

static int nesting_of(const struct word *word)
{
    if (word->kind != WORD_SIGN || word->text[1])
        return 0;
    return (strchr("([{", *word->text) != NULL) - (strchr(")]}", *word->text) != NULL);
}

/* The first word of the operand that ends with this one, or NULL if none does. */
static const struct word *operand_start(const struct word *first, const struct word *last)
{
    if (nesting_of(last) >= 0)
        return is_atom(first, last) ? last : NULL;
    const struct word *opening = last;
    bool has_comma = false;
    for (int depth = -1; depth < 0; depth += nesting_of(opening)) {
        if (opening == first)
            return NULL;
        opening--;
        has_comma |= depth == -1 && word_is(opening, ",");
    }
    if (word_is(opening, "[") && word_is(opening + 1, "["))
        return NULL;
    const struct word *head = before(first, opening, 1);
    const bool is_call = word_is_name(head) && is_atom(first, head);
    const bool is_binding = word_is(opening, "(") && has_comma && !ahead_is_equality(head) &&
                            !word_is(head, "in") &&
                            (!is_call || word_is(before(first, opening, 2), "<="));
    if (is_binding)
        return NULL;
    return is_call && head->end == opening->offset ? head : opening;
}

/* Whether the operand at `start` is a bound on steps. */
static bool is_bound(const struct word *first, const struct word *start)
{
    const struct word *sign = before(first, start, 1);
    return (word_is(sign, "<=") || word_is(sign, "<")) && is_temporal(before(first, start, 2));
}

bool formula_ends_in_operand(const char *line, int offset, int end)
{
    struct error ignored = {0};
    struct words words = {.origin = {.text = line}, .error = &ignored};
    bool ends = false;
    if (words_scan(&words, offset, end, &(struct lexis){.comment = "#", .letters = "'@$"})) {
        const struct word *first = words.all.items;
        const struct word *past = first;
        while (past->kind != WORD_END)
            past++;
        const struct word *start = past > first ? operand_start(first, past - 1) : NULL;
        ends = start && !is_bound(first, start);
    }
    words_free(&words);
    error_clear(&ignored);
    return ends;
}
