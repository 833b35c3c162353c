/* Making an AND-OR graph. A draft follows its source node for node. What everyone together loses,
 * and what nobody is needed for, then becomes a sink, and the rest is sorted by its components. */
#include "entente/game/and_or.h"

#include "entente/base/components.h"
#include "entente/base/guard.h"

/* Nodes are added in order, each after its successors have been listed. */
struct draft {
    int agent_count, ally, foe;
    int_list owners, origins, first, targets;
};

static void free_draft(void *context)
{
    struct draft *self = context;
    free(self->owners.items);
    free(self->origins.items);
    free(self->first.items);
    free(self->targets.items);
    free(self);
}

static void drop_draft(struct draft *self)
{
    guard_let_go(self);
    free_draft(self);
}

static int close_node(struct draft *self, int owner, int origin)
{
    LIST_PUSH(self->owners, owner);
    LIST_PUSH(self->origins, origin);
    LIST_PUSH(self->first, self->targets.count);
    return self->owners.count - 1;
}

/* Without successors an AND is won and an OR is lost, and those are the sinks. */
static struct draft *draft_new(int agent_count)
{
    struct draft *self = memory_new(1, sizeof(*self));
    *self = (struct draft){.agent_count = agent_count, .ally = agent_count, .foe = agent_count + 1};
    guard_hold(free_draft, self);
    LIST_PUSH(self->first, 0);
    close_node(self, self->foe, -1);
    close_node(self, self->ally, -1);
    return self;
}

static struct adjacency reverse(int count, const int *first, const int *targets)
{
    int *sources = memory_new(first[count], sizeof(int));
    for (int node = 0; node < count; node++)
        for (int i = first[node]; i < first[node + 1]; i++)
            sources[i] = node;
    const struct adjacency reversed = adjacency_group(count, targets, sources, first[count]);
    free(sources);
    return reversed;
}

/* A new set of the nodes that all the agents win together, or that are won without any. */
static struct set *attractor(const struct draft *self, const struct adjacency *predecessors,
                             bool with_agents)
{
    const int count = self->owners.count;
    struct set *won = set_new(count);
    int *lacking = memory_new(count, sizeof(int));
    int *queue = memory_new(count, sizeof(int));
    int tail = 0;
    for (int node = 0; node < count; node++) {
        const int owner = self->owners.items[node];
        const bool needs_one = owner == self->ally || (with_agents && owner != self->foe);
        lacking[node] = needs_one ? 1 : self->first.items[node + 1] - self->first.items[node];
        if (lacking[node] == 0)
            queue[tail++] = node;
    }
    for (int head = 0; head < tail; head++) {
        const int node = queue[head];
        set_add(won, node);
        for (int i = predecessors->first[node]; i < predecessors->first[node + 1]; i++)
            if (--lacking[predecessors->items[i]] == 0)
                queue[tail++] = predecessors->items[i];
    }
    free(queue);
    free(lacking);
    return won;
}

/* A new array with the sink that each node is as good as, or else -1. */
static int *find_sinks(const struct draft *self)
{
    const int count = self->owners.count;
    struct adjacency predecessors = reverse(count, self->first.items, self->targets.items);
    struct set *hopeful = attractor(self, &predecessors, true);
    struct set *certain = attractor(self, &predecessors, false);
    adjacency_free(&predecessors);
    int *sinks = memory_new(count, sizeof(int));
    for (int node = 0; node < count; node++)
        sinks[node] = set_has(certain, node)   ? AND_OR_WON
                      : set_has(hopeful, node) ? -1
                                               : AND_OR_LOST;
    free(certain);
    free(hopeful);
    return sinks;
}

/* A new draft of what the root reaches short of the sinks, breadth first. The root is renumbered.
 */
static struct draft *simplify(const struct draft *raw, int *root)
{
    int *numbers = find_sinks(raw);
    int *last_user = memory_new(raw->owners.count, sizeof(int));
    int *queue = memory_new(raw->owners.count, sizeof(int));
    int count = AND_OR_SINKS;
    if (numbers[*root] < 0) {
        queue[count] = *root;
        numbers[*root] = count++;
    }
    struct draft *self = draft_new(raw->agent_count);
    for (int node = AND_OR_SINKS; node < count; node++) {
        const int old = queue[node];
        const int owner = raw->owners.items[old];
        for (int i = raw->first.items[old]; i < raw->first.items[old + 1]; i++) {
            const int next = raw->targets.items[i];
            if (numbers[next] < 0) {
                queue[count] = next;
                numbers[next] = count++;
            }
            const int target = next == old ? AND_OR_LOST : numbers[next];
            const bool is_shunned = (owner == raw->ally && target == AND_OR_LOST) ||
                                    (owner == raw->foe && target == AND_OR_WON);
            if (!is_shunned && last_user[target] != node)
                LIST_PUSH(self->targets, target);
            last_user[target] = node;
        }
        const bool has_choice = self->targets.count - self->first.items[node] > 1;
        close_node(self, has_choice ? owner : self->ally, raw->origins.items[old]);
    }
    *root = numbers[*root];
    free(queue);
    free(last_user);
    free(numbers);
    return self;
}

/* A new array of the nodes by component. Within one, those farther from the root come first, so
 * that one pass in this order carries most of what the root depends on. */
static int *sort_nodes(const struct draft *self, bool *has_cycles)
{
    const int count = self->owners.count;
    int *components = components_find(count, self->first.items, self->targets.items);
    int *keys = memory_new(count, sizeof(int));
    int *nodes = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++) {
        nodes[i] = i < AND_OR_SINKS ? i : count - 1 - (i - AND_OR_SINKS);
        keys[i] = i < AND_OR_SINKS ? 0 : components[nodes[i]] + 1;
    }
    const struct adjacency sorted = adjacency_group(count + 2, keys, nodes, count);
    for (int key = 1; key < count + 2; key++)
        *has_cycles |= sorted.first[key + 1] - sorted.first[key] > 1;
    free(sorted.first);
    free(nodes);
    free(keys);
    free(components);
    return sorted.items;
}

