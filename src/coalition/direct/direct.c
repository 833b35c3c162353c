/* The choice of a direct method, by the shape of a problem. */
#include "direct.h"

/* With fewer, the hitting-set search finds a path at once, and shows more on the way. */
enum { LEAST_AGENTS_OF_A_PATH = 65 };

static struct direct *for_dual(const struct circuit *circuit, const struct terms *terms)
{
    struct direct *direct = max_flow_new(circuit, terms);
    if (direct || circuit->has_cycles)
        return direct;
    struct circuit *dual = circuit_dual(circuit);
    direct = knapsack_new(dual, terms);
    circuit_release(dual);
    return direct;
}

struct direct *direct_new(struct oracle *oracle, const struct terms *terms)
{
    const bool wants_path = terms->agent_count >= LEAST_AGENTS_OF_A_PATH;
    if (!oracle->ops->as_circuit || !(wants_path || oracle->is_dual || oracle->builds_family))
        return NULL;
    struct circuit *circuit = oracle->ops->as_circuit(oracle);
    if (!circuit || circuit->has_negation)
        return NULL;
    if (oracle->is_dual)
        return for_dual(circuit, terms);
    /* The gates of a game's positions can look like a vote only by chance. */
    struct direct *direct = oracle->builds_family ? knapsack_new(circuit, terms) : NULL;
    return direct || !wants_path ? direct : shortest_path_new(circuit, terms);
}
