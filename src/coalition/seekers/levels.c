/* Requirements and cost formulas as decision diagrams, by splitting each term into its values. */
#include "levels.h"

#include <math.h>

#include "entente/guard.h"

enum { MOST_VALUES = 2000, MOST_PAIRS = 200000, MOST_NODES = 2000000 };

struct case_of {
    double value;
    dd where; /* a temporary */
};

typedef LIST(struct case_of) case_list;

struct builder {
    const struct terms *terms;
    int *variables; /* of each agent */
    level_list *levels;
    case_list *cases; /* of each term of the formula at hand */
    int case_count;
    case_list sum, next_sum;
    long pairs, first_node;
    bool small;
};

static void add_case(struct builder *builder, case_list *cases, double value, dd where)
{
    builder->small &= ++builder->pairs < MOST_PAIRS && cases->count < MOST_VALUES &&
                      dd_nodes_made() - builder->first_node < MOST_NODES;
    if (where == DD_FALSE)
        return;
    for (int i = 0; i < cases->count; i++) {
        if (cases->items[i].value == value) {
            cases->items[i].where = dd_or(cases->items[i].where, where);
            return;
        }
    }
    LIST_PUSH(*cases, (struct case_of){value, where});
}

static void split_term(struct builder *builder, const struct term *term, case_list *cases)
{
    if (term->connective == TERM_NAME) {
        add_case(builder, cases, 0, dd_literal(builder->variables[term->name], false));
        add_case(builder, cases, 1, dd_literal(builder->variables[term->name], true));
    } else if (term->left < 0) {
        add_case(builder, cases, term->value, DD_TRUE);
    }
    const case_list *left = term->left < 0 ? NULL : &builder->cases[term->left];
    const case_list *right = term->right < 0 ? &(case_list){&(struct case_of){0, DD_TRUE}, 1, 1}
                                             : &builder->cases[term->right];
    for (int i = 0; left && i < left->count; i++) {
        for (int j = 0; builder->small && j < right->count; j++) {
            const double value =
                formula_apply(term->connective, left->items[i].value, right->items[j].value);
            builder->small &= isfinite(value);
            add_case(builder, cases, value, dd_and(left->items[i].where, right->items[j].where));
        }
    }
}

static void forget_cases(struct builder *builder)
{
    while (builder->case_count > 0)
        free(builder->cases[--builder->case_count].items);
}

/* A term's operands come just before it, so a subformula is a stretch of the list. */
static const case_list *split(struct builder *builder, const struct formula *formula, int root)
{
    int first = root;
    while (formula->terms.items[first].left >= 0)
        first = formula->terms.items[first].left;
    for (int i = first; builder->small && i <= root; i++)
        split_term(builder, &formula->terms.items[i], &builder->cases[i]);
    return &builder->cases[root];
}

static void begin_formula(struct builder *builder, const struct formula *formula)
{
    forget_cases(builder);
    DISCARD(free, builder->cases);
    builder->case_count = formula->terms.count;
    builder->cases = memory_new(builder->case_count, sizeof(case_list));
}

static dd allowed(struct builder *builder)
{
    dd all = DD_TRUE;
    for (int i = 0; builder->small && i < builder->terms->requirements.count; i++) {
        const struct formula *requirement = builder->terms->requirements.items[i];
        begin_formula(builder, requirement);
        const case_list *cases = split(builder, requirement, formula_root(requirement));
        for (int j = 0; j < cases->count; j++)
            all = cases->items[j].value > 0 ? all : dd_minus(all, cases->items[j].where);
    }
    return all;
}

static void add_piece(struct builder *builder, const struct piece *piece)
{
    const case_list *cases = split(builder, builder->terms->cost, piece->term);
    builder->next_sum.count = 0;
    for (int i = 0; i < builder->sum.count; i++)
        for (int j = 0; builder->small && j < cases->count; j++)
            add_case(builder, &builder->next_sum,
                     builder->sum.items[i].value + piece->factor * cases->items[j].value,
                     dd_and(builder->sum.items[i].where, cases->items[j].where));
    const case_list old = builder->sum;
    builder->sum = builder->next_sum;
    builder->next_sum = old;
}

static void build(void *context)
{
    struct builder *builder = context;
    const struct terms *terms = builder->terms;
    add_case(builder, &builder->sum, 0, allowed(builder));
    if (terms->cost)
        begin_formula(builder, terms->cost);
    for (int i = 0; builder->small && i < terms->pieces.count; i++)
        add_piece(builder, &terms->pieces.items[i]);
    for (int i = 0; builder->small && i < builder->sum.count; i++) {
        LIST_PUSH(*builder->levels,
                  (struct level){terms_units(terms, builder->sum.items[i].value), DD_FALSE});
        dd_store(&builder->levels->items[i].where, builder->sum.items[i].where);
    }
}

static int cheapest_first(const void *a, const void *b)
{
    const int64_t first = ((const struct level *)a)->extra;
    const int64_t second = ((const struct level *)b)->extra;
    return (first > second) - (first < second);
}

bool levels_build(level_list *levels, const struct terms *terms, const int *order, bool *small)
{
    struct builder builder = {
        .terms = terms, .levels = levels, .first_node = dd_nodes_made(), .small = true};
    builder.variables = memory_new(terms->agent_count, sizeof(int));
    for (int variable = 0; variable < terms->agent_count; variable++)
        builder.variables[order[variable]] = variable;
    const bool built = dd_guard(build, &builder);
    *small = builder.small;
    if (levels->count > 1)
        qsort(levels->items, levels->count, sizeof(struct level), cheapest_first);
    forget_cases(&builder);
    free(builder.variables);
    free(builder.cases);
    free(builder.sum.items);
    free(builder.next_sum.items);
    return built;
}

void levels_free(level_list *levels)
{
    for (int i = 0; i < levels->count; i++)
        dd_store(&levels->items[i].where, DD_FALSE);
    free(levels->items);
}
