/* A circuit as a drawing, with the goal on top as in a fault tree. What is marked is one derivation
 * of the goal from the answer. */
#include "entente/formats/drawing.h"

#include "decimal.h"

/* A drawing with a fan shows so many marked inputs of a gate. */
enum { MOST_MARKED_INPUTS = 16 };

struct drafter {
    const struct circuit *circuit;
    const struct drawing_options *options;
    struct drawing drawing;
    unsigned *marks; /* of each node of the circuit */
    int *times;      /* at which each node came to hold, from 1; or 0 */
    int *places;     /* of each node in the drawing, plus one; or 0 */
    int_list placed; /* the reverse */
};

static void write_weight(FILE *out, const struct circuit_node *gate, int64_t weight)
{
    char *text = decimal_format((struct decimal){.digits = weight, .places = gate->decimals});
    fputs(text, out);
    free(text);
}

static bool has_weights(const struct circuit_node *gate)
{
    return gate->total != gate->inputs.count || gate->decimals > 0;
}

static void write_connective(FILE *out, const struct circuit_node *gate)
{
    if (gate->inputs.count == 0) {
        fputs(gate->threshold == 0 ? "TRUE" : "FALSE", out);
    } else if (!has_weights(gate) && (gate->threshold == 1 || gate->threshold == gate->total)) {
        fputs(gate->threshold == 1 ? "OR" : "AND", out);
    } else {
        write_weight(out, gate, gate->threshold);
        fputs(" of ", out);
        write_weight(out, gate, gate->total);
    }
}

static bool holds(const struct drafter *self, int literal)
{
    return (self->times[literal_variable(literal)] > 0) != literal_is_negated(literal);
}

/* One pass settles a circuit without cycles, since a gate comes after its inputs. */
static void evaluate_in_order(struct drafter *self)
{
    for (int number = circuit_agent_count(self->circuit); number < self->circuit->nodes.count;
         number++) {
        const struct circuit_node *gate = &self->circuit->nodes.items[number];
        int64_t weight = 0;
        for (int i = 0; i < gate->inputs.count; i++)
            weight += holds(self, gate->inputs.items[i].literal) ? gate->inputs.items[i].weight : 0;
        self->times[number] = weight >= gate->threshold;
    }
}

