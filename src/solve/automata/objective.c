/* Parity automata over regions: building, negating, adding fairness, and simplifying. */
#include "objective.h"

#include <assert.h>

#include "entente/base/components.h"

const char OBJECTIVE_TOO_LARGE[] =
    "a formula of paths may have 64 temporal operators, and its automaton 4,096 states";

struct objective *objective_new(struct space *space, region universe)
{
    struct objective *self = memory_new(1, sizeof(*self));
    self->space = space;
    region_store(space, &self->universe, universe);
    LIST_PUSH(self->first, 0);
    LIST_RESERVE(self->edges, 1);
    return self;
}

void objective_free(struct objective *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->edges.count; i++)
        region_store(self->space, &self->edges.items[i].guard, REGION_EMPTY);
    region_store(self->space, &self->universe, REGION_EMPTY);
    free(self->first.items);
    free(self->edges.items);
    free(self);
}

static void add_edge(struct objective *self, struct edge edge)
{
    if (!edge.guard)
        return;
    edge.source = objective_state_count(self);
    for (int i = self->first.items[edge.source]; i < self->edges.count; i++) {
        struct edge *like = &self->edges.items[i];
        if (like->target == edge.target && like->is_silent == edge.is_silent &&
            (edge.target < 0 || like->priority == edge.priority)) {
            region_store(self->space, &like->guard,
                         region_or(self->space, like->guard, edge.guard));
            return;
        }
    }
    const region guard = edge.guard;
    edge.guard = REGION_EMPTY;
    LIST_PUSH(self->edges, edge);
    region_store(self->space, &self->edges.items[self->edges.count - 1].guard, guard);
}

void objective_add_edge(struct objective *self, region guard, int target, int priority)
{
    add_edge(self, (struct edge){.guard = guard, .target = target, .priority = priority});
}

void objective_end_state(struct objective *self)
{
    LIST_PUSH(self->first, self->edges.count);
}

struct objective *objective_negate(struct objective *self)
{
    for (int i = 0; self && i < self->edges.count; i++) {
        struct edge *edge = &self->edges.items[i];
        edge->target = edge->target < 0 ? TARGET_WON + TARGET_LOST - edge->target : edge->target;
        edge->priority++;
    }
    if (self)
        self->hope_priority++;
    return self;
}

/* The product with a counter, as when a generalised Büchi automaton is degeneralised. A state waits
 * for one constraint after another, and remembers the highest priority meanwhile. That is shown
 * when the last has come; so an unfair play shows none. The counter moves on by silent edges, so
 * that the product grows in proportion to the constraints, however many of them a state meets. */
struct fair_state {
    int state, awaited, highest;
};

struct fair_product {
    struct objective *result;
    const struct fairness *fairness;
    bool assumed;
    int *components;      /* by the objective's state */
    struct set *counting; /* the components in which fairness can matter */
    LIST(struct fair_state) states;
    struct interner numbers;
};

static int state_number(struct fair_product *product, struct fair_state current)
{
    const int key[] = {current.state, current.awaited, current.highest};
    const int number = interner_add(&product->numbers, key, sizeof(key));
    if (number == product->states.count)
        LIST_PUSH(product->states, current);
    return number;
}

static void add_silent_edge(struct fair_product *product, region guard, struct fair_state target)
{
    if (guard)
        add_edge(product->result, (struct edge){.guard = guard,
                                                .target = state_number(product, target),
                                                .priority = !product->assumed,
                                                .is_silent = true});
}

static void add_fair_edge(struct fair_product *product, region guard, struct fair_state target,
                          int priority)
{
    if (guard)
        objective_add_edge(product->result, guard, state_number(product, target), priority);
}

static void add_counting_edges(struct fair_product *product, struct fair_state from,
                               struct edge edge)
{
    struct space *space = product->result->space;
    const int highest = edge.priority > from.highest ? edge.priority : from.highest;
    const region met = region_and(space, edge.guard, product->fairness->constraints[from.awaited]);
    add_fair_edge(product, region_minus(space, edge.guard, met),
                  (struct fair_state){edge.target, from.awaited, edge.target < 0 ? 0 : highest},
                  !product->assumed);
    if (from.awaited + 1 < product->fairness->count)
        add_silent_edge(product, met,
                        (struct fair_state){from.state, from.awaited + 1, from.highest});
    else
        add_fair_edge(product, met, (struct fair_state){.state = edge.target}, highest + 2);
}

