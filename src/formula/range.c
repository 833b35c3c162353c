/* What a formula's value can be while some names are undecided, by interval arithmetic. */
#include <math.h>

#include "entente/formula.h"

static const struct range EITHER = {0, 1}, ANYTHING = {-INFINITY, INFINITY};

/* Decimals such as 0.1 + 0.2 and 0.3 must compare as equal. */
static bool below(double a, double b)
{
    return a < b && (isinf(a) || isinf(b) || b - a > 1e-12 * fmax(fabs(a), fabs(b)));
}

static struct range negation(struct range truth)
{
    return (struct range){1 - truth.most, 1 - truth.least};
}

static struct range less(struct range a, struct range b)
{
    return (struct range){below(a.most, b.least), below(a.least, b.most)};
}

static struct range maximum(struct range a, struct range b)
{
    return (struct range){fmax(a.least, b.least), fmax(a.most, b.most)};
}

static struct range unequal(struct range a, struct range b)
{
    return maximum(less(a, b), less(b, a));
}

/* Zero times an open end counts as zero. */
static struct range product(struct range a, struct range b)
{
    const double corners[] = {a.least * b.least, a.least * b.most, a.most * b.least,
                              a.most * b.most};
    struct range range = {INFINITY, -INFINITY};
    for (int i = 0; i < COUNT_OF(corners); i++) {
        const double corner = isnan(corners[i]) ? 0 : corners[i];
        range = (struct range){fmin(range.least, corner), fmax(range.most, corner)};
    }
    return range;
}

static struct range quotient(struct range a, struct range b)
{
    if (b.least == 0 && b.most > 0)
        return product(a, (struct range){1 / b.most, INFINITY});
    if (b.least <= 0 && b.most >= 0)
        return ANYTHING;
    if (a.least == a.most && b.least == b.most)
        return (struct range){a.least / b.least, a.least / b.least};
    return product(a, (struct range){1 / b.most, 1 / b.least});
}

static struct range combine(enum connective connective, struct range a, struct range b)
{
    switch (connective) {
    case TERM_NOT:
        return negation(a);
    case TERM_AND:
    case TERM_MIN:
        return (struct range){fmin(a.least, b.least), fmin(a.most, b.most)};
    case TERM_OR:
    case TERM_MAX:
        return maximum(a, b);
    case TERM_IMPLIES:
        return maximum(negation(a), b);
    case TERM_IFF:
    case TERM_EQUAL:
        return negation(unequal(a, b));
    case TERM_UNEQUAL:
        return unequal(a, b);
    case TERM_LESS:
        return less(a, b);
    case TERM_GREATER:
        return less(b, a);
    case TERM_AT_MOST:
        return negation(less(b, a));
    case TERM_AT_LEAST:
        return negation(less(a, b));
    case TERM_NEGATE:
        return (struct range){-a.most, -a.least};
    case TERM_ADD:
        return (struct range){a.least + b.least, a.most + b.most};
    case TERM_SUBTRACT:
        return (struct range){a.least - b.most, a.most - b.least};
    case TERM_MULTIPLY:
        return product(a, b);
    case TERM_DIVIDE:
        return quotient(a, b);
    default:
        return EITHER;
    }
}

double formula_apply(enum connective connective, double left, double right)
{
    const struct range range =
        combine(connective, (struct range){left, left}, (struct range){right, right});
    return range.least == range.most ? range.least : NAN;
}

struct range *formula_ranges(const struct formula *formula, const struct set *surely,
                             const struct set *possibly)
{
    struct range *ranges = memory_new(formula->terms.count, sizeof(*ranges));
    for (int i = 0; i < formula->terms.count; i++) {
        const struct term *term = &formula->terms.items[i];
        if (term->connective == TERM_NAME)
            ranges[i] = (struct range){set_has(surely, term->name), set_has(possibly, term->name)};
        else if (term->connective == TERM_NUMBER || term->connective == TERM_TRUTH)
            ranges[i] = (struct range){term->value, term->value};
        else
            ranges[i] = combine(term->connective, term->left < 0 ? EITHER : ranges[term->left],
                                term->right < 0 ? EITHER : ranges[term->right]);
        if (isnan(ranges[i].least) || isnan(ranges[i].most))
            ranges[i] = ANYTHING;
    }
    return ranges;
}

struct range *formula_widest_ranges(const struct formula *formula, int name_count)
{
    struct set *none = set_new(name_count);
    struct set *all = set_new_full(name_count);
    struct range *ranges = formula_ranges(formula, none, all);
    free(all);
    free(none);
    return ranges;
}

bool formula_may_hold(const struct formula *formula, const struct set *surely,
                      const struct set *possibly)
{
    struct range *ranges = formula_ranges(formula, surely, possibly);
    const bool may = ranges[formula_root(formula)].most > 0;
    free(ranges);
    return may;
}

bool formula_is_reachability(const struct formula *formula, int *safe, int *target)
{
    const struct term *root = &formula->terms.items[formula_root(formula)];
    for (int i = 0; i < formula_root(formula); i++)
        if (term_is_temporal(&formula->terms.items[i]))
            return false;
    *safe = root->connective == TERM_UNTIL ? root->left : -1;
    *target = root->connective == TERM_UNTIL ? root->right : root->left;
    return root->connective == TERM_UNTIL || root->connective == TERM_EVENTUALLY;
}
