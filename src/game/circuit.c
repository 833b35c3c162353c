/* Building a circuit, and putting it in order: the goal's cone of influence, sorted by its strongly
 * connected components. */
#include "entente/game/circuit.h"

#include <assert.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/base/components.h"

struct circuit *circuit_new(void)
{
    struct circuit *circuit = memory_new(1, sizeof(*circuit));
    circuit->references = 1;
    circuit->notes = json_object();
    return circuit;
}

struct circuit *circuit_keep(struct circuit *circuit)
{
    circuit->references++;
    return circuit;
}

static void free_node(struct circuit_node *node)
{
    free(node->name);
    free(node->label);
    free(node->no_odds);
    free(node->inputs.items);
}

void circuit_release(struct circuit *circuit)
{
    if (!circuit || --circuit->references > 0)
        return;
    for (int i = 0; i < circuit->nodes.count; i++)
        free_node(&circuit->nodes.items[i]);
    free(circuit->nodes.items);
    names_free(&circuit->agents);
    free(circuit->wages);
    free(circuit->odds);
    free(circuit->components);
    json_decref(circuit->notes);
    free(circuit);
}

int circuit_add_agent(struct circuit *circuit, const char *name, int line)
{
    LIST_PUSH(circuit->nodes,
              (struct circuit_node){
                  .name = text_copy(name), .line = line, .is_agent = true, .wage = 1, .odds = -1});
    return circuit->nodes.count - 1;
}

int circuit_add_gate(struct circuit *circuit, const char *name, int line)
{
    LIST_PUSH(circuit->nodes,
              (struct circuit_node){.name = name ? text_copy(name) : NULL, .line = line});
    return circuit->nodes.count - 1;
}

void circuit_connect(struct circuit *circuit, int gate, int literal, int64_t weight)
{
    struct circuit_node *node = &circuit->nodes.items[gate];
    assert(!node->is_agent && weight >= 0 && weight <= CIRCUIT_MAX_WEIGHT);
    if (weight == 0)
        return;
    LIST_PUSH(node->inputs, (struct wire){literal, weight});
    /* A sum that has passed the limit stays there, for `circuit_finish` to refuse. */
    if (node->total <= CIRCUIT_MAX_WEIGHT)
        node->total += weight;
}

/* A new array of each node's component. No input is in a higher one than its gate. */
static int *find_components(const struct circuit *circuit)
{
    int *first = memory_new(circuit->nodes.count + 1, sizeof(int));
    int_list targets = {0};
    for (int node = 0; node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        for (int i = 0; i < gate->inputs.count; i++)
            LIST_PUSH(targets, literal_variable(gate->inputs.items[i].literal));
        first[node + 1] = targets.count;
    }
    int *components = components_find(circuit->nodes.count, first, targets.items);
    free(targets.items);
    free(first);
    return components;
}

/* An input that leads back to the node, or -1. */
static int input_on_cycle(const struct circuit *circuit, const int *components, int node)
{
    const struct circuit_node *gate = &circuit->nodes.items[node];
    for (int i = 0; i < gate->inputs.count; i++)
        if (components[literal_variable(gate->inputs.items[i].literal)] == components[node])
            return literal_variable(gate->inputs.items[i].literal);
    return -1;
}

int_list circuit_find_cycle(const struct circuit *circuit)
{
    int *components = find_components(circuit);
    int node = 0;
    while (node < circuit->nodes.count && input_on_cycle(circuit, components, node) < 0)
        node++;
    int_list cycle = {0};
    if (node < circuit->nodes.count) {
        /* A walk within the component must come round, and from there on it is a cycle. */
        struct set *seen = set_new(circuit->nodes.count);
        for (; !set_has(seen, node); node = input_on_cycle(circuit, components, node))
            set_add(seen, node);
        do {
            LIST_PUSH(cycle, node);
            node = input_on_cycle(circuit, components, node);
        } while (node != cycle.items[0]);
        free(seen);
    }
    free(components);
    return cycle;
}

