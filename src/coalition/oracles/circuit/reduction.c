/* Fault-tree reduction by contraction and factorisation, as in Faunet (Platz and Olsen, 1976).
 *
 * A gate that only one gate of its own kind reads is merged into that. Leaves that are read by the
 * very same gates, all AND or all OR, become one leaf. Each makes room for the other, so they take
 * turns. What is left has a diagram several times smaller, on which orders are cheap to try. */
#include "reduction.h"

#include <string.h>

#include "entente/base/adjacency.h"

/* This bounds both the work and the depth of a group. */
enum { MOST_ROUNDS = 32, MERGED = -1 };

enum gate_kind { GATE_AND, GATE_OR, GATE_OTHER };

static enum gate_kind kind_of(const struct circuit_node *gate)
{
    if (gate->is_agent || gate->total != gate->inputs.count || gate->total == 0)
        return GATE_OTHER;
    return gate->threshold == gate->total ? GATE_AND : gate->threshold == 1 ? GATE_OR : GATE_OTHER;
}

/* For each node, the gates that read it in rising order: as a negated literal if they read it so.
 */
static struct adjacency find_readers(const struct circuit *circuit)
{
    int_list inputs = {0};
    int_list gates = {0};
    for (int node = 0; node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        for (int i = 0; i < gate->inputs.count; i++) {
            LIST_PUSH(inputs, literal_variable(gate->inputs.items[i].literal));
            LIST_PUSH(gates, literal_of(node) + literal_is_negated(gate->inputs.items[i].literal));
        }
    }
    const struct adjacency readers =
        adjacency_group(circuit->nodes.count, inputs.items, gates.items, inputs.count);
    free(inputs.items);
    free(gates.items);
    return readers;
}

/* One round, from one circuit to the next. */
struct round {
    const struct circuit *old;
    struct adjacency readers;
    struct circuit *next;
    int *places; /* of each old node in the next circuit, or MERGED */
};

static int reader_count(const struct round *round, int node)
{
    return round->readers.first[node + 1] - round->readers.first[node];
}

/* The kind that all of a node's readers have, if none negates it. */
static enum gate_kind kind_of_readers(const struct round *round, int node)
{
    const int *readers = round->readers.items + round->readers.first[node];
    if (reader_count(round, node) == 0 || node == literal_variable(round->old->goal))
        return GATE_OTHER;
    const enum gate_kind kind = kind_of(circuit_at(round->old, readers[0]));
    for (int i = 0; i < reader_count(round, node); i++)
        if (literal_is_negated(readers[i]) || kind_of(circuit_at(round->old, readers[i])) != kind)
            return GATE_OTHER;
    return kind;
}

static int compare_readers(const struct round *round, int node, int other)
{
    if (reader_count(round, node) != reader_count(round, other))
        return reader_count(round, node) - reader_count(round, other);
    const int *first = round->readers.first;
    return memcmp(round->readers.items + first[node], round->readers.items + first[other],
                  reader_count(round, node) * sizeof(int));
}

static int by_readers(const void *a, const void *b, void *round)
{
    const int order = compare_readers(round, *(const int *)a, *(const int *)b);
    return order ? order : *(const int *)a - *(const int *)b;
}

/* Of the leaves with the same readers, the first stays and stands for all. */
static void factorise(struct reduction *self, struct round *round)
{
    const int count = self->leaves.count;
    int *sorted = memory_new(count, sizeof(int));
    for (int leaf = 0; leaf < count; leaf++)
        sorted[leaf] = leaf;
    qsort_r(sorted, count, sizeof(int), by_readers, round);
    for (int first = 0, end = 1; first < count; first = end++) {
        const enum gate_kind kind = kind_of_readers(round, sorted[first]);
        while (kind != GATE_OTHER && end < count &&
               compare_readers(round, sorted[first], sorted[end]) == 0)
            round->places[sorted[end++]] = MERGED;
        if (end == first + 1)
            continue;
        struct group group = {.needs_all = kind == GATE_AND};
        for (int i = first; i < end; i++)
            LIST_PUSH(group.parts, self->leaves.items[sorted[i]]);
        self->leaves.items[sorted[first]] = self->groups.count;
        LIST_PUSH(self->groups, group);
    }
    free(sorted);

    self->leaves.count = 0;
    for (int leaf = 0; leaf < count; leaf++) {
        if (round->places[leaf] == MERGED)
            continue;
        round->places[leaf] =
            circuit_add_agent(round->next, names_at(&round->old->agents, leaf), 0);
        self->leaves.items[self->leaves.count++] = self->leaves.items[leaf];
    }
}

