/* Static variable orders for a circuit's diagram.
 *
 * A level of the diagram must remember as much as crosses that cut of the circuit. So two of the
 * heuristics lay the circuit out as a graph, greedily for a small vertex separation. The third is
 * the usual depth-first search, which keeps each independent subtree together. */
#include "compilation.h"
#include "derivation.h"
#include "entente/base/heap.h"
#include "entente/base/ranking.h"

enum heuristic {
    CLOSE_THE_MOST,
    OPEN_THE_FEWEST,
    DEPTH_FIRST = VARIABLE_ORDER_DEPTH_FIRST,
    HEURISTICS
};

/* A node with more neighbours than this to go is too far from being closed to count. */
enum { MOST_OPEN = 64, WHOLE = 1 << 20 };

struct layout {
    const struct circuit *circuit;
    enum heuristic heuristic;
    struct adjacency neighbours;
    struct set *placed;
    int *touched; /* when a neighbour was first placed, from 1 */
    int *open;    /* neighbours that are not placed */
    int64_t *keys;
    heap queue; /* an entry is stale if its key is not the node's */
    int_list *order;
};

static struct adjacency find_neighbours(const struct circuit *circuit)
{
    int_list ends[2] = {0};
    for (int node = 0; node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        for (int i = 0; i < 2 * gate->inputs.count; i++) {
            LIST_PUSH(ends[i % 2], node);
            LIST_PUSH(ends[1 - i % 2], literal_variable(gate->inputs.items[i / 2].literal));
        }
    }
    const struct adjacency neighbours =
        adjacency_group(circuit->nodes.count, ends[0].items, ends[1].items, ends[0].count);
    free(ends[0].items);
    free(ends[1].items);
    return neighbours;
}

static void lower_key(struct layout *self, int node, int64_t amount)
{
    self->keys[node] -= amount;
    if (self->touched[node] && !set_has(self->placed, node))
        heap_push(&self->queue, (struct heap_entry){self->keys[node], self->touched[node], node});
}

static void lower_neighbours(struct layout *self, int node, int64_t amount)
{
    const struct adjacency *neighbours = &self->neighbours;
    for (int i = neighbours->first[node]; amount != 0 && i < neighbours->first[node + 1]; i++)
        lower_key(self, neighbours->items[i], amount);
}

static void touch(struct layout *self, int node, int time)
{
    if (self->touched[node])
        return;
    self->touched[node] = time;
    lower_key(self, node, 0);
    if (self->heuristic == OPEN_THE_FEWEST && !self->circuit->nodes.items[node].is_agent)
        lower_neighbours(self, node, 1);
}

/* What each remaining neighbour does towards closing a placed node. */
static int64_t share(int open)
{
    return open > 0 && open <= MOST_OPEN ? WHOLE / open : 0;
}

/* To open the fewest, a node's key is the number of gates that it would touch for the first time.
 * To close the most, it is one if the node would stay open, less its shares in closing others. */
static void place(struct layout *self, int node, int time)
{
    const bool closes = self->heuristic == CLOSE_THE_MOST;
    set_add(self->placed, node);
    if (self->circuit->nodes.items[node].is_agent)
        LIST_PUSH(*self->order, node);
    if (closes)
        lower_neighbours(self, node, share(self->open[node]));
    for (int i = self->neighbours.first[node]; i < self->neighbours.first[node + 1]; i++) {
        const int other = self->neighbours.items[i];
        const int open = --self->open[other];
        touch(self, other, time);
        if (closes && set_has(self->placed, other))
            lower_neighbours(self, other, share(open) - share(open + 1));
        else if (closes && open == 0)
            lower_key(self, other, WHOLE);
    }
}

/* With cycles it is far better to begin where derivations do. A level then remembers which facts
 * hold so far, and not every way in which the goal could still follow from them. */
