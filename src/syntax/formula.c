/* Lowers a syntax tree to a formula's terms, in postorder, and checks that no number stands where a
 * truth value must. Each function returns the term that it made, or -1. */
#include <assert.h>
#include <string.h>

#include "dialects/formulas.h"
#include "entente/base/spelling.h"

static const enum connective CONNECTIVE_OF[] = {
    [NODE_FACT] = TERM_NAME,
    [NODE_GOAL] = TERM_GOAL,
    [NODE_TRUTH] = TERM_TRUTH,
    [NODE_DECIMAL] = TERM_NUMBER,
    [NODE_NOT] = TERM_NOT,
    [NODE_AND] = TERM_AND,
    [NODE_OR] = TERM_OR,
    [NODE_IMPLIES] = TERM_IMPLIES,
    [NODE_IFF] = TERM_IFF,
    [NODE_LESS] = TERM_LESS,
    [NODE_AT_MOST] = TERM_AT_MOST,
    [NODE_EQUAL] = TERM_EQUAL,
    [NODE_UNEQUAL] = TERM_UNEQUAL,
    [NODE_AT_LEAST] = TERM_AT_LEAST,
    [NODE_GREATER] = TERM_GREATER,
    [NODE_NEGATE] = TERM_NEGATE,
    [NODE_ADD] = TERM_ADD,
    [NODE_SUBTRACT] = TERM_SUBTRACT,
    [NODE_MULTIPLY] = TERM_MULTIPLY,
    [NODE_DIVIDE] = TERM_DIVIDE,
    [NODE_UNTIL] = TERM_UNTIL,
    [NODE_RELEASE] = TERM_RELEASE,
};

struct lowering {
    struct formula *formula;
    const struct words *words;
    int origin; /* of the formula's text, in the line */
};

static int lower(const struct lowering *self, const struct node *node);

static enum connective connective_of(const struct node *node)
{
    if (node->kind == NODE_REDUCE)
        return node->value == FOLD_MIN ? TERM_MIN : TERM_MAX;
    if (node->kind == NODE_TEMPORAL)
        return *node->name == 'X' ? TERM_NEXT : *node->name == 'F' ? TERM_EVENTUALLY : TERM_ALWAYS;
    assert((int)node->kind < COUNT_OF(CONNECTIVE_OF));
    return CONNECTIVE_OF[node->kind];
}

/* Where a truth value is needed, a numeral may still be a name. */
static bool require_truth(const struct lowering *self, int index)
{
    struct term *term = &self->formula->terms.items[index];
    if (term->connective == TERM_NUMBER && term->name >= 0)
        term->connective = TERM_NAME;
    if (term->connective != TERM_NUMBER &&
        (term->connective < TERM_NEGATE || term->connective > TERM_MAX))
        return true;
    return error_at(self->words->error, &self->words->origin, self->origin + term->offset,
                    "this is a number where true or false is needed; compare it, as in "
                    "`a + b <= 1`");
}

static int add(const struct lowering *self, struct term term, const struct word *word)
{
    const bool takes_truths = term.connective < TERM_LESS || term.connective > TERM_MAX;
    if (takes_truths && term.left >= 0 && !require_truth(self, term.left))
        return -1;
    if (takes_truths && term.right >= 0 && !require_truth(self, term.right))
        return -1;
    term.offset = word->offset - self->origin;
    LIST_PUSH(self->formula->terms, term);
    return formula_root(self->formula);
}

/* Folds a node's later parts into the term of its first. */
static int fold(const struct lowering *self, const struct node *node, int left)
{
    for (int i = 1; left >= 0 && i < node->parts.count; i++) {
        const struct node *part = node_part(node, i);
        const struct term term = {
            .connective = connective_of(node), .left = left, .right = lower(self, part)};
        if (term.right < 0)
            return -1;
        left = add(self, term, node_is_infix(node) ? part->first - 1 : node->first);
    }
    return left;
}

static int lower_operand(const struct lowering *self, const struct node *node)
{
    struct term term = {.connective = connective_of(node), .left = -1, .right = -1};
    if (node->parts.count == 0) {
        term.name = (int)node->value;
        term.value = word_is(node->first, "true");
        if (node->kind == NODE_DECIMAL)
            text_to_number(node->name, &term.value);
        return add(self, term, node->first);
    }
    term.left = lower(self, node_part(node, 0));
    if (term.left < 0 || node->kind == NODE_TUPLE || node->kind == NODE_REDUCE)
        return fold(self, node, term.left);
    return add(self, term, node->first);
}

static int lower(const struct lowering *self, const struct node *node)
{
    const struct node *at = node_leftmost(node);
    int term = lower_operand(self, at);
    while (term >= 0 && at != node) {
        at = at->parent;
        term = fold(self, at, term);
    }
    return term;
}

/* A numeral that was read as a number but is a name too, unless the writer quotes such names. */
static const char *doubtful_numeral(const struct lowering *self, const struct grammar *grammar)
{
    double number = 0;
    for (const struct word *word = self->words->all.items; word->kind != WORD_END; word++)
        if (word->kind == WORD_QUOTED && text_to_number(word->text, &number))
            return NULL;
    for (int i = 0; i < self->formula->terms.count; i++) {
        const struct term *term = &self->formula->terms.items[i];
        if (term->connective == TERM_NUMBER && term->name >= 0)
            return names_at(grammar->vocabulary, term->name);
    }
    return NULL;
}

struct formula *formula_read(const struct place *place, int offset, int end,
                             const struct grammar *grammar, struct error *error)
{
    struct words words = {.origin = *place, .error = error};
    struct parser parser = {.words = &words};
    struct formula *formula = memory_new(1, sizeof(*formula));
    formula->text = text_slice(place->text + offset, end - offset);

    const struct lowering self = {.formula = formula, .words = &words, .origin = offset};
    const char *passed_over = NULL;
    const struct node *tree = parse_formula(&parser, offset, end, grammar, &passed_over);
    const int root = tree ? lower(&self, tree) : -1;
    const bool valid = root >= 0 && (grammar->numeric || require_truth(&self, root));

    const char *numeral = valid ? doubtful_numeral(&self, grammar) : NULL;
    if (passed_over)
        formula->warning = spelling_warning(passed_over, "a formula", grammar->noun);
    else if (numeral)
        formula->warning = spelling_warning(numeral, "a number", grammar->noun);
    parser_clear(&parser);
    words_free(&words);
    if (valid)
        return formula;

    /* The name that was passed over may well be what the writer meant. */
    if (passed_over) {
        char *message = text_format("%s; %s", error->message, formula->warning);
        free(error->message);
        error->message = message;
    }
    formula_free(formula);
    return NULL;
}

struct formula *formula_parse(const char *text, const struct grammar *grammar, struct error *error)
{
    return formula_read(&(struct place){.text = text}, 0, (int)strlen(text), grammar, error);
}

void formula_free(struct formula *formula)
{
    if (!formula)
        return;
    free(formula->text);
    free(formula->warning);
    free(formula->terms.items);
    free(formula);
}

void formula_list_clear(formula_list *list)
{
    for (int i = 0; i < list->count; i++)
        formula_free(list->items[i]);
    free(list->items);
    *list = (formula_list){0};
}
