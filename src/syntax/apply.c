/* Formulas on measured numbers and on facts, in floating point. Costs have range.c. */
#include <math.h>

#include "entente/syntax/formula.h"

/* A measurement carries the errors of rounding, so 0.1 + 0.2 and 0.3 compare as equal. */
static bool below(double a, double b)
{
    return a < b && (isinf(a) || isinf(b) || b - a > 1e-12 * fmax(fabs(a), fabs(b)));
}

double formula_apply(enum connective connective, double left, double right)
{
    switch (connective) {
    case TERM_NOT:
        return 1 - left;
    case TERM_AND:
    case TERM_MIN:
        return fmin(left, right);
    case TERM_OR:
    case TERM_MAX:
        return fmax(left, right);
    case TERM_IMPLIES:
        return fmax(1 - left, right);
    case TERM_IFF:
    case TERM_EQUAL:
        return !below(left, right) && !below(right, left);
    case TERM_UNEQUAL:
        return below(left, right) || below(right, left);
    case TERM_LESS:
        return below(left, right);
    case TERM_GREATER:
        return below(right, left);
    case TERM_AT_MOST:
        return !below(right, left);
    case TERM_AT_LEAST:
        return !below(left, right);
    case TERM_NEGATE:
        return -left;
    case TERM_ADD:
        return left + right;
    case TERM_SUBTRACT:
        return left - right;
    case TERM_MULTIPLY:
        return left * right;
    case TERM_DIVIDE:
        return right == 0 ? NAN : left / right;
    default:
        return NAN;
    }
}

bool formula_holds(const struct formula *formula, const struct set *facts)
{
    double *values = memory_new(formula->terms.count, sizeof(*values));
    for (int i = 0; i < formula->terms.count; i++) {
        const struct term *term = &formula->terms.items[i];
        if (term->left < 0)
            values[i] = term->connective == TERM_NAME ? set_has(facts, term->name) : term->value;
        else
            values[i] = formula_apply(term->connective, values[term->left],
                                      term->right < 0 ? 0 : values[term->right]);
    }
    const bool holds = values[formula_root(formula)] > 0;
    free(values);
    return holds;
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