int_list circuit_cone(const struct circuit *circuit, int literal)
{
    struct set *seen = set_new(literal_of(circuit->nodes.count));
    int_list cone = {0};
    set_add(seen, literal);
    LIST_PUSH(cone, literal);
    for (int next = 0; next < cone.count; next++) {
        for (int i = 0; i < circuit_at(circuit, cone.items[next])->inputs.count; i++) {
            const int input = circuit_input(circuit, cone.items[next], i).literal;
            if (!set_has(seen, input))
                LIST_PUSH(cone, input);
            set_add(seen, input);
        }
    }
    free(seen);
    return cone;
}

static struct set *cone_of_influence(const struct circuit *circuit, int goal)
{
    int_list literals = circuit_cone(circuit, goal);
    struct set *cone = set_new(circuit->nodes.count);
    for (int i = 0; i < literals.count; i++)
        set_add(cone, literal_variable(literals.items[i]));
    free(literals.items);
    return cone;
}

/* In place, since the nodes are most of a large circuit. Each swap brings one to its place. */
static void permute(struct circuit_node *nodes, int *places, int count)
{
    for (int at = 0; at < count; at++) {
        for (int place = places[at]; place != at; place = places[at]) {
            const struct circuit_node displaced = nodes[place];
            nodes[place] = nodes[at];
            nodes[at] = displaced;
            places[at] = places[place];
            places[place] = place;
        }
    }
}

/* Keeps the agents in the order in which they came, and then the gates by component. */
static void sort_nodes(struct circuit *circuit, int goal, bool keeps_agents)
{
    const int count = circuit->nodes.count;
    struct set *cone = cone_of_influence(circuit, goal);
    int *keys = find_components(circuit);
    for (int node = 0; node < count; node++) {
        const bool is_agent = circuit->nodes.items[node].is_agent;
        const bool is_kept = set_has(cone, node) || (is_agent && keeps_agents);
        keys[node] = !is_kept ? -1 : is_agent ? 0 : keys[node] + 1;
    }
    struct adjacency sorted = adjacency_group(count + 1, keys, NULL, count);
    const int kept = sorted.first[count + 1];
    int *places = memory_new(count, sizeof(int));
    for (int place = 0; place < kept; place++)
        places[sorted.items[place]] = place;

    struct circuit_node *nodes = circuit->nodes.items;
    circuit->components = memory_new(kept, sizeof(int));
    for (int place = 0; place < kept; place++) {
        const struct circuit_node *node = &nodes[sorted.items[place]];
        circuit->components[place] = node->is_agent ? -1 - place : keys[sorted.items[place]];
        for (int i = 0; i < node->inputs.count; i++) {
            int *literal = &node->inputs.items[i].literal;
            *literal =
                literal_of(places[literal_variable(*literal)]) + literal_is_negated(*literal);
        }
    }
    circuit->goal = literal_of(places[literal_variable(goal)]) + literal_is_negated(goal);
    for (int node = 0, dropped = kept; node < count; node++) {
        if (keys[node] < 0) {
            free_node(&nodes[node]);
            places[node] = dropped++;
        }
    }
    permute(nodes, places, count);
    circuit->nodes.count = kept;
    adjacency_free(&sorted);
    free(places);
    free(keys);
    free(cone);
}

static bool blame(const struct circuit_node *node, const char *file, struct error *error)
{
    if (node->line > 0)
        error_locate(error, &(struct place){.file = file, .line = node->line}, -1);
    return false;
}

static bool list_agents(struct circuit *circuit, const char *file, struct error *error)
{
    circuit->wages = memory_new(circuit->nodes.count, sizeof(double));
    circuit->odds = memory_new(circuit->nodes.count, sizeof(double));
    for (int agent = 0; agent < circuit->nodes.count; agent++) {
        const struct circuit_node *node = &circuit->nodes.items[agent];
        if (!node->is_agent)
            break;
        circuit->wages[agent] = node->wage;
        circuit->odds[agent] = node->odds;
        if (agent == CIRCUIT_MAX_AGENTS)
            error_set(error, "there may be at most %d agents", CIRCUIT_MAX_AGENTS);
        else if (!*node->name || !text_is_utf8(node->name) || strpbrk(node->name, "\r\n"))
            error_set(error, "an agent's name must be one line of UTF-8 text, and not empty");
        else if (names_intern(&circuit->agents, node->name) != agent)
            error_set(error, "two agents are called '%s'", node->name);
        else
            continue;
        return blame(node, file, error);
    }
    return true;
}