/* Unless fairness is settled, the end that it could overturn becomes a state that is never left. */
static void add_fair_edges(struct fair_product *product, struct fair_state from, struct edge edge)
{
    struct space *space = product->result->space;
    const struct fairness *fairness = product->fairness;
    const int unfair_end = product->assumed ? TARGET_WON : TARGET_LOST;
    objective_add_edge(product->result, region_and(space, edge.guard, fairness->decided),
                       unfair_end, 0);
    edge.guard = region_minus(space, edge.guard, fairness->decided);
    if (edge.target == unfair_end || (edge.target < 0 && fairness->is_settled))
        objective_add_edge(product->result, edge.guard, edge.target, 0);
    else if (edge.target < 0)
        add_silent_edge(product, edge.guard, (struct fair_state){.state = edge.target});
    else if (product->components[edge.target] == product->components[from.state] &&
             set_has(product->counting, product->components[from.state]))
        add_counting_edges(product, from, edge);
    else
        add_fair_edge(product, edge.guard, (struct fair_state){.state = edge.target},
                      edge.priority + 2);
}

/* A component whose every play ends as an unfair one does needs no counter, unless fairness itself
 * is to be `kept` possible. */
static void find_counting(struct fair_product *product, const struct objective *self, bool kept)
{
    int *targets = objective_targets(self);
    product->components = components_find(objective_state_count(self), self->first.items, targets);
    product->counting = set_new(objective_state_count(self));
    for (int i = 0; i < self->edges.count; i++) {
        const struct edge *edge = &self->edges.items[i];
        const int component = product->components[edge->source];
        assert(!edge->is_silent);
        if (edge->target >= 0 && product->components[edge->target] == component &&
            (kept || (edge->priority & 1) == product->assumed))
            set_add(product->counting, component);
    }
    free(targets);
}

static struct objective *fair_product_of(struct objective *self, const struct fairness *fairness,
                                         bool assumed, bool kept)
{
    if (!self || fairness->count == 0)
        return self;
    struct fair_product product = {.result = objective_new(self->space, self->universe),
                                   .fairness = fairness,
                                   .assumed = assumed};
    find_counting(&product, self, kept);
    state_number(&product, (struct fair_state){0});
    for (int i = 0;
         i < product.states.count && i / fairness->count < OBJECTIVE_MAX_STATES && !watchdog_poll();
         i++) {
        const struct fair_state current = product.states.items[i];
        const int mark = space_mark(self->space);
        if (current.state < 0)
            add_counting_edges(&product, current,
                               (struct edge){.guard = self->universe,
                                             .target = current.state,
                                             .priority = assumed});
        else
            OBJECTIVE_EDGES(edge, self, current.state)
                add_fair_edges(&product, current, *edge);
        objective_end_state(product.result);
        space_release(self->space, mark);
    }
    const bool complete = objective_state_count(product.result) == product.states.count;
    objective_free(self);
    free(product.components);
    free(product.counting);
    free(product.states.items);
    interner_free(&product.numbers);
    if (complete)
        return product.result;
    objective_free(product.result);
    return NULL;
}

struct objective *objective_with_fairness(struct objective *self, const struct fairness *fairness,
                                          bool assumed)
{
    return fair_product_of(self, fairness, assumed, false);
}

int *objective_targets(const struct objective *self)
{
    int *targets = memory_new(self->edges.count, sizeof(int));
    for (int i = 0; i < self->edges.count; i++)
        targets[i] = self->edges.items[i].target;
    return targets;
}

/* The fewest priorities, after Carton and Maceiras (1999). Gives a new priority to each edge that
 * is on a cycle of those with targets. The highest in a component need only be above those on its
 * cycles without them. */
