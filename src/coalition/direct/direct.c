/* The choice of a direct method, by the shape of a problem. */
#include "direct.h"

/* A cut is still worth a flow if one node in so many does not fit, as where the play begins. */
enum { NODES_PER_OVERSTATED = 64 };

/* The gates of a game's positions can look like a vote only by chance. */
static struct direct *for_vote(struct oracle *oracle, const struct terms *terms)
{
    struct circuit *circuit = oracle->builds_family ? oracle->ops->as_circuit(oracle) : NULL;
    if (!circuit || circuit->has_negation || (oracle->is_dual && circuit->has_cycles))
        return NULL;
    if (!oracle->is_dual)
        return knapsack_new(circuit, terms);
    struct circuit *dual = circuit_dual(circuit);
    struct direct *direct = knapsack_new(dual, terms);
    circuit_release(dual);
    return direct;
}

/* A path of the problem is a shortest path, and one of its dual a cut. */
static struct direct *for_network(struct oracle *oracle, const struct terms *terms)
{
    const bool is_large = terms->agent_count >= DIRECT_LEAST_AGENTS;
    const struct and_or *graph = is_large || oracle->is_dual ? oracle_and_or(oracle, false) : NULL;
    struct arc_network network;
    if (!graph)
        return NULL;
    if (arc_network_of(&network, graph, !oracle->is_dual, 0))
        return max_flow_new(network, terms);
    if (!is_large)
        return NULL;
    if (arc_network_of(&network, graph, oracle->is_dual, 0))
        return shortest_path_new(network, terms);
    if (arc_network_of(&network, graph, !oracle->is_dual, 1 + graph->count / NODES_PER_OVERSTATED))
        return max_flow_new(network, terms);
    return NULL;
}

struct direct *direct_new(struct oracle *oracle, const struct terms *terms)
{
    struct direct *direct = for_network(oracle, terms);
    return direct ? direct : for_vote(oracle, terms);
}
