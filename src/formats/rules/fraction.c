/* Exact arithmetic, on pairs of whole-number expressions. A pool refuses numbers that could grow
 * too large, so denominators are shared wherever that is plain to see. */
#include "fraction.h"

#include <assert.h>
#include <string.h>

#include "entente/base/exact.h"

static const struct fraction ZERO = {.numerator = 0, .denominator = 1};

bool fraction_has_operand(const struct node *node, const struct node *part)
{
    const bool is_numeric = node->value == FOLD_SUM || node->value >= FOLD_MIN;
    switch (node->kind) {
    case NODE_IF:
        return part != node_part(node, 0);
    case NODE_REDUCE:
        return is_numeric;
    case NODE_FOLD:
        return is_numeric && part == node_part(node, -1);
    default:
        return node->kind == NODE_PERCENT || node->kind == NODE_NEGATE || node->kind == NODE_ABS ||
               (node->kind >= NODE_ADD && node->kind <= NODE_DIVIDE);
    }
}

const struct node *fraction_find(const struct node *term, enum node_kind kind)
{
    const struct node *found = term->kind == kind ? term : NULL;
    for (int i = 0; !found && i < term->parts.count; i++)
        if (fraction_has_operand(term, node_part(term, i)))
            found = fraction_find(node_part(term, i), kind);
    return found;
}

static const struct node *find_rounding(const struct theory *theory, const struct node *term,
                                        struct set *seen)
{
    if (term->kind == NODE_SYMBOL && !set_has(seen, (int)term->value)) {
        const struct declaration *declaration = theory->symbols.items[term->value]->declaration;
        set_add(seen, (int)term->value);
        if (!declaration ||
            (declaration->keyword != KEY_DEFINE && declaration->keyword != KEY_PARAMETER))
            return NULL;
        const struct node *body = declaration->body;
        return fraction_find(body, NODE_DIVIDE) || find_rounding(theory, body, seen) ? term : NULL;
    }
    const struct node *found = NULL;
    for (int i = 0; !found && i < term->parts.count; i++)
        if (fraction_has_operand(term, node_part(term, i)))
            found = find_rounding(theory, node_part(term, i), seen);
    return found;
}

const struct node *fraction_find_rounding(const struct theory *theory, const struct node *term)
{
    struct set *seen = set_new(theory->symbols.count);
    const struct node *found = find_rounding(theory, term, seen);
    free(seen);
    return found;
}

/* Of two expressions that are constants, and otherwise 1. */
static int64_t common_divisor(const struct pool *pool, int first, int second)
{
    if (pool_at(pool, first)->operation != OP_CONSTANT ||
        pool_at(pool, second)->operation != OP_CONSTANT)
        return 1;
    int64_t a = llabs(pool_at(pool, first)->range.least);
    for (int64_t b = llabs(pool_at(pool, second)->range.least); b > 0;) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a > 0 ? a : 1;
}

static struct fraction reduced(struct pool *pool, int numerator, int denominator)
{
    if (numerator == denominator)
        return (struct fraction){1, 1};
    const int divisor = pool_constant(pool, common_divisor(pool, numerator, denominator));
    return (struct fraction){pool_apply(pool, OP_DIVIDE, numerator, divisor),
                             pool_apply(pool, OP_DIVIDE, denominator, divisor)};
}

/* Gives two fractions one denominator. */
static void align(struct pool *pool, struct fraction *a, struct fraction *b)
{
    if (a->numerator == 0)
        a->denominator = b->denominator;
    if (b->numerator == 0)
        b->denominator = a->denominator;
    const struct fraction ratio = reduced(pool, a->denominator, b->denominator);
    a->numerator = pool_apply(pool, OP_MULTIPLY, a->numerator, ratio.denominator);
    b->numerator = pool_apply(pool, OP_MULTIPLY, b->numerator, ratio.numerator);
    a->denominator = b->denominator =
        pool_apply(pool, OP_MULTIPLY, a->denominator, ratio.denominator);
}

struct fraction fraction_add(struct pool *pool, enum operation operation, struct fraction a,
                             struct fraction b)
{
    align(pool, &a, &b);
    return reduced(pool, pool_apply(pool, operation, a.numerator, b.numerator), a.denominator);
}