double circuit_counter_cells(const struct circuit *circuit)
{
    double cells = 0;
    for (int node = circuit_agent_count(circuit); node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        if (gate->threshold > 1 && gate->threshold < gate->total)
            cells += (double)gate->threshold * (double)(gate->total - gate->threshold + 1);
    }
    return cells;
}

static bool inspect_gates(struct circuit *circuit, const char *file, struct error *error)
{
    long wires = 0;
    circuit->has_negation = literal_is_negated(circuit->goal);
    for (int node = circuit_agent_count(circuit); node < circuit->nodes.count; node++) {
        struct circuit_node *gate = &circuit->nodes.items[node];
        assert(gate->threshold >= 0);
        if (gate->total > CIRCUIT_MAX_WEIGHT) {
            error_set(error, "the weights together need more than 18 digits; round them");
            return blame(gate, file, error);
        }
        wires += gate->inputs.count;
        circuit->has_weights |= gate->total != gate->inputs.count;
        circuit->has_cycles |= input_on_cycle(circuit, circuit->components, node) >= 0;
        for (int i = 0; i < gate->inputs.count; i++)
            circuit->has_negation |= literal_is_negated(gate->inputs.items[i].literal);
    }
    if (wires > CIRCUIT_MAX_WIRES)
        return error_set(error, "the gates may have at most %d inputs in all", CIRCUIT_MAX_WIRES);
    if (circuit->has_negation && (circuit->has_cycles || circuit->has_weights))
        return error_set(error, "a circuit with negation can have no %s",
                         circuit->has_cycles ? "cycle" : "weights");
    if (circuit->has_negation && circuit_counter_cells(circuit) > CIRCUIT_MAX_COUNTER_CELLS)
        return error_set(error,
                         "with negation, k(n - k + 1) may add up to %d over the k-of-n gates",
                         CIRCUIT_MAX_COUNTER_CELLS);
    return true;
}

bool circuit_finish(struct circuit *circuit, int goal, bool keeps_agents, const char *file,
                    struct error *error)
{
    if (circuit->nodes.count > CIRCUIT_MAX_NODES)
        return error_set(error, "there may be at most %d gates and agents", CIRCUIT_MAX_NODES);
    sort_nodes(circuit, goal, keeps_agents);
    if (!list_agents(circuit, file, error))
        return false;
    if (circuit_agent_count(circuit) == 0)
        return error_set(error, "the goal depends on no agent");
    return inspect_gates(circuit, file, error);
}

void circuit_finish_derived(struct circuit *circuit, int goal)
{
    sort_nodes(circuit, goal, true);
    const struct circuit_node *nodes = circuit->nodes.items;
    circuit->wages = memory_new(circuit->nodes.count, sizeof(double));
    for (int node = 0; node < circuit->nodes.count; node++) {
        circuit->wages[node] = nodes[node].wage;
        if (nodes[node].is_agent)
            names_intern(&circuit->agents, nodes[node].name);
        circuit->has_weights |= nodes[node].total != nodes[node].inputs.count;
        circuit->has_cycles |= input_on_cycle(circuit, circuit->components, node) >= 0;
        for (int i = 0; i < nodes[node].inputs.count; i++)
            circuit->has_negation |= literal_is_negated(nodes[node].inputs.items[i].literal);
    }
    circuit->has_negation |= literal_is_negated(goal);
}

struct circuit *circuit_dual(const struct circuit *circuit)
{
    assert(!circuit->has_cycles && !circuit->has_negation);
    struct circuit *dual = circuit_new();
    for (int node = 0; node < circuit->nodes.count; node++) {
        const struct circuit_node *original = &circuit->nodes.items[node];
        (original->is_agent ? circuit_add_agent : circuit_add_gate)(dual, original->name, 0);
        for (int i = 0; i < original->inputs.count; i++)
            circuit_connect(dual, node, original->inputs.items[i].literal,
                            original->inputs.items[i].weight);
        const int64_t threshold = circuit_threshold(circuit, literal_not(literal_of(node)));
        dual->nodes.items[node].threshold = threshold < 0 ? 0 : threshold;
    }
    circuit_finish_derived(dual, circuit->goal);
    return dual;
}
