/* The lookahead of the parser of sentences: what the words from some place on can only be. It goes
 * by their spelling alone, and knows no names of the model. */
#include "lookahead.h"

#include <string.h>

bool ahead_is_equality(const struct word *word)
{
    return word_is(word, "=") || word_is(word, "==") || word_is(word, "!=") || word_is(word, "<>");
}

bool ahead_continues_comparison(const struct word *word)
{
    return (word->kind == WORD_SIGN && strchr("=<>!+-*/%", *word->text) && !word_is(word, "->") &&
            !word_is(word, "<->")) ||
           word_is(word, "mod") || word_is(word, "in");
}

const struct word *ahead_past_closing(const struct word *word)
{
    for (int open = 0; word->kind != WORD_END; word++) {
        open += word_is(word, "(") - word_is(word, ")");
        if (open == 0)
            return word + 1;
    }
    return word;
}

bool ahead_spells_operators(const struct word *word)
{
    return word->kind == WORD_NAME && strspn(word->text, "AEXFG") == strlen(word->text) &&
           strlen(word->text) <= 4 && !word_is(word + 1, ".");
}

static bool is_until(const struct word *word)
{
    return word_is_exactly(word, "U") || word_is_exactly(word, "R");
}

/* Whether a word can only begin an operand. A minus may as well go on with a sum. */
static bool begins_operand(const struct word *word)
{
    static const char *const joiners[] = {"and", "or", "mod", "in", "does", "then", "else"};
    if (word->kind == WORD_SIGN)
        return !word->text[1] && strchr("(!<[", *word->text);
    for (int i = 0; i < COUNT_OF(joiners); i++)
        if (word_is(word, joiners[i]))
            return false;
    return word->kind != WORD_END && !is_until(word);
}

/* A variable F may be compared with a number or a call, but no operand follows a comparison. */
static bool bounds_steps(const struct word *word)
{
    if (!word_is(word, "<="))
        return false;
    if (word[1].kind == WORD_NUMBER)
        return begins_operand(word + 2);
    return word_is_name(word + 1) && !word_is_reserved(word + 1) && !word_is(word + 2, "(") &&
           begins_operand(word + 2);
}

bool ahead_is_temporal(const struct word *word)
{
    const struct word *after = word + 1;
    if (!ahead_spells_operators(word) || after->kind == WORD_END)
        return false;
    if (after->kind == WORD_SIGN)
        return (!after->text[1] && strchr("(!<[-", *after->text)) || bounds_steps(after);
    return !word_is(after, "and") && !word_is(after, "or") && !is_until(after);
}

int ahead_modality(const struct word *word)
{
    static const char *const names[] = {[MODALITY_K] = "K",
                                        [MODALITY_GK] = "GK",
                                        [MODALITY_DK] = "DK",
                                        [MODALITY_GCK] = "GCK",
                                        [MODALITY_O] = "O"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (word_is_exactly(word, names[i]) && word_is(word + 1, "("))
            return i;
    return -1;
}

bool ahead_is_quantifier(const struct word *word)
{
    return word_is(word, "exists") || word_is(word, "forall");
}

bool ahead_introduces_strategies(const struct word *word)
{
    if (!ahead_is_quantifier(word))
        return false;
    while (word_is_name(word + 1) && word_is(word + 2, ","))
        word += 2;
    return word_is_name(word + 1) && word_is(word + 2, ".");
}

bool ahead_speaks_of_one_state(const struct word *word)
{
    for (int open = 0; word->kind != WORD_END && open >= 0; word++) {
        if (ahead_modality(word) >= 0 || ahead_is_temporal(word) || is_until(word) ||
            word_is(word, "[") || ahead_introduces_strategies(word) ||
            (word_is(word, "<") && (word_is(word + 1, "<") || word_is(word + 1, "<>"))))
            return false;
        open += word_is(word, "(") - word_is(word, ")");
    }
    return true;
}

/* The operand of a prefix ends at the first connective outside its parentheses. */
static bool ends_operand(const struct word *word)
{
    return word_is(word, "and") || word_is(word, "or") || word_is(word, "->") || is_until(word);
}

static bool binds(const struct word *word, const char *strategy)
{
    return word_is(word, "(") && ahead_modality(word - 1) < 0 && word_is_name(word + 1) &&
           word_is(word + 2, ",") && text_equal(word[3].text, strategy) && word_is(word + 4, ")");
}

bool ahead_is_slk_quantifier(const struct word *word)
{
    const char *opening = word_is(word, "[") ? "[" : "<";
    const char *closing = word_is(word, "[") ? "]" : ">";
    if (!word_is(word, opening) || !word_is(word + 1, opening) || !word_is_name(word + 2) ||
        !word_is(word + 3, closing) || !word_is(word + 4, closing))
        return false;
    const char *strategy = word[2].text;
    int open = 0;
    for (word += 5; word->kind != WORD_END && !word_is(word, ";") && open >= 0; word++) {
        if (binds(word, strategy))
            return true;
        if (open == 0 && ends_operand(word))
            return false;
        open += word_is(word, "(") - word_is(word, ")");
    }
    return false;
}

bool sentence_is_slk(const struct word *word)
{
    bool is_slk = false;
    for (; word->kind != WORD_END && !word_is(word, ";"); word++) {
        /* Beside our own quantifiers, a group may share its name with a strategy. */
        if (ahead_introduces_strategies(word))
            return false;
        is_slk = is_slk || ahead_is_slk_quantifier(word);
    }
    return is_slk;
}

const char MISPLACED_PROBABILITY[] =
    "a probability can only be the whole formula, as in `holds <<a>> P>=0.9 F p`";

const struct word *probability_end(const struct word *word)
{
    const bool compares = word[1].kind == WORD_SIGN && strchr("<>", *word[1].text);
    if (!text_equal(word->text, "Pmax") && !text_equal(word->text, "Pmin") &&
        !(text_equal(word->text, "P") && (compares || word_is(word + 2, "?"))))
        return NULL;
    word++;
    while (word->kind == WORD_NUMBER || (word->kind == WORD_SIGN && strchr("<>=?./", *word->text)))
        word++;
    return word;
}
