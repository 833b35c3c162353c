/* The shape of a goal, which chooses its solver. */
#include "entente/solve/goal.h"

#include <string.h>

#include "entente/game/sentence.h"

struct goal_source goal_source_of(const char *text)
{
    return (struct goal_source){.place.text = text, .end = text ? (int)strlen(text) : 0};
}

struct formula *goal_read_formula(const struct game *game, struct goal_source source,
                                  struct error *error)
{
    const struct grammar grammar = {.vocabulary = game->facts, .noun = "fact", .temporal = true};
    return formula_read(&source.place, source.offset, source.end, &grammar, error);
}

static char *copy_if_any(const char *text)
{
    return text ? text_copy(text) : NULL;
}

struct goal goal_of_formula(const struct formula *formula)
{
    if (!formula)
        return (struct goal){.is_temporal = true, .is_reachability = true};
    int safe = -1;
    int target = -1;
    struct goal goal = {.text = text_copy(formula->text),
                        .warning = copy_if_any(formula->warning),
                        .is_reachability = formula_is_reachability(formula, &safe, &target)};
    for (int i = 0; i < formula->terms.count; i++)
        goal.is_temporal |= term_is_temporal(&formula->terms.items[i]);
    return goal;
}

/* Whether a formula of paths has a G or an R, once its negations are pushed inwards. */
static bool can_last(const struct sentence *sentence, int root)
{
    enum { AWAITS = 1, LASTS = 2 };
    int *kinds = memory_new(root + 1, sizeof(int));
    for (int i = 0; i <= root; i++) {
        const struct clause *clause = sentence_at(sentence, i);
        if (!clause->is_path)
            continue;
        const int inner = kinds[clause->left] | (clause->right < 0 ? 0 : kinds[clause->right]);
        const int negated = (inner & AWAITS ? LASTS : 0) | (inner & LASTS ? AWAITS : 0);
        kinds[i] = clause->form == FORM_NOT       ? negated
                   : clause->form == FORM_IFF     ? inner | negated
                   : clause->form == FORM_UNTIL   ? inner | AWAITS
                   : clause->form == FORM_RELEASE ? inner | LASTS
                                                  : inner;
    }
    const bool lasts = kinds[root] & LASTS;
    free(kinds);
    return lasts;
}

struct goal goal_of_sentence(const struct sentence *sentence, bool is_own)
{
    if (!sentence)
        return (struct goal){.is_temporal = true};
    const int path = sentence_at(sentence, sentence->root)->left;
    return (struct goal){.text = is_own ? NULL : text_copy(sentence->text),
                         .warning = is_own ? NULL : copy_if_any(sentence->warning),
                         .is_temporal = sentence_at(sentence, path)->form != FORM_ATOM,
                         .is_lasting = can_last(sentence, path)};
}

struct goal goal_copy(const struct goal *goal)
{
    struct goal copy = *goal;
    copy.text = copy_if_any(goal->text);
    copy.warning = copy_if_any(goal->warning);
    return copy;
}

void goal_clear(struct goal *goal)
{
    free(goal->text);
    free(goal->warning);
    *goal = (struct goal){0};
}

static struct term lower_atom(int condition, int_list *conditions)
{
    struct term term = {.connective = condition <= EXPRESSION_TRUE ? TERM_TRUTH : TERM_NAME,
                        .left = -1,
                        .right = -1,
                        .value = condition == EXPRESSION_TRUE};
    while (term.name < conditions->count && conditions->items[term.name] != condition)
        term.name++;
    if (term.name == conditions->count)
        LIST_PUSH(*conditions, condition);
    return term;
}

/* Adds the terms of a clause, with its own last. */
static bool lower(const struct sentence *goal, int number, struct formula *formula,
                  int_list *conditions)
{
    static const enum connective connectives[] = {
        [FORM_NOT] = TERM_NOT,        [FORM_AND] = TERM_AND,   [FORM_OR] = TERM_OR,
        [FORM_IFF] = TERM_IFF,        [FORM_NEXT] = TERM_NEXT, [FORM_UNTIL] = TERM_UNTIL,
        [FORM_RELEASE] = TERM_RELEASE};
    const struct clause *clause = sentence_at(goal, number);
    if (clause->form > FORM_RELEASE || clause->hazard != EXPRESSION_FALSE)
        return false;
    if (clause->form == FORM_ATOM) {
        LIST_PUSH(formula->terms, lower_atom(clause->expression, conditions));
        return true;
    }
    struct term term = {.connective = connectives[clause->form], .right = -1};
    if (!lower(goal, clause->left, formula, conditions))
        return false;
    term.left = formula_root(formula);
    if (clause->right >= 0) {
        if (!lower(goal, clause->right, formula, conditions))
            return false;
        term.right = formula_root(formula);
    }
    LIST_PUSH(formula->terms, term);
    return true;
}

struct formula *goal_lower(const struct sentence *goal, int_list *conditions)
{
    struct formula *formula = memory_new(1, sizeof(*formula));
    formula->text = text_copy(goal->text);
    if (lower(goal, sentence_at(goal, goal->root)->left, formula, conditions))
        return formula;
    formula_free(formula);
    return NULL;
}
