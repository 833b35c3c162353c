/* The deterministic weak automaton of an obligation, by formula progression (Bacchus and Kabanza,
 * 2000). Each temporal term has a variable that means "this must hold
 * from the next position on". A state is a diagram over those. Putting each term's one-step
 * expansion in place of its variable gives a diagram with the atoms on top and the next states
 * below them. */
#include "weak_automaton.h"

#include <assert.h>

#include "entente/base/watchdog.h"

/* What a term that is put off for ever counts as: F and U as false, G and R as true. */
enum pending { PENDING_FREE, PENDING_FALSE, PENDING_TRUE, PENDING_BOTH };

struct builder {
    const struct formula *goal;
    struct automaton *automaton;
    int_list atoms; /* the first variables */
    struct set *true_if_pending;
    dd *now, *scratch; /* each term's expansion; for one table at a time */
    LIST(dd) states;
    struct dd_table table;
    bool too_large;
};

/* The term after the last stands for the whole goal before the first position. */
static int variable_of(const struct builder *builder, int term)
{
    return builder->atoms.count + term;
}

static enum pending flipped(enum pending pending)
{
    return pending == PENDING_FALSE  ? PENDING_TRUE
           : pending == PENDING_TRUE ? PENDING_FALSE
                                     : pending;
}

/* Passes down from each F, G, U or R what its inner terms must agree with, and fails where one does
 * not. Adds the terms that are true if pending to a set, if given, from the member `first` on. */
static bool classify(const struct formula *goal, struct set *true_if_pending, int first)
{
    enum pending *context = memory_new(goal->terms.count, sizeof(*context));
    int i = formula_root(goal);
    for (; i >= 0; i--) {
        const struct term *term = &goal->terms.items[i];
        const enum connective connective = term->connective;
        enum pending inner = context[i];
        if (connective > TERM_NEXT)
            inner = connective == TERM_EVENTUALLY || connective == TERM_UNTIL ? PENDING_FALSE
                                                                              : PENDING_TRUE;
        if (term_is_temporal(term) &&
            (context[i] == PENDING_BOTH || (context[i] && context[i] != inner)))
            break;
        if (true_if_pending && term_is_temporal(term) && inner == PENDING_TRUE)
            set_add(true_if_pending, first + i);
        inner = connective == TERM_IFF && inner ? PENDING_BOTH : inner;
        if (term->left >= 0)
            context[term->left] =
                connective == TERM_NOT || connective == TERM_IMPLIES ? flipped(inner) : inner;
        if (term->right >= 0)
            context[term->right] = inner;
    }
    free(context);
    return i < 0;
}

bool formula_is_obligation(const struct formula *formula)
{
    return classify(formula, NULL, 0);
}

static int atom_variable(struct builder *builder, const struct term *term)
{
    const int atom = term->connective == TERM_GOAL ? ATOM_GOAL : term->name;
    for (int i = 0; i < builder->atoms.count; i++)
        if (builder->atoms.items[i] == atom)
            return i;
    LIST_PUSH(builder->atoms, atom);
    return builder->atoms.count - 1;
}

/* A Boolean term or a truth value, from the diagrams of its operands. Returns a temporary. */
static dd term_combine(const struct term *term, dd left, dd right)
{
    switch (term->connective) {
    case TERM_NOT:
        return dd_not(left);
    case TERM_AND:
        return dd_and(left, right);
    case TERM_OR:
        return dd_or(left, right);
    case TERM_IMPLIES:
        return dd_choose(left, right, DD_TRUE);
    case TERM_IFF:
        return dd_choose(left, right, dd_not(right));
    default:
        return term->value > 0 ? DD_TRUE : DD_FALSE;
    }
}

static dd expansion(struct builder *builder, int index)
{
    const struct term *term = &builder->goal->terms.items[index];
    const dd left = term->left < 0 ? DD_FALSE : builder->now[term->left];
    const dd right = term->right < 0 ? DD_FALSE : builder->now[term->right];
    const dd later = dd_literal(variable_of(builder, index), true);
    switch (term->connective) {
    case TERM_NAME:
    case TERM_GOAL:
        return dd_literal(atom_variable(builder, term), true);
    case TERM_NEXT:
        return later;
    case TERM_EVENTUALLY:
        return dd_or(left, later);
    case TERM_ALWAYS:
        return dd_and(left, later);
    case TERM_UNTIL:
        return dd_or(right, dd_and(left, later));
    case TERM_RELEASE:
        return dd_and(right, dd_or(left, later));
    default:
        return term_combine(term, left, right);
    }
}

static dd replacement(const struct builder *builder, int variable)
{
    const int term = variable - builder->atoms.count;
    if (term > formula_root(builder->goal))
        return builder->now[formula_root(builder->goal)];
    const struct term *temporal = &builder->goal->terms.items[term];
    return builder->now[temporal->connective == TERM_NEXT ? temporal->left : term];
}

static void flatten(struct builder *builder, dd f)
{
    free(builder->table.nodes.items);
    builder->table = dd_flatten(f, builder->true_if_pending->size);
    builder->scratch = memory_resize(builder->scratch, builder->table.nodes.count, sizeof(dd));
}