static void reprioritize(const struct objective *self, int *targets, int *fresh)
{
    const int count = objective_state_count(self);
    int *components = components_find(count, self->first.items, targets);
    int *tops = memory_new(2 * (size_t)count, sizeof(int));
    int *floors = tops + count;
    int_list inside = {0};
    for (int state = 0; state < count; state++) {
        for (int i = self->first.items[state]; i < self->first.items[state + 1]; i++) {
            targets[i] =
                targets[i] >= 0 && components[targets[i]] == components[state] ? targets[i] : -1;
            if (targets[i] >= 0)
                LIST_PUSH(inside, i);
            if (targets[i] >= 0 && self->edges.items[i].priority > tops[components[state]])
                tops[components[state]] = self->edges.items[i].priority;
        }
    }
    for (const int *i = inside.items; inside.count && i < inside.items + inside.count; i++)
        targets[*i] =
            self->edges.items[*i].priority < tops[components[targets[*i]]] ? targets[*i] : -1;
    if (inside.count > 0)
        reprioritize(self, targets, fresh);
    for (int k = 0; k < inside.count; k++) {
        const int component = components[self->edges.items[inside.items[k]].target];
        if (fresh[inside.items[k]] > floors[component])
            floors[component] = fresh[inside.items[k]];
    }
    /* The edges that are left get the least priority from there on with the parity of the top. */
    for (int k = 0; k < inside.count; k++) {
        const int component = components[self->edges.items[inside.items[k]].target];
        if (fresh[inside.items[k]] < 0)
            fresh[inside.items[k]] =
                floors[component] + ((floors[component] ^ tops[component]) & 1);
    }
    free(inside.items);
    free(tops);
    free(components);
}

struct objective *objective_simplify(struct objective *self)
{
    if (!self)
        return NULL;
    int *targets = objective_targets(self);
    int *fresh = memory_new(self->edges.count, sizeof(int));
    for (int i = 0; i < self->edges.count; i++)
        fresh[i] = -1;
    reprioritize(self, targets, fresh);
    for (int i = 0; i < self->edges.count; i++)
        self->edges.items[i].priority = fresh[i] < 0 ? 0 : fresh[i];
    free(fresh);
    free(targets);
    return self;
}

static void add_going_on(struct objective *self, region guard, region ends, int target)
{
    objective_add_edge(self, region_and(self->space, guard, ends), TARGET_WON, 0);
    objective_add_edge(self, region_minus(self->space, guard, ends), target, 0);
}

struct objective *objective_going_on(struct objective *self, region ends)
{
    if (!self)
        return NULL;
    const int won = objective_state_count(self);
    struct objective *longer = objective_new(self->space, self->universe);
    for (int state = 0; state < won; state++) {
        OBJECTIVE_EDGES(edge, self, state) {
            if (edge->target == TARGET_WON)
                add_going_on(longer, edge->guard, ends, won);
            else
                objective_add_edge(longer, edge->guard, edge->target, edge->priority);
        }
        objective_end_state(longer);
    }
    add_going_on(longer, self->universe, ends, won);
    objective_end_state(longer);
    objective_free(self);
    return longer;
}

/* As in the obliging games of Chatterjee, Horn and Löding (2010), our side proposes an outcome in
 * each step, and loses if its proposals are followed for ever and the play is unfair. So a proposal
 * along an edge that awaits fairness has an odd priority below all the others. */
struct objective *objective_keeping_fairness(struct objective *self,
                                             const struct fairness *fairness)
{
    self = fair_product_of(self, fairness, true, true);
    if (!self || fairness->count == 0)
        return objective_simplify(self);
    for (int i = 0; i < self->edges.count; i++)
        self->edges.items[i].awaits =
            self->edges.items[i].target >= 0 && self->edges.items[i].priority == 0;
    objective_simplify(self);
    for (int i = 0; i < self->edges.count; i++)
        self->edges.items[i].priority += 2;
    self->hope_priority = 1;
    return self;
}

static const struct edge *edge_at(const struct objective *self, int from, const uint64_t *state)
{
    OBJECTIVE_EDGES(edge, self, from)
        if (region_has(self->space, edge->guard, state))
            return edge;
    return NULL;
}

const struct edge *objective_follow(const struct objective *self, int from, const uint64_t *state)
{
    const struct edge *edge = edge_at(self, from, state);
    while (edge && edge->is_silent)
        edge = edge_at(self, edge->target, state);
    return edge;
}
