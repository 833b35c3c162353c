/* Recognising a network in an AND-OR graph. The vertices are its nodes, and arcs lead from the root
 * to the goal. An OR is a fork. An owner who could lose at once is a toll before a fork, and one
 * who could win at once, or else has one move, is a short cut. */
#include "network.h"

enum role { FORK, TOLL, SHORT_CUT, OVERSTATED, MISFIT };

static enum role role_of(const struct and_or *graph, int node, bool in_dual)
{
    const int degree = and_or_degree(graph, node);
    if (degree == 1 || graph->owners[node] == and_or_ally(graph, in_dual))
        return FORK;
    if (graph->owners[node] == and_or_foe(graph, in_dual))
        return MISFIT;
    bool can_win = false;
    for (int i = graph->successors.first[node]; i < graph->successors.first[node + 1]; i++) {
        if (graph->successors.items[i] == and_or_goal(!in_dual))
            return TOLL;
        can_win |= graph->successors.items[i] == and_or_goal(in_dual);
    }
    return can_win && degree == 2 ? SHORT_CUT : OVERSTATED;
}

/* On a cycle the opponents win too, which no path to the dual's goal shows. */
static bool is_network(const struct and_or *graph, bool in_dual, int most_overstated)
{
    if (in_dual && graph->has_cycles)
        return false;
    struct set *used = set_new(graph->agent_count);
    bool fits = true;
    for (int node = AND_OR_SINKS; fits && node < graph->count; node++) {
        const enum role role = role_of(graph, node, in_dual);
        if (role == FORK)
            continue;
        most_overstated -= role == OVERSTATED;
        fits = role != MISFIT && most_overstated >= 0 && !set_has(used, graph->owners[node]);
        if (fits)
            set_add(used, graph->owners[node]);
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

static void add_node(struct arc_network *self, const struct and_or *graph, int node, bool in_dual)
{
    const enum role role = role_of(graph, node, in_dual);
    const int owner = graph->owners[node];
    int tail = node;
    if (role == TOLL || role == OVERSTATED) {
        tail = self->vertex_count++;
        add_arc(self, node, tail, owner);
    }
    if (role == OVERSTATED)
        set_add(self->overstated, owner);
    for (int i = graph->successors.first[node]; i < graph->successors.first[node + 1]; i++) {
        const int head = graph->successors.items[i];
        if (head != and_or_goal(!in_dual))
            add_arc(self, tail, head,
                    role == SHORT_CUT && head == self->sink ? owner : ARC_OF_NOBODY);
    }
}

bool arc_network_of(struct arc_network *self, const struct and_or *graph, bool in_dual,
                    int most_overstated)
{
    if (!is_network(graph, in_dual, most_overstated))
        return false;
    *self = (struct arc_network){.vertex_count = graph->count + 1,
                                 .source = graph->count,
                                 .sink = and_or_goal(in_dual),
                                 .overstated = set_new(graph->agent_count)};
    add_arc(self, self->source, graph->root, ARC_OF_NOBODY);
    for (int node = AND_OR_SINKS; node < graph->count; node++)
        add_node(self, graph, node, in_dual);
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
    free(self->overstated);
    adjacency_free(&self->arcs_from);
}
