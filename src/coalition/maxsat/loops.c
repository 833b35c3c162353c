/* Loop formulas, as in answer set programming, added only when a model needs them.
 *
 * A gate is *unfounded* if it is true in the model but cannot be derived from the model's agents.
 * It leans on other such gates: an AND on any one among its inputs, and any other gate on all. In a
 * set of gates that lean only on each other, none can be the first to be derived unless one of the
 * inputs that are now false holds. The smallest such sets are the bottom components. */
#include "loops.h"

#include <assert.h>

#include "../oracles/circuit/derivation.h"
#include "entente/base/components.h"

enum { WORK_PER_NODE = 40 };

struct loops {
    struct circuit *circuit;
    int *literals;
    struct derivation derivation;
    struct set *model, *unfounded; /* of nodes */
    int_list first, leanings;      /* the edges from each node */
    int_list clause;
};

struct loops *loops_new(struct circuit *circuit, int *literals)
{
    assert(!circuit->has_negation && !circuit->has_weights);
    struct loops *self = memory_new(1, sizeof(*self));
    *self = (struct loops){.model = set_new(circuit->nodes.count),
                           .unfounded = set_new(circuit->nodes.count)};
    derivation_init(&self->derivation, circuit);
    self->literals = literals;
    self->circuit = circuit_keep(circuit);
    return self;
}

void loops_free(struct loops *self)
{
    if (!self)
        return;
    derivation_clear(&self->derivation);
    circuit_release(self->circuit);
    void *const blocks[] = {
        self->literals,     self->model, self->unfounded, self->first.items, self->leanings.items,
        self->clause.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* The solver forgets its model when it is given a clause. */
static void read_model(struct loops *self, const struct sat *sat)
{
    set_clear(self->model);
    set_clear(self->unfounded);
    for (int node = 0; node < self->circuit->nodes.count; node++) {
        if (!sat_holds(sat, self->literals[literal_of(node)]))
            continue;
        set_add(self->model, node);
        if (!derivation_has(&self->derivation, literal_of(node)))
            set_add(self->unfounded, node);
    }
}

static void find_leanings(struct loops *self)
{
    self->first.count = self->leanings.count = 0;
    LIST_PUSH(self->first, 0);
    for (int node = 0; node < self->circuit->nodes.count; node++) {
        const struct circuit_node *gate = &self->circuit->nodes.items[node];
        for (int i = 0; set_has(self->unfounded, node) && i < gate->inputs.count; i++) {
            const int input = literal_variable(gate->inputs.items[i].literal);
            if (!set_has(self->unfounded, input))
                continue;
            LIST_PUSH(self->leanings, input);
            if (gate->threshold == gate->total)
                break;
        }
        LIST_PUSH(self->first, self->leanings.count);
    }
}

/* A new variable stands for the loop, so that its supports are listed only once. */
static void add_formula(struct loops *self, struct sat *sat, const int *gates, int count)
{
    const int loop = sat_new_variable(sat);
    self->clause.count = 0;
    LIST_PUSH(self->clause, -loop);
    for (int i = 0; i < count; i++) {
        const struct circuit_node *gate = &self->circuit->nodes.items[gates[i]];
        for (int j = 0; j < gate->inputs.count; j++)
            if (!set_has(self->model, literal_variable(gate->inputs.items[j].literal)))
                LIST_PUSH(self->clause, self->literals[gate->inputs.items[j].literal]);
        sat_add_clause(sat, (int[]){-self->literals[literal_of(gates[i])], loop}, 2);
    }
    sat_add_clause(sat, self->clause.items, self->clause.count);
}

int loops_refute(struct loops *self, struct sat *sat, const struct set *agents, long *work)
{
    const int count = self->circuit->nodes.count;
    *work += (long)WORK_PER_NODE * count;
    derivation_begin(&self->derivation, agents, true);
    if (derivation_reaches_goal(&self->derivation))
        return 0;
    read_model(self, sat);
    find_leanings(self);
    const int *first = self->first.items;
    int *components = components_find(count, first, self->leanings.items);
    struct set *leaning_out = set_new(count);
    for (int node = 0; node < count; node++)
        for (int i = first[node]; i < first[node + 1]; i++)
            if (components[self->leanings.items[i]] != components[node])
                set_add(leaning_out, components[node]);
    for (int node = 0; node < count; node++)
        if (!set_has(self->unfounded, node) || set_has(leaning_out, components[node]))
            components[node] = -1;
    struct adjacency loops = adjacency_group(count, components, NULL, count);
    int found = 0;
    for (int i = 0; i < count; i++) {
        if (loops.first[i + 1] == loops.first[i])
            continue;
        add_formula(self, sat, loops.items + loops.first[i], loops.first[i + 1] - loops.first[i]);
        found++;
    }
    adjacency_free(&loops);
    free(leaning_out);
    free(components);
    assert(found > 0);
    return found;
}
