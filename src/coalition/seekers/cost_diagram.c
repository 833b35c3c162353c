/* An algebraic decision diagram of the costs, kept as one BDD for each value, since BuDDy has no
 * other leaves than true and false. It is built from the leaves of a formula up, by applying each
 * operator to all pairs of its operands' values. Where a term divides by zero it has no value, and
 * nor has any term above it. */
#include "cost_diagram.h"

#include "entente/base/guard.h"

enum { MOST_VALUES = 2000, MOST_PAIRS = 200000, MOST_NODES = 2000000 };

struct case_of {
    mpq_t value;
    dd where; /* a temporary */
};

typedef LIST(struct case_of) case_list;

struct builder {
    const struct terms *terms;
    int *variables; /* of each agent */
    cost_diagram *classes;
    case_list *cases; /* of each term of the formula at hand */
    int case_count;
    case_list sum, next_sum;
    mpq_t value; /* of the case to be added */
    long pairs, first_node;
    bool small;
};

/* Most values differ in their lowest word. */
static bool is_same(const mpq_t a, const mpq_t b)
{
    return mpz_getlimbn(mpq_numref(a), 0) == mpz_getlimbn(mpq_numref(b), 0) && mpq_equal(a, b);
}

static void add_case(struct builder *builder, case_list *cases, dd where)
{
    builder->small &= ++builder->pairs < MOST_PAIRS && cases->count < MOST_VALUES &&
                      dd_nodes_made() - builder->first_node < MOST_NODES;
    if (where == DD_FALSE)
        return;
    for (int i = 0; i < cases->count; i++) {
        if (is_same(cases->items[i].value, builder->value)) {
            cases->items[i].where = dd_or(cases->items[i].where, where);
            return;
        }
    }
    LIST_PUSH(*cases, (struct case_of){.where = where});
    mpq_init(cases->items[cases->count - 1].value);
    mpq_set(cases->items[cases->count - 1].value, builder->value);
}

static void clear_cases(case_list *cases)
{
    for (int i = 0; i < cases->count; i++)
        mpq_clear(cases->items[i].value);
    free(cases->items);
    *cases = (case_list){0};
}

static void split_term(struct builder *builder, const struct ranges *ranges, int index)
{
    const struct term *term = &ranges->formula->terms.items[index];
    case_list *cases = &builder->cases[index];
    if (term->connective == TERM_NAME) {
        for (int value = 0; value <= 1; value++) {
            mpq_set_ui(builder->value, value, 1);
            add_case(builder, cases, dd_literal(builder->variables[term->name], value));
        }
        return;
    }
    if (term->left < 0) {
        mpq_set(builder->value, ranges->of[index].least);
        add_case(builder, cases, DD_TRUE);
        return;
    }
    const case_list *left = &builder->cases[term->left];
    for (int i = 0; i < left->count; i++) {
        const struct case_of *own = &left->items[i];
        const struct case_of *others = term->right < 0 ? own : builder->cases[term->right].items;
        const int count = term->right < 0 ? 1 : builder->cases[term->right].count;
        for (int j = 0; builder->small && j < count; j++)
            if (range_apply(builder->value, term->connective, own->value, others[j].value))
                add_case(builder, cases, dd_and(own->where, others[j].where));
    }
}

static void forget_cases(struct builder *builder)
{
    while (builder->case_count > 0)
        clear_cases(&builder->cases[--builder->case_count]);
}

/* A term's operands come just before it, so a subformula is a stretch of the list. */
static const case_list *split(struct builder *builder, const struct ranges *ranges, int root)
{
    int first = root;
    while (ranges->formula->terms.items[first].left >= 0)
        first = ranges->formula->terms.items[first].left;
    for (int i = first; builder->small && i <= root; i++)
        split_term(builder, ranges, i);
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
        const case_list *cases =
            split(builder, builder->terms->requirement_ranges[i], formula_root(requirement));
        dd met = DD_FALSE;
        for (int j = 0; j < cases->count; j++)
            if (mpq_sgn(cases->items[j].value) > 0)
                met = cases->items[j].where;
        all = dd_and(all, met);
    }
    return all;
}

static void add_piece(struct builder *builder, const struct piece *piece)
{
    const case_list *cases = split(builder, builder->terms->cost_ranges, piece->term);
    clear_cases(&builder->next_sum);
    for (int i = 0; i < builder->sum.count; i++) {
        for (int j = 0; builder->small && j < cases->count; j++) {
            mpq_mul(builder->value, piece->factor, cases->items[j].value);
            mpq_add(builder->value, builder->value, builder->sum.items[i].value);
            add_case(builder, &builder->next_sum,
                     dd_and(builder->sum.items[i].where, cases->items[j].where));
        }
    }
    const case_list old = builder->sum;
    builder->sum = builder->next_sum;
    builder->next_sum = old;
}

static void build(void *context)
{
    struct builder *builder = context;
    const struct terms *terms = builder->terms;
    const dd all = allowed(builder);
    mpq_set_ui(builder->value, 0, 1);
    add_case(builder, &builder->sum, all);
    if (terms->cost)
        begin_formula(builder, terms->cost);
    for (int i = 0; builder->small && i < terms->pieces.count; i++)
        add_piece(builder, &terms->pieces.items[i]);
    for (int i = 0; builder->small && i < builder->sum.count; i++) {
        LIST_PUSH(*builder->classes,
                  (struct cost_class){terms_units(terms, builder->sum.items[i].value), DD_FALSE});
        dd_store(&builder->classes->items[i].where, builder->sum.items[i].where);
    }
}

static int cheapest_first(const void *a, const void *b)
{
    const int64_t first = ((const struct cost_class *)a)->extra;
    const int64_t second = ((const struct cost_class *)b)->extra;
    return (first > second) - (first < second);
}

bool cost_diagram_build(cost_diagram *classes, const struct terms *terms, const int *order,
                        bool *small)
{
    struct builder builder = {
        .terms = terms, .classes = classes, .first_node = dd_nodes_made(), .small = true};
    mpq_init(builder.value);
    builder.variables = memory_new(terms->agent_count, sizeof(int));
    for (int variable = 0; variable < terms->agent_count; variable++)
        builder.variables[order[variable]] = variable;
    const bool built = dd_guard(build, &builder);
    *small = builder.small;
    if (classes->count > 1)
        qsort(classes->items, classes->count, sizeof(struct cost_class), cheapest_first);
    forget_cases(&builder);
    free(builder.variables);
    free(builder.cases);
    clear_cases(&builder.sum);
    clear_cases(&builder.next_sum);
    mpq_clear(builder.value);
    return built;
}

void cost_diagram_free(cost_diagram *classes)
{
    for (int i = 0; i < classes->count; i++)
        dd_store(&classes->items[i].where, DD_FALSE);
    free(classes->items);
}
