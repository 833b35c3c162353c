/* Simplifies a circuit by dominators, constants and structural hashing.
 *
 * A node is *necessary* if the goal cannot hold without it. The new goal asks for each such node
 * outright, so its users may take it as true. Where a play goes through the same network once for
 * each packet, the copies differ only in the necessary gate that follows them, and become one. */
#include "simplify.h"

#include "entente/base/guard.h"
#include "entente/base/interner.h"

enum { NONE = -1, ALWAYS = -1, NEVER = -2, CLIMBS_PER_NODE = 100 };

struct simplifier {
    const struct circuit *circuit;
    struct circuit *result;
    int *dominators; /* of each node: an earlier one that holds whenever it does, or NONE */
    int *depths;     /* the length of that chain */
    long climbs_left;
    struct set *necessary;
    int *images;            /* of each node: a node of the result, ALWAYS or NEVER */
    struct interner shapes; /* of the result's gates, in their order */
    int_list inputs, conjuncts;
};

static void free_simplifier(void *context)
{
    struct simplifier *self = context;
    circuit_release(self->result);
    interner_free(&self->shapes);
    void *const blocks[] = {
        self->dominators,      self->depths, self->necessary, self->images, self->inputs.items,
        self->conjuncts.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Long chains would take quadratic time, so in the end this gives up. */
static int common_dominator(struct simplifier *self, int first, int second)
{
    while (first != second) {
        if (first == NONE || second == NONE || self->climbs_left-- <= 0)
            return NONE;
        if (first > second)
            first = self->dominators[first];
        else
            second = self->dominators[second];
    }
    return first;
}

/* An AND needs each of its inputs, and takes the one with the longest chain. */
static void find_dominator(struct simplifier *self, int node)
{
    const struct circuit_node *gate = &self->circuit->nodes.items[node];
    int found = NONE;
    for (int i = 0; gate->threshold > 0 && i < gate->inputs.count; i++) {
        const int input = literal_variable(gate->inputs.items[i].literal);
        if (i > 0 && gate->threshold < gate->total)
            found = common_dominator(self, found, input);
        else if (i == 0 || self->depths[input] > self->depths[found])
            found = input;
    }
    self->dominators[node] = found;
    self->depths[node] = found == NONE ? 0 : self->depths[found] + 1;
}

static void find_necessary(struct simplifier *self)
{
    const struct circuit *circuit = self->circuit;
    for (int node = 0; node < circuit->nodes.count; node++)
        find_dominator(self, node);
    set_add(self->necessary, literal_variable(circuit->goal));
    for (int node = circuit->nodes.count - 1; node >= 0; node--) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        if (!set_has(self->necessary, node))
            continue;
        if (self->dominators[node] != NONE)
            set_add(self->necessary, self->dominators[node]);
        for (int i = 0; gate->threshold == gate->total && i < gate->inputs.count; i++)
            set_add(self->necessary, literal_variable(gate->inputs.items[i].literal));
    }
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* The result's gate with these inputs, which is made if it is new. */
static int find_gate(struct simplifier *self, const int_list *inputs, int threshold)
{
    interner_draft_int(&self->shapes, threshold);
    for (int i = 0; i < inputs->count; i++)
        interner_draft_int(&self->shapes, inputs->items[i]);
    const int gate = circuit_agent_count(self->circuit) + interner_close(&self->shapes);
    if (gate < self->result->nodes.count)
        return gate;
    circuit_add_gate(self->result, NULL, 0);
    self->result->nodes.items[gate].threshold = threshold;
    for (int i = 0; i < inputs->count; i++)
        circuit_connect(self->result, gate, literal_of(inputs->items[i]), 1);
    return gate;
}

/* The image of a gate that needs so many of these nodes of the result. */
static int combine(struct simplifier *self, int_list *inputs, int64_t threshold)
{
    if (threshold <= 0)
        return ALWAYS;
    if (threshold > inputs->count)
        return NEVER;
    qsort(inputs->items, inputs->count, sizeof(int), ascending);
    if (threshold == 1 || threshold == inputs->count) {
        int kept = 1;
        for (int i = 1; i < inputs->count; i++)
            if (inputs->items[i] != inputs->items[kept - 1])
                inputs->items[kept++] = inputs->items[i];
        inputs->count = kept;
        threshold = threshold == 1 ? 1 : kept;
    }
    return inputs->count == 1 ? inputs->items[0] : find_gate(self, inputs, (int)threshold);
}

static int image_of(struct simplifier *self, int node)
{
    const struct circuit_node *gate = &self->circuit->nodes.items[node];
    if (gate->is_agent)
        return circuit_add_agent(self->result, gate->name, 0);
    int64_t threshold = gate->threshold;
    self->inputs.count = 0;
    for (int i = 0; i < gate->inputs.count; i++) {
        const int input = self->images[literal_variable(gate->inputs.items[i].literal)];
        if (input >= 0)
            LIST_PUSH(self->inputs, input);
        threshold -= input == ALWAYS;
    }
    return combine(self, &self->inputs, threshold);
}

/* Returns the result's goal. */
static int rebuild(struct simplifier *self)
{
    int needed = 0;
    for (int node = 0; node < self->circuit->nodes.count; node++) {
        const int image = image_of(self, node);
        self->images[node] = set_has(self->necessary, node) ? ALWAYS : image;
        if (!set_has(self->necessary, node) || image == ALWAYS)
            continue;
        needed++;
        if (image != NEVER)
            LIST_PUSH(self->conjuncts, image);
    }
    const int goal = combine(self, &self->conjuncts, needed);
    return goal >= 0 ? goal : find_gate(self, &(int_list){0}, goal == NEVER);
}

struct circuit *circuit_simplified(struct circuit *circuit)
{
    if (circuit->has_cycles || circuit->has_negation || circuit->has_weights)
        return circuit_keep(circuit);
    const int count = circuit->nodes.count;
    struct simplifier *self = memory_new(1, sizeof(*self));
    *self = (struct simplifier){.circuit = circuit, .climbs_left = (long)CLIMBS_PER_NODE * count};
    guard_hold(free_simplifier, self);
    self->result = circuit_new();
    self->dominators = memory_new(count, sizeof(int));
    self->depths = memory_new(count, sizeof(int));
    self->images = memory_new(count, sizeof(int));
    self->necessary = set_new(count);
    find_necessary(self);
    circuit_finish_derived(self->result, literal_of(rebuild(self)));
    guard_let_go(self);
    struct circuit *result = circuit_keep(self->result);
    free_simplifier(self);
    return result;
}

/* Each literal becomes a node. That of a negated agent is a gate without inputs. */
struct circuit *circuit_without_negation(const struct circuit *circuit)
{
    struct circuit *result = circuit_new();
    for (int literal = 0; literal < literal_of(circuit->nodes.count); literal++) {
        const struct circuit_node *node = circuit_at(circuit, literal);
        if (node->is_agent && !literal_is_negated(literal)) {
            circuit_add_agent(result, node->name, 0);
            continue;
        }
        circuit_add_gate(result, NULL, 0);
        for (int i = 0; i < node->inputs.count; i++) {
            const struct wire input = circuit_input(circuit, literal, i);
            circuit_connect(result, literal, literal_of(input.literal), input.weight);
        }
        if (!node->is_agent && circuit_threshold(circuit, literal) > 0)
            result->nodes.items[literal].threshold = circuit_threshold(circuit, literal);
    }
    circuit_finish_derived(result, literal_of(circuit->goal));
    return result;
}
