/* Recognising a network in a circuit. The vertices are its nodes, and arcs lead from the goal down
 * to truth. An OR is a fork. An AND that reads at most one gate is a chain of its agents. */
#include "network.h"

#include <assert.h>

static bool is_or(const struct circuit_node *gate)
{
    return gate->threshold == 1;
}

static bool is_constant(const struct circuit_node *gate)
{
    return gate->threshold == 0 || gate->threshold > gate->total;
}

static bool is_network(const struct circuit *circuit)
{
    if (circuit->has_negation || circuit->has_weights)
        return false;
    struct set *used = set_new(circuit_agent_count(circuit));
    bool fits = true;
    for (int node = used->size; fits && node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        int gates_read = 0;
        for (int i = 0; !is_constant(gate) && i < gate->inputs.count; i++) {
            const int input = literal_node(gate->inputs.items[i].literal);
            gates_read += input >= used->size;
            fits &= input >= used->size || !set_has(used, input);
            if (input < used->size)
                set_add(used, input);
        }
        fits &=
            is_constant(gate) || is_or(gate) || (gate->threshold == gate->total && gates_read <= 1);
    }
    free(used);
    return fits;
}

static void add_arc(struct arc_network *self, int tail, int head, int agent)
{
    LIST_PUSH(self->heads, head);
    LIST_PUSH(self->heads, tail);
    LIST_PUSH(self->agents, agent);
}

static void add_branch(struct arc_network *self, const struct circuit *circuit, int tail,
                       int literal)
{
    if (circuit_at(circuit, literal)->is_agent)
        add_arc(self, tail, self->sink, literal_node(literal));
    else
        add_arc(self, tail, literal_node(literal), ARC_OF_NOBODY);
}

/* An agent's own vertex is free to be the end of its link. */
static void add_chain(struct arc_network *self, const struct circuit *circuit, int node)
{
    const struct circuit_node *gate = &circuit->nodes.items[node];
    int tail = node;
    int end = self->sink;
    for (int i = 0; gate->threshold > 0 && i < gate->inputs.count; i++) {
        const int input = literal_node(gate->inputs.items[i].literal);
        if (!circuit->nodes.items[input].is_agent) {
            assert(end == self->sink);
            end = input;
            continue;
        }
        add_arc(self, tail, input, input);
        tail = input;
    }
    add_arc(self, tail, end, ARC_OF_NOBODY);
}

bool arc_network_of(struct arc_network *self, const struct circuit *circuit)
{
    if (!is_network(circuit))
        return false;
    const int count = circuit->nodes.count;
    *self = (struct arc_network){.vertex_count = count + 2, .source = count, .sink = count + 1};
    add_branch(self, circuit, self->source, circuit->goal);
    for (int node = circuit_agent_count(circuit); node < count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        for (int i = 0; is_or(gate) && i < gate->inputs.count; i++)
            add_branch(self, circuit, node, gate->inputs.items[i].literal);
        if (!is_or(gate) && gate->threshold <= gate->total)
            add_chain(self, circuit, node);
    }
    int *tails = memory_new(self->heads.count, sizeof(int));
    for (int arc = 0; arc < self->heads.count; arc++)
        tails[arc] = arc_tail(self, arc);
    self->arcs_from = adjacency_group(self->vertex_count, tails, NULL, self->heads.count);
    free(tails);
    return true;
}

void arc_network_clear(struct arc_network *self)
{
    free(self->heads.items);
    free(self->agents.items);
    adjacency_free(&self->arcs_from);
}