static int first_node(const struct circuit *circuit)
{
    const int_list gates = circuit->has_cycles ? derivation_sequence(circuit) : (int_list){0};
    const int first = gates.count > 0 ? gates.items[0] : literal_variable(circuit->goal);
    free(gates.items);
    return first;
}

static void lay_out(const struct circuit *circuit, enum heuristic heuristic, int_list *order)
{
    const int count = circuit->nodes.count;
    struct layout self = {.circuit = circuit,
                          .heuristic = heuristic,
                          .neighbours = find_neighbours(circuit),
                          .placed = set_new(count),
                          .touched = memory_new(count, sizeof(int)),
                          .open = memory_new(count, sizeof(int)),
                          .keys = memory_new(count, sizeof(int64_t)),
                          .order = order};
    for (int node = 0; node < count; node++) {
        self.open[node] = self.neighbours.first[node + 1] - self.neighbours.first[node];
        if (heuristic == OPEN_THE_FEWEST && !circuit->nodes.items[node].is_agent)
            lower_neighbours(&self, node, -1);
    }
    touch(&self, first_node(circuit), 1);
    for (int time = 2; self.queue.count > 0;) {
        const struct heap_entry entry = heap_pop(&self.queue);
        if (entry.key == self.keys[entry.item] && !set_has(self.placed, entry.item))
            place(&self, entry.item, time++);
    }
    adjacency_free(&self.neighbours);
    free(self.placed);
    free(self.touched);
    free(self.open);
    free(self.keys);
    free(self.queue.items);
}

/* A gate's heavier inputs come first, as suits a vote. Without weights its gates precede its
 * agents. Among equals, those that more gates read come first. */
static void search_depth_first(const struct circuit *circuit, int_list *order)
{
    int *readers = memory_new(circuit->nodes.count, sizeof(int));
    for (int node = 0; node < circuit->nodes.count; node++)
        for (int i = 0; i < circuit->nodes.items[node].inputs.count; i++)
            readers[literal_variable(circuit->nodes.items[node].inputs.items[i].literal)]++;
    struct set *seen = set_new(circuit->nodes.count);
    LIST(struct ranked) stack = {0};
    LIST_PUSH(stack, (struct ranked){0, -literal_variable(circuit->goal)});
    while (stack.count > 0) {
        const int node = -stack.items[--stack.count].item;
        const struct circuit_node *gate = &circuit->nodes.items[node];
        if (set_has(seen, node))
            continue;
        set_add(seen, node);
        if (gate->is_agent)
            LIST_PUSH(*order, node);
        for (int i = 0; i < gate->inputs.count; i++) {
            const struct wire wire = gate->inputs.items[i];
            const struct circuit_node *input = circuit_at(circuit, wire.literal);
            const double key =
                (double)wire.weight - 1.0 / (1 + readers[literal_variable(wire.literal)]);
            const bool leads =
                circuit->has_weights ? input->total > input->inputs.count : !input->is_agent;
            LIST_PUSH(stack,
                      (struct ranked){leads ? key + 1 : key, -literal_variable(wire.literal)});
        }
        ranking_sort(stack.items + stack.count - gate->inputs.count, gate->inputs.count);
    }
    free(stack.items);
    free(seen);
    free(readers);
}

/* In a vote every gate reads everyone, so there is nothing to lay out. A search from the goal does
 * badly on cycles. */
int variable_order_count(const struct circuit *circuit)
{
    return circuit->has_weights ? 1 : circuit->has_cycles ? DEPTH_FIRST : HEURISTICS;
}

int *variable_order(const struct circuit *circuit, int heuristic)
{
    const int count = circuit_agent_count(circuit);
    int_list order = {0};
    if (circuit->has_weights || heuristic == DEPTH_FIRST)
        search_depth_first(circuit, &order);
    else
        lay_out(circuit, heuristic, &order);
    struct set *others = set_new_full(count);
    for (int i = 0; i < order.count; i++)
        set_remove(others, order.items[i]);
    SET_EACH(agent, others)
        LIST_PUSH(order, agent);
    free(others);
    return order.items;
}