static dd progress(struct builder *builder, dd state)
{
    flatten(builder, state);
    for (int i = 0; i < builder->table.nodes.count; i++) {
        const struct dd_node *node = &builder->table.nodes.items[i];
        builder->scratch[i] =
            i <= DD_TRUE ? i
                         : dd_choose(replacement(builder, node->variable),
                                     builder->scratch[node->high], builder->scratch[node->low]);
    }
    return builder->scratch[builder->table.root];
}

static int state_number(struct builder *builder, dd state)
{
    if (state <= DD_TRUE)
        return state == DD_TRUE ? AUTOMATON_MET : AUTOMATON_BROKEN;
    for (int i = 0; i < builder->states.count; i++)
        if (builder->states.items[i] == state)
            return i;
    LIST_PUSH(builder->states, state);
    builder->too_large |= builder->states.count > AUTOMATON_MAX_STATES;
    return builder->states.count - 1;
}

/* The decision for a node of the table. One below the atoms gets its own when it is first needed.
 */
static int decision_of(struct builder *builder, struct automaton_state *state, int node)
{
    if (builder->scratch[node] < 0) {
        builder->scratch[node] = state->decisions.count;
        const int next = state_number(builder, builder->table.nodes.items[node].diagram);
        LIST_PUSH(state->decisions, (struct decision){ATOM_NONE, next, next});
    }
    return builder->scratch[node];
}

static void add_state(struct builder *builder, dd diagram)
{
    LIST_PUSH(builder->automaton->states,
              (struct automaton_state){.lasting = dd_holds(diagram, builder->true_if_pending)});
    struct automaton_state *state =
        &builder->automaton->states.items[builder->automaton->states.count - 1];
    flatten(builder, progress(builder, diagram));
    for (int i = 0; i < builder->table.nodes.count && !builder->too_large; i++) {
        const struct dd_node node = builder->table.nodes.items[i];
        builder->scratch[i] = -1;
        if (node.variable >= builder->atoms.count)
            continue;
        const int low = decision_of(builder, state, node.low);
        const int high = decision_of(builder, state, node.high);
        builder->scratch[i] = state->decisions.count;
        LIST_PUSH(state->decisions,
                  (struct decision){builder->atoms.items[node.variable], low, high});
    }
    if (!builder->too_large)
        decision_of(builder, state, builder->table.root);
}

/* All diagrams are temporaries of this one guard. Each open part of a goal at least doubles the
 * expansion, so one that is far larger than the limit on states is refused before it grows on. */
static void build(void *context)
{
    struct builder *builder = context;
    const int root = formula_root(builder->goal);
    for (int i = 0; i <= root && !builder->too_large; i++) {
        builder->now[i] = expansion(builder, i);
        builder->too_large = dd_size(builder->now[i]) > 16 * AUTOMATON_MAX_STATES;
    }
    const bool is_own_start = builder->goal->terms.items[root].connective > TERM_NEXT;
    state_number(builder, dd_literal(variable_of(builder, root + !is_own_start), true));
    for (int i = 0; i < builder->states.count && !builder->too_large; i++)
        add_state(builder, builder->states.items[i]);
}

static bool construct(struct builder *builder, struct error *error)
{
    const int count = builder->goal->terms.count;
    if (count > AUTOMATON_MAX_TERMS)
        return error_set(error, "a goal may have at most %d names and operators",
                         AUTOMATON_MAX_TERMS);
    for (int i = 0; i < count; i++)
        if (builder->goal->terms.items[i].connective <= TERM_GOAL)
            atom_variable(builder, &builder->goal->terms.items[i]);
    builder->true_if_pending = set_new(variable_of(builder, count + 1));
    builder->now = memory_new(count, sizeof(dd));
    assert(formula_is_obligation(builder->goal));
    classify(builder->goal, builder->true_if_pending, variable_of(builder, 0));
    dd_reserve(builder->true_if_pending->size);
    if (!dd_guard(build, builder))
        return error_set(error, "the goal was not built: %s", watchdog_reason());
    if (builder->too_large)
        return error_set(error, "this goal needs more than %d states of memory",
                         AUTOMATON_MAX_STATES);
    return true;
}

struct automaton *automaton_new(const struct formula *goal, struct error *error)
{
    struct builder builder = {.goal = goal, .automaton = memory_new(1, sizeof(struct automaton))};
    const bool built = construct(&builder, error);
    void *const blocks[] = {builder.atoms.items,  builder.true_if_pending,
                            builder.now,          builder.scratch,
                            builder.states.items, builder.table.nodes.items};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    if (!built) {
        automaton_free(builder.automaton);
        return NULL;
    }
    automaton_settle(builder.automaton);
    return builder.automaton;
}

void automaton_free(struct automaton *automaton)
{
    for (int i = 0; i < automaton->states.count; i++)
        free(automaton->states.items[i].decisions.items);
    free(automaton->states.items);
    free(automaton);
}