/* Takes over the draft. */
static struct and_or *finish(struct draft *raw, int root)
{
    struct draft *draft = simplify(raw, &root);
    drop_draft(raw);
    const int count = draft->owners.count;
    struct and_or *self = memory_new(1, sizeof(*self));
    *self = (struct and_or){.references = 1,
                            .agent_count = draft->agent_count,
                            .count = count,
                            .owners = memory_new(count, sizeof(int)),
                            .origins = memory_new(count, sizeof(int)),
                            .successors.first = memory_new(count + 1, sizeof(int)),
                            .successors.items = memory_new(draft->targets.count, sizeof(int))};
    int *order = sort_nodes(draft, &self->has_cycles);
    int *places = memory_new(count, sizeof(int));
    for (int place = 0; place < count; place++)
        places[order[place]] = place;
    for (int place = 0, edges = 0; place < count; place++) {
        const int node = order[place];
        self->owners[place] = draft->owners.items[node];
        self->origins[place] = draft->origins.items[node];
        for (int i = draft->first.items[node]; i < draft->first.items[node + 1]; i++)
            self->successors.items[edges++] = places[draft->targets.items[i]];
        self->successors.first[place + 1] = edges;
    }
    self->root = places[root];
    free(places);
    free(order);
    drop_draft(draft);
    self->predecessors = reverse(count, self->successors.first, self->successors.items);
    return self;
}

struct and_or *and_or_of_graph(const struct graph *graph)
{
    struct draft *self = draft_new(game_agent_count(graph->game));
    const int *first = graph->first_move.items;
    for (int position = 0; position < graph->states.count; position++) {
        for (int move = first[position]; move < first[position + 1]; move++)
            LIST_PUSH(self->targets, AND_OR_SINKS + graph->targets.items[move]);
        close_node(self,
                   graph_degree(graph, position) > 0 ? graph->movers.items[position] : self->ally,
                   position);
    }
    for (int i = 0; i < graph->goals.count; i++)
        self->owners.items[AND_OR_SINKS + graph->goals.items[i]] = self->foe;
    for (int i = 0; i < graph->starts.count; i++)
        LIST_PUSH(self->targets, AND_OR_SINKS + graph->starts.items[i]);
    return finish(self, close_node(self, graph->game->picks_start ? self->ally : self->foe, -1));
}

static bool is_constant(const struct circuit_node *gate)
{
    return gate->threshold == 0 || gate->threshold > gate->total;
}

static bool is_or(const struct circuit_node *gate)
{
    return gate->threshold == 1 || gate->threshold > gate->total;
}

static int agents_read(const struct circuit *circuit, const struct circuit_node *gate)
{
    int count = 0;
    for (int i = 0; !is_constant(gate) && i < gate->inputs.count; i++)
        count += circuit_at(circuit, gate->inputs.items[i].literal)->is_agent;
    return count;
}

/* A gate is a chain of the agents that it reads, and then a node for the gates that it reads. In
 * an OR each of those agents can win at once, and in an AND each can lose at once. */
static void add_gate(struct draft *self, const struct circuit *circuit,
                     const struct circuit_node *gate, const int *entries)
{
    const int count = is_constant(gate) ? 0 : gate->inputs.count;
    for (int i = 0; i < count; i++) {
        const int input = literal_variable(gate->inputs.items[i].literal);
        if (!circuit->nodes.items[input].is_agent)
            continue;
        LIST_PUSH(self->targets, self->owners.count + 1);
        LIST_PUSH(self->targets, is_or(gate) ? AND_OR_WON : AND_OR_LOST);
        close_node(self, input, -1);
    }
    for (int i = 0; i < count; i++)
        if (!circuit_at(circuit, gate->inputs.items[i].literal)->is_agent)
            LIST_PUSH(self->targets, entries[literal_variable(gate->inputs.items[i].literal)]);
    close_node(self, is_or(gate) ? self->ally : self->foe, -1);
}

struct and_or *and_or_of_circuit(const struct circuit *circuit)
{
    const int agent_count = circuit_agent_count(circuit);
    const struct circuit_node *nodes = circuit->nodes.items;
    if (circuit->has_negation)
        return NULL;
    for (int node = agent_count; node < circuit->nodes.count; node++)
        if (nodes[node].threshold > 1 && nodes[node].threshold < nodes[node].total)
            return NULL;

    int *entries = memory_new(circuit->nodes.count, sizeof(int));
    for (int node = agent_count, next = AND_OR_SINKS; node < circuit->nodes.count; node++) {
        entries[node] = next;
        next += agents_read(circuit, &nodes[node]) + 1;
    }
    struct draft *self = draft_new(agent_count);
    for (int node = agent_count; node < circuit->nodes.count; node++)
        add_gate(self, circuit, &nodes[node], entries);
    /* The goal may be an agent, and so gets a gate of its own. */
    const int root = self->owners.count;
    struct wire goal = {.literal = circuit->goal, .weight = 1};
    add_gate(
        self, circuit,
        &(struct circuit_node){.threshold = 1, .total = 1, .inputs = {.items = &goal, .count = 1}},
        entries);
    free(entries);
    return finish(self, root);
}

struct and_or *and_or_keep(struct and_or *self)
{
    self->references++;
    return self;
}

void and_or_release(struct and_or *self)
{
    if (!self || --self->references > 0)
        return;
    free(self->owners);
    free(self->origins);
    adjacency_free(&self->successors);
    adjacency_free(&self->predecessors);
    free(self);
}
