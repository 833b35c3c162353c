/* From a circuit to its decision diagram, gate by gate, and round each cycle to the least fixed
 * point. Within a cycle the gates go in the order in which everyone together derives them, so that
 * one round carries the winners as far forward as it can. */
#include "attempt.h"

#include "derivation.h"
#include "threshold.h"

struct attempt {
    const struct circuit *circuit;
    int *order;
    bool is_literal;
    dd *values;   /* of each node, until its last reader is done */
    int *readers; /* of each node: wires from gates that are not done */

    int_list gates; /* by component */
    int first;      /* the place of the first gate of the component in hand */
    int next;
    bool changed; /* some gate of the component has, in this round */

    struct dd_table table;
    dd winners;
    bool is_done;
};

/* A gate that not even everyone derives stays false. */
static int_list schedule_gates(const struct circuit *circuit)
{
    int_list gates = {0};
    if (!circuit->has_cycles) {
        for (int node = circuit_agent_count(circuit); node < circuit->nodes.count; node++)
            LIST_PUSH(gates, node);
        return gates;
    }
    gates = derivation_sequence(circuit);
    int *components = memory_new(gates.count, sizeof(int));
    for (int i = 0; i < gates.count; i++)
        components[i] = circuit->components[gates.items[i]];
    const int last = circuit->components[circuit->nodes.count - 1];
    const struct adjacency sorted = adjacency_group(last + 1, components, gates.items, gates.count);
    free(components);
    free(gates.items);
    free(sorted.first);
    return (int_list){sorted.items, gates.count, gates.count};
}

struct attempt *attempt_new(const struct circuit *circuit, int *order, bool is_literal)
{
    struct attempt *self = memory_new(1, sizeof(*self));
    *self = (struct attempt){.circuit = circuit,
                             .is_literal = is_literal,
                             .values = memory_new(circuit->nodes.count, sizeof(dd)),
                             .readers = memory_new(circuit->nodes.count, sizeof(int)),
                             .gates = schedule_gates(circuit)};
    self->order = order;
    for (int variable = 0; variable < circuit_agent_count(circuit); variable++)
        dd_store(&self->values[order[variable]], dd_literal(variable, true));
    for (int node = 0; node < circuit->nodes.count; node++)
        for (int i = 0; i < circuit->nodes.items[node].inputs.count; i++)
            self->readers[literal_variable(circuit->nodes.items[node].inputs.items[i].literal)]++;
    self->readers[literal_variable(circuit->goal)]++;
    return self;
}

void attempt_free(struct attempt *self)
{
    if (!self)
        return;
    dd_free_slots(self->values, self->circuit->nodes.count);
    dd_store(&self->winners, DD_FALSE);
    free(self->order);
    free(self->readers);
    free(self->gates.items);
    free(self);
}

/* A gate that is alone in its component needs one round even if it reads itself: with itself false
 * it gives all that it can ever derive. */
static void end_round(struct attempt *self)
{
    const bool again = self->changed && self->next > self->first + 1;
    self->changed = false;
    if (again) {
        self->next = self->first;
        return;
    }
    for (; self->first < self->next; self->first++) {
        const struct circuit_node *gate =
            &self->circuit->nodes.items[self->gates.items[self->first]];
        for (int i = 0; i < gate->inputs.count; i++) {
            const int input = literal_variable(gate->inputs.items[i].literal);
            if (--self->readers[input] == 0)
                dd_store(&self->values[input], DD_FALSE);
        }
    }
}

static void compile_gate(struct attempt *self, long nodes)
{
    const struct circuit *circuit = self->circuit;
    const int gate = self->gates.items[self->next];
    const dd before = self->values[gate];
    if (!threshold_diagram(&self->values[gate], &circuit->nodes.items[gate], self->values, nodes))
        return;
    self->changed |= self->values[gate] != before;
    if (++self->next == self->gates.count ||
        circuit->components[self->gates.items[self->next]] != circuit->components[gate])
        end_round(self);
}

/* With negation the winners are the supersets of the solutions: one who is there may also stay out.
 * Each node of the table is overwritten with its closure. */
static void close_upward(void *context)
{
    struct attempt *self = context;
    struct dd_node *nodes = self->table.nodes.items;
    const bool is_negated = literal_is_negated(self->circuit->goal);
    nodes[DD_FALSE].diagram = is_negated ? DD_TRUE : DD_FALSE;
    nodes[DD_TRUE].diagram = is_negated ? DD_FALSE : DD_TRUE;
    for (int i = DD_TRUE + 1; i < self->table.nodes.count; i++) {
        const dd without = nodes[nodes[i].low].diagram;
        nodes[i].diagram = dd_choose(dd_literal(nodes[i].variable, true),
                                     dd_or(without, nodes[nodes[i].high].diagram), without);
    }
    dd_store(&self->winners, nodes[self->table.root].diagram);
}

static void take_goal(void *context)
{
    struct attempt *self = context;
    const dd goal = self->values[literal_variable(self->circuit->goal)];
    dd_store(&self->winners, literal_is_negated(self->circuit->goal) ? dd_not(goal) : goal);
}

void attempt_step(struct attempt *self, long nodes)
{
    const struct circuit *circuit = self->circuit;
    const dd goal = self->values[literal_variable(circuit->goal)];
    if (self->next < self->gates.count) {
        compile_gate(self, nodes);
    } else if (circuit->has_negation && !self->is_literal) {
        self->table = dd_flatten(goal, circuit_agent_count(circuit));
        self->is_done = dd_guard_within(close_upward, self, nodes);
        free(self->table.nodes.items);
    } else {
        self->is_done = dd_guard(take_goal, self);
    }
}

double attempt_progress(const struct attempt *self)
{
    return self->is_done ? 1 : self->first / (self->gates.count + 1.0);
}

dd attempt_winners(const struct attempt *self)
{
    return self->winners;
}

const int *attempt_order(const struct attempt *self)
{
    return self->order;
}
