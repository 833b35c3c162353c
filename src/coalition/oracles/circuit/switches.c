/* Recognising a contact network in a circuit, as in a graph whose nodes or links may fail. */
#include "switches.h"

enum { MOST_SUCCESSORS = 60, MOST_VISITS = 5000000, NONE = -1, WIRED = -2 };

enum role { ALWAYS, NEVER, ANY_INPUT, SERIES, NOT_LINEAR };

struct wiring {
    const struct circuit *circuit;
    struct switches *switches;
    int *entries;   /* the first switch of each node, or 0 */
    int_list exits; /* the node that each switch leads to, NONE for the sink, or WIRED */
    int *seen;      /* by which switch each node was last visited, plus one */
    long visits;
};

static bool is_constant(const struct circuit_node *node)
{
    return !node->is_agent && (node->threshold == 0 || node->threshold > node->total);
}

/* Of a gate in series, also finds the one other gate that it needs, or NONE. */
static enum role role_of(const struct circuit *circuit, const struct circuit_node *gate, int *tail)
{
    *tail = NONE;
    if (gate->is_agent)
        return SERIES;
    if (is_constant(gate))
        return gate->threshold == 0 ? ALWAYS : NEVER;
    if (gate->threshold == 1)
        return ANY_INPUT;
    if (gate->threshold < gate->total)
        return NOT_LINEAR;
    for (int i = 0; i < gate->inputs.count; i++) {
        const int literal = gate->inputs.items[i].literal;
        const struct circuit_node *input = circuit_at(circuit, literal);
        if (is_constant(input) && input->threshold > 0)
            return NEVER;
        if (input->is_agent || is_constant(input))
            continue;
        if (*tail != NONE)
            return NOT_LINEAR;
        *tail = literal_variable(literal);
    }
    return SERIES;
}

static void add_wire(struct switches *switches, int from, int to)
{
    LIST_PUSH(switches->from, from);
    LIST_PUSH(switches->to, to);
}

static void add_switch(struct wiring *self, int node, int agent, int tail)
{
    const int number = self->switches->owners.count;
    LIST_PUSH(self->switches->owners, agent);
    LIST_PUSH(self->exits, tail);
    if (!self->entries[node]) {
        self->entries[node] = number;
        return;
    }
    add_wire(self->switches, number - 1, number);
    self->exits.items[number - 1] = WIRED;
}

/* The first of the switches that a node has in series, or 0 if it has none. */
static int entry_of(struct wiring *self, int node, int tail)
{
    const struct circuit_node *gate = &self->circuit->nodes.items[node];
    if (self->entries[node])
        return self->entries[node];
    if (gate->is_agent)
        add_switch(self, node, node, NONE);
    for (int i = 0; i < gate->inputs.count; i++)
        if (circuit_at(self->circuit, gate->inputs.items[i].literal)->is_agent)
            add_switch(self, node, literal_variable(gate->inputs.items[i].literal), tail);
    return self->entries[node];
}

/* Wires a switch to all that it reaches without passing another. */
static bool wire_onward(struct wiring *self, int from)
{
    int_list stack = {0};
    LIST_PUSH(stack, self->exits.items[from]);
    int successors = 0;
    bool is_linear = true;
    bool reaches_sink = false;
    while (stack.count > 0 && is_linear && !reaches_sink) {
        const int node = stack.items[--stack.count];
        reaches_sink = node == NONE;
        if (reaches_sink || self->seen[node] == from + 1)
            continue;
        self->seen[node] = from + 1;
        const struct circuit_node *gate = &self->circuit->nodes.items[node];
        int tail = NONE;
        const enum role role = role_of(self->circuit, gate, &tail);
        for (int i = 0; role == ANY_INPUT && i < gate->inputs.count; i++)
            LIST_PUSH(stack, literal_variable(gate->inputs.items[i].literal));
        if (role == SERIES && entry_of(self, node, tail)) {
            add_wire(self->switches, from, self->entries[node]);
            successors++;
        } else if (role == SERIES || role == ALWAYS) {
            LIST_PUSH(stack, tail);
        }
        self->visits += gate->inputs.count + 1;
        is_linear =
            role != NOT_LINEAR && successors <= MOST_SUCCESSORS && self->visits <= MOST_VISITS;
    }
    if (reaches_sink)
        add_wire(self->switches, from, TERMINAL);
    free(stack.items);
    return is_linear;
}

struct switches *switches_of(const struct circuit *circuit)
{
    if (circuit->has_negation)
        return NULL;
    struct wiring self = {.circuit = circuit,
                          .switches = memory_new(1, sizeof(struct switches)),
                          .entries = memory_new(circuit->nodes.count, sizeof(int)),
                          .seen = memory_new(circuit->nodes.count, sizeof(int))};
    self.switches->agent_count = circuit_agent_count(circuit);
    LIST_PUSH(self.switches->owners, -1);
    LIST_PUSH(self.exits, literal_variable(circuit->goal));
    bool is_linear = true;
    for (int from = TERMINAL; is_linear && from < self.exits.count; from++)
        is_linear = self.exits.items[from] == WIRED || wire_onward(&self, from);
    free(self.entries);
    free(self.exits.items);
    free(self.seen);
    if (is_linear)
        return self.switches;
    switches_free(self.switches);
    return NULL;
}

void switches_free(struct switches *self)
{
    if (!self)
        return;
    free(self->owners.items);
    free(self->from.items);
    free(self->to.items);
    free(self);
}