/* Whether a gate's readers can read its inputs in its place. A gate of one input always can give
 * way, and so must take in no other, whose inputs would then reach a reader of the wrong kind. */
static bool is_contracted(const struct round *round, int node)
{
    const struct circuit_node *gate = &round->old->nodes.items[node];
    if (kind_of(gate) == GATE_OTHER || node == literal_variable(round->old->goal))
        return false;
    if (gate->inputs.count == 1)
        return literal_variable(gate->inputs.items[0].literal) < node;
    const int reader = round->readers.items[round->readers.first[node]];
    return reader_count(round, node) == 1 && kind_of_readers(round, node) == kind_of(gate) &&
           circuit_at(round->old, reader)->inputs.count > 1;
}

static void copy_inputs(const struct round *round, int node, int *last_reader)
{
    const struct circuit_node *gate = &round->old->nodes.items[node];
    const enum gate_kind kind = kind_of(gate);
    const int place = round->places[node];
    LIST(struct wire) stack = {0};
    for (int i = gate->inputs.count - 1; i >= 0; i--)
        LIST_PUSH(stack, gate->inputs.items[i]);
    while (stack.count > 0) {
        const struct wire wire = stack.items[--stack.count];
        const int input = round->places[literal_variable(wire.literal)];
        const struct circuit_node *below = circuit_at(round->old, wire.literal);
        for (int i = below->inputs.count - 1; input == MERGED && i >= 0; i--)
            LIST_PUSH(stack, (struct wire){circuit_input(round->old, wire.literal, i).literal,
                                           wire.weight});
        if (input == MERGED || (kind != GATE_OTHER && last_reader[wire.literal] == node + 1))
            continue;
        last_reader[wire.literal] = node + 1;
        circuit_connect(round->next, place, literal_of(input) + literal_is_negated(wire.literal),
                        wire.weight);
    }
    struct circuit_node *copy = &round->next->nodes.items[place];
    copy->threshold = kind == GATE_AND ? copy->total : gate->threshold;
    free(stack.items);
}

static struct circuit *reduce_once(struct reduction *self, const struct circuit *old)
{
    struct round round = {.old = old,
                          .readers = find_readers(old),
                          .next = circuit_new(),
                          .places = memory_new(old->nodes.count, sizeof(int))};
    factorise(self, &round);
    const int first_gate = circuit_agent_count(old);
    for (int node = first_gate; node < old->nodes.count; node++)
        round.places[node] =
            is_contracted(&round, node) ? MERGED : circuit_add_gate(round.next, NULL, 0);
    int *last_reader = memory_new(literal_of(old->nodes.count), sizeof(int));
    for (int node = first_gate; node < old->nodes.count; node++)
        if (round.places[node] != MERGED)
            copy_inputs(&round, node, last_reader);

    const int goal =
        literal_of(round.places[literal_variable(old->goal)]) + literal_is_negated(old->goal);
    circuit_finish_derived(round.next, goal);
    adjacency_free(&round.readers);
    free(round.places);
    free(last_reader);
    return round.next;
}

struct reduction reduction_of(const struct circuit *whole)
{
    struct reduction self = {0};
    for (int agent = 0; agent < circuit_agent_count(whole); agent++) {
        LIST_PUSH(self.groups, (struct group){0});
        LIST_PUSH(self.leaves, agent);
    }
    self.circuit = reduce_once(&self, whole);
    for (int rounds = 1, before = whole->nodes.count;
         rounds < MOST_ROUNDS && self.circuit->nodes.count < before; rounds++) {
        struct circuit *old = self.circuit;
        before = old->nodes.count;
        self.circuit = reduce_once(&self, old);
        circuit_release(old);
    }
    return self;
}

void reduction_clear(struct reduction *reduction)
{
    circuit_release(reduction->circuit);
    for (int i = 0; i < reduction->groups.count; i++)
        free(reduction->groups.items[i].parts.items);
    free(reduction->groups.items);
    free(reduction->leaves.items);
}