static struct fraction multiply(struct pool *pool, struct fraction a, struct fraction b)
{
    return reduced(pool, pool_apply(pool, OP_MULTIPLY, a.numerator, b.numerator),
                   pool_apply(pool, OP_MULTIPLY, a.denominator, b.denominator));
}

static int negated_if(struct pool *pool, int condition, int value)
{
    return pool_if(pool, condition, pool_apply(pool, OP_SUBTRACT, 0, value), value);
}

struct fraction fraction_divide(struct pool *pool, struct fraction a, struct fraction b)
{
    align(pool, &a, &b);
    const int is_negative = pool_apply(pool, OP_LESS, b.numerator, 0);
    return reduced(pool, negated_if(pool, is_negative, a.numerator),
                   pool_if(pool, pool_equals(pool, b.numerator, 0), 1,
                           negated_if(pool, is_negative, b.numerator)));
}

struct fraction fraction_if(struct pool *pool, int condition, struct fraction then,
                            struct fraction otherwise)
{
    if (condition <= EXPRESSION_TRUE)
        return condition ? then : otherwise;
    if (then.numerator == 0 || otherwise.numerator == 0 ||
        (pool_at(pool, then.denominator)->operation == OP_CONSTANT &&
         pool_at(pool, otherwise.denominator)->operation == OP_CONSTANT))
        align(pool, &then, &otherwise);
    return (struct fraction){pool_if(pool, condition, then.numerator, otherwise.numerator),
                             pool_if(pool, condition, then.denominator, otherwise.denominator)};
}

static int is_less(struct pool *pool, struct fraction a, struct fraction b)
{
    align(pool, &a, &b);
    return pool_apply(pool, OP_LESS, a.numerator, b.numerator);
}

static struct fraction ground_decimal(struct grounder *self, const struct node *node)
{
    const struct word *digits = node->first;
    while (word_is(digits, "("))
        digits++;
    if (strlen(digits[0].text) + strlen(digits[2].text) > EXACT_DIGITS + (node->value == 0)) {
        self->failed =
            !node_fail(node, self->error, "a number has at most %d digits", EXACT_DIGITS);
        return ZERO;
    }
    int64_t numerator = node->value;
    int64_t denominator = 1;
    for (const char *digit = digits[2].text; *digit; digit++) {
        numerator = 10 * numerator + (*digit - '0');
        denominator *= 10;
    }
    const int above = pool_constant(self->pool, numerator);
    return reduced(self->pool, above, pool_constant(self->pool, denominator));
}

static struct fraction ground_under(struct grounder *self, int guard, const struct node *term)
{
    if (guard == EXPRESSION_FALSE)
        return ZERO;
    LIST_PUSH(self->guards, guard);
    const struct fraction value = ground_fraction(self, term);
    self->guards.count--;
    return value;
}

struct folding {
    const struct node *fold;
    int first_guard, anonymous;
    int has_any; /* of the terms so far */
    struct fraction value;
};

static void add_term(struct grounder *self, const struct node *term, void *context)
{
    struct folding *folding = context;
    struct pool *pool = self->pool;
    if (self->anonymous > folding->anonymous && !self->failed)
        self->failed = !node_fail(folding->fold, self->error,
                                  "fractions cannot be taken over unboundedly many objects");
    const struct fraction value = ground_fraction(self, term);
    const int counts = ground_guards(self, folding->first_guard);
    if (folding->fold->value == FOLD_SUM) {
        folding->value =
            fraction_add(pool, OP_ADD, folding->value, fraction_if(pool, counts, value, ZERO));
        return;
    }
    const int is_better = folding->fold->value == FOLD_MIN ? is_less(pool, value, folding->value)
                                                           : is_less(pool, folding->value, value);
    const int replaces = pool_apply(
        pool, OP_AND, counts, pool_apply(pool, OP_OR, pool_not(pool, folding->has_any), is_better));
    folding->value = fraction_if(pool, replaces, value, folding->value);
    folding->has_any = pool_apply(pool, OP_OR, folding->has_any, counts);
}

static struct fraction ground_exact_fold(struct grounder *self, const struct node *fold)
{
    struct folding folding = {.fold = fold,
                              .first_guard = self->guards.count,
                              .anonymous = self->anonymous,
                              .value = ZERO};
    if (fold->kind == NODE_FOLD)
        ground_bindings(self, fold, add_term, &folding);
    for (int i = 0; fold->kind == NODE_REDUCE && i < fold->parts.count; i++)
        add_term(self, node_part(fold, i), &folding);
    if (fold->value != FOLD_SUM)
        ground_hazard(self, fold, pool_not(self->pool, folding.has_any),
                      text_copy("this would have no values to choose from"), -1, NULL);
    return folding.value;
}