/* Forward chaining. A circuit with cycles has no negation. */
static void evaluate_by_chaining(struct drafter *self)
{
    const int count = self->circuit->nodes.count;
    int_list inputs = {0};
    int_list gates = {0};
    int_list queue = {0};
    LIST(int64_t) weights = {0};
    int64_t *lacking = memory_new(count, sizeof(*lacking));
    for (int number = 0; number < count; number++) {
        const struct circuit_node *node = &self->circuit->nodes.items[number];
        lacking[number] = node->is_agent ? !self->times[number] : node->threshold;
        if (lacking[number] <= 0)
            LIST_PUSH(queue, number);
        for (int i = 0; i < node->inputs.count; i++) {
            LIST_PUSH(inputs, literal_variable(node->inputs.items[i].literal));
            LIST_PUSH(gates, number);
            LIST_PUSH(weights, node->inputs.items[i].weight);
        }
    }
    struct adjacency uses = adjacency_group(count, inputs.items, NULL, inputs.count);
    for (int next = 0; next < queue.count; next++) {
        const int number = queue.items[next];
        self->times[number] = next + 1;
        for (int i = uses.first[number]; gates.items && i < uses.first[number + 1]; i++) {
            const int gate = gates.items[uses.items[i]];
            if (lacking[gate] > 0 && (lacking[gate] -= weights.items[uses.items[i]]) <= 0)
                LIST_PUSH(queue, gate);
        }
    }
    adjacency_free(&uses);
    void *const blocks[] = {inputs.items, gates.items, queue.items, weights.items, lacking};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Whether an input is a reason for its gate's value. In a cycle, only an earlier one is. */
static bool is_reason(const struct drafter *self, int gate, int literal)
{
    const struct circuit_node *input = circuit_at(self->circuit, literal);
    if (holds(self, literal) != holds(self, literal_of(gate)))
        return false;
    if (input->is_agent)
        return self->marks[literal_variable(literal)] & MARK_MEMBER;
    return !self->circuit->has_cycles || self->times[literal_variable(literal)] < self->times[gate];
}

static void mark_derivation(struct drafter *self)
{
    int_list stack = {0};
    LIST_PUSH(stack, literal_variable(self->circuit->goal));
    self->marks[stack.items[0]] |= MARK_ROUTE;
    while (stack.count > 0) {
        const int number = stack.items[--stack.count];
        const struct circuit_node *gate = &self->circuit->nodes.items[number];
        for (int i = 0; i < gate->inputs.count; i++) {
            const int literal = gate->inputs.items[i].literal;
            if (self->marks[literal_variable(literal)] & MARK_ROUTE ||
                !is_reason(self, number, literal))
                continue;
            self->marks[literal_variable(literal)] |= MARK_ROUTE;
            LIST_PUSH(stack, literal_variable(literal));
        }
    }
    free(stack.items);
}

static void mark(struct drafter *self, const struct marks *marks)
{
    const struct names *agents = &self->circuit->agents;
    for (int agent = 0; agent < names_count(agents); agent++) {
        const char *name = names_at(agents, agent);
        self->marks[agent] = (names_find(&marks->answer, name) >= 0 ? MARK_MEMBER : 0) |
                             (names_find(&marks->block, name) >= 0 ? MARK_BLOCK : 0) |
                             (names_find(&marks->core, name) >= 0 ? MARK_CORE : 0);
        self->times[agent] = marks->question == ASKS_OF_BLOCK
                                 ? !(self->marks[agent] & MARK_BLOCK)
                                 : !!(self->marks[agent] & MARK_MEMBER);
    }
    if (names_count(&marks->answer) == 0 && !marks->question)
        return;
    if (self->circuit->has_cycles)
        evaluate_by_chaining(self);
    else
        evaluate_in_order(self);
    if (holds(self, self->circuit->goal))
        mark_derivation(self);
    self->drawing.is_solved = marks->question != ASKS_NOTHING;
    for (int number = 0; self->drawing.is_solved && number < self->circuit->nodes.count; number++)
        self->marks[number] |= self->times[number] ? MARK_WON : 0;
}

/* Adds a node to the drawing, if it is not there and there is room. */
static void place(struct drafter *self, int number)
{
    if (self->places[number] || self->placed.count >= self->options->most_nodes)
        return;
    const struct circuit_node *node = &self->circuit->nodes.items[number];
    struct drawing_node drawn = {.name = node->name ? text_copy(node->name) : NULL,
                                 .label = node->label ? text_copy(node->label) : NULL,
                                 .is_leaf = node->is_agent,
                                 .is_goal = self->circuit->goal == literal_of(number),
                                 .marks = self->marks[number]};
    /* A gate that only passes on its one input is neither AND nor OR. */
    if (!node->is_agent && (node->inputs.count != 1 || node->threshold != 1 || has_weights(node))) {
        struct text_builder builder;
        write_connective(text_begin(&builder), node);
        drawn.rule = text_end(&builder);
    }
    LIST_PUSH(self->drawing.nodes, drawn);
    LIST_PUSH(self->placed, number);
    self->places[number] = self->placed.count;
}

/* Places, breadth first, up to so many inputs of each gate: those with a mark, or any. */
static void spread(struct drafter *self, unsigned mark, int fan)
{
    for (int next = 0; next < self->placed.count; next++) {
        const struct circuit_node *gate = &self->circuit->nodes.items[self->placed.items[next]];
        const int before = self->placed.count;
        for (int i = 0; i < gate->inputs.count && self->placed.count - before < fan; i++)
            if (!mark || self->marks[literal_variable(gate->inputs.items[i].literal)] & mark)
                place(self, literal_variable(gate->inputs.items[i].literal));
    }
}

static void draw_wires(struct drafter *self, int from)
{
    const int number = self->placed.items[from];
    const struct circuit_node *gate = &self->circuit->nodes.items[number];
    for (int i = 0, unmarked = 0; i < gate->inputs.count; i++) {
        const struct wire wire = gate->inputs.items[i];
        struct drawing_edge edge = {.from = from,
                                    .to = self->places[literal_variable(wire.literal)] - 1,
                                    .is_dashed = literal_is_negated(wire.literal)};
        if (self->marks[number] & MARK_ROUTE && is_reason(self, number, wire.literal))
            edge.marks = MARK_ROUTE;
        /* An arrow to a later node may be all that holds that in place. */
        const bool is_spare = self->options->fan && !edge.marks && edge.to < from;
        if (edge.to < 0 || (is_spare && unmarked++ >= self->options->fan)) {
            self->drawing.nodes.items[from].omitted++;
            self->drawing.is_partial = true;
            continue;
        }
        if (edge.is_dashed) {
            edge.label = text_copy("not");
        } else if (has_weights(gate)) {
            struct text_builder builder;
            write_weight(text_begin(&builder), gate, wire.weight);
            edge.label = text_end(&builder);
        }
        LIST_PUSH(self->drawing.edges, edge);
    }
}

struct drawing drawing_of_circuit(const struct circuit *circuit, const struct marks *marks,
                                  const struct drawing_options *options)
{
    const int count = circuit->nodes.count;
    const int goal = literal_variable(circuit->goal);
    struct drafter self = {.circuit = circuit,
                           .options = options,
                           .drawing.is_circuit = true,
                           .marks = memory_new(count, sizeof(unsigned)),
                           .times = memory_new(count, sizeof(int)),
                           .places = memory_new(count, sizeof(int))};
    mark(&self, marks);
    if (options->fan) {
        place(&self, goal);
        spread(&self, MARK_ROUTE, MOST_MARKED_INPUTS);
        spread(&self, MARK_BLOCK | MARK_CORE, options->fan);
        spread(&self, 0, options->fan);
    } else {
        /* Where there are cycles, Graphviz puts the first node on top. */
        if (options->is_brief)
            place(&self, goal);
        for (int number = 0; number < count; number++)
            place(&self, number);
    }
    self.drawing.is_partial = self.placed.count < count;
    for (int from = 0; from < self.placed.count; from++)
        draw_wires(&self, from);
    if (literal_is_negated(circuit->goal) && self.places[goal]) {
        LIST_PUSH(self.drawing.edges,
                  (struct drawing_edge){.from = self.placed.count, .to = self.places[goal] - 1});
        LIST_PUSH(
            self.drawing.nodes,
            (struct drawing_node){
                .rule = text_copy("NOT"),
                .is_goal = true,
                .marks = self.drawing.is_solved && holds(&self, circuit->goal) ? MARK_WON : 0});
    }
    free(self.marks);
    free(self.times);
    free(self.places);
    free(self.placed.items);
    return self.drawing;
}