static struct fraction ground_payoff(struct grounder *self, const struct node *node)
{
    const int agent = ground_term(self, node_part(node, 0));
    const struct interval range = pool_at(self->pool, agent)->range;
    struct fraction payoff = ZERO;
    for (int64_t i = range.least; i <= range.most; i++)
        payoff = fraction_if(self->pool, pool_equals(self->pool, agent, i),
                             self->model->agents.items[i].payoff, payoff);
    return payoff;
}

static struct fraction ground_operator(struct grounder *self, const struct node *node)
{
    struct pool *pool = self->pool;
    const struct fraction a = ground_fraction(self, node_part(node, 0));
    if (node->kind == NODE_PERCENT)
        return multiply(pool, a, (struct fraction){1, pool_constant(pool, 100)});
    if (node->parts.count == 1) {
        const int flips =
            node->kind == NODE_ABS ? pool_apply(pool, OP_LESS, a.numerator, 0) : EXPRESSION_TRUE;
        return (struct fraction){negated_if(pool, flips, a.numerator), a.denominator};
    }
    const struct fraction b = ground_fraction(self, node_part(node, 1));
    if (node->kind == NODE_MULTIPLY)
        return multiply(pool, a, b);
    if (node->kind != NODE_DIVIDE)
        return fraction_add(pool, node->kind == NODE_ADD ? OP_ADD : OP_SUBTRACT, a, b);
    ground_hazard(self, node_part(node, 1), pool_equals(pool, b.numerator, 0),
                  text_copy("this would divide by zero"), -1, NULL);
    return fraction_divide(pool, a, b);
}

static bool may_be_fractional(const struct node *term)
{
    return fraction_find(term, NODE_DIVIDE) || fraction_find(term, NODE_DECIMAL) ||
           fraction_find(term, NODE_PERCENT) || fraction_find(term, NODE_PAYOFF);
}

struct fraction ground_fraction(struct grounder *self, const struct node *term)
{
    if (!ground_spend(self, 1))
        return ZERO;
    if (!may_be_fractional(term))
        return (struct fraction){ground_term(self, term), 1};
    if (term->kind == NODE_DECIMAL)
        return ground_decimal(self, term);
    if (term->kind == NODE_PAYOFF)
        return ground_payoff(self, term);
    if (term->kind == NODE_FOLD || term->kind == NODE_REDUCE)
        return ground_exact_fold(self, term);
    if (term->kind != NODE_IF)
        return ground_operator(self, term);
    const int condition = ground_term(self, node_part(term, 0));
    const struct fraction then = ground_under(self, condition, node_part(term, 1));
    return fraction_if(self->pool, condition, then,
                       ground_under(self, pool_not(self->pool, condition), node_part(term, 2)));
}

bool is_exact_comparison(const struct theory *theory, const struct node *node)
{
    for (int i = 0; node_is_comparison(node) && i < node->parts.count; i++)
        if (fraction_find(node_part(node, i), NODE_DECIMAL) ||
            (theory->has_fractional_payoffs && fraction_find(node_part(node, i), NODE_PAYOFF)))
            return true;
    return false;
}

int ground_exact_comparison(struct grounder *self, const struct node *node)
{
    struct pool *pool = self->pool;
    const enum node_kind kind = node->kind;
    assert(node_is_comparison(node));
    struct fraction a = ground_fraction(self, node_part(node, 0));
    struct fraction b = ground_fraction(self, node_part(node, 1));
    align(pool, &a, &b);
    if (kind == NODE_EQUAL || kind == NODE_UNEQUAL) {
        const int equal = pool_apply(pool, OP_EQUAL, a.numerator, b.numerator);
        return kind == NODE_EQUAL ? equal : pool_not(pool, equal);
    }
    const int less =
        kind == NODE_LESS || kind == NODE_AT_LEAST ? is_less(pool, a, b) : is_less(pool, b, a);
    return kind == NODE_LESS || kind == NODE_GREATER ? less : pool_not(pool, less);
}
