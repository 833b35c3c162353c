/* The smallest machine for one strategy. Two searches take turns: one proves ever larger sizes
 * impossible, and the other looks for anything smaller than the best. */
#include "entente/machine/fit.h"

enum { WORK_PER_STEP = 50000, MOST_BYTES = 1 << 27 };

/* Like subtrees become one node, so the nodes are already a smaller machine. The start is last. */
static struct moore machine_of_nodes(const struct demand *demand)
{
    struct moore machine = {0};
    for (int node = demand->start; node >= 0; node--) {
        moore_add_state(&machine, demand->options.states.items[node].output);
        MOORE_EDGES(edge, &demand->options, node)
            moore_add_edge(&machine, demand->options.edges.items[edge].symbol,
                           demand->start - demand->options.edges.items[edge].next);
    }
    return machine;
}

struct shrink *shrink_new(const struct moore *tree)
{
    struct shrink *shrink = memory_new(1, sizeof(*shrink));
    struct demand *demand = &shrink->demand;
    struct map actions = {0};
    int *nodes = memory_new(tree->states.count, sizeof(int));
    for (int state = tree->states.count - 1; state >= 0; state--) {
        map_intern(&actions, (uint64_t)tree->states.items[state].output, 0);
        moore_add_state(&demand->options, tree->states.items[state].output);
        MOORE_EDGES(edge, tree, state)
            moore_add_edge(&demand->options, tree->edges.items[edge].symbol,
                           nodes[tree->edges.items[edge].next]);
        nodes[state] = demand_close_node(demand);
    }
    demand->start = nodes[0];
    shrink->best = machine_of_nodes(demand);
    shrink->lower_bound = actions.count - 1;
    map_free(&actions);
    free(nodes);
    return shrink;
}

void shrink_free(struct shrink *shrink)
{
    if (!shrink)
        return;
    fit_free(shrink->proof);
    fit_free(shrink->dive);
    demand_free(&shrink->demand);
    moore_free(&shrink->best);
    free(shrink);
}

static void advance(struct shrink *shrink, struct fit **fit, int limit)
{
    long work = WORK_PER_STEP;
    if (!*fit)
        *fit = fit_new(&shrink->demand, limit);
    const enum fit_outcome outcome = fit_next(*fit, &work);
    if (outcome == FIT_BUSY)
        return;
    if (outcome == FIT_EXHAUSTED) {
        shrink->lower_bound = limit + 1;
    } else {
        moore_free(&shrink->best);
        shrink->best = fit_machine(*fit);
    }
    fit_free(*fit);
    *fit = NULL;
}

static bool is_proven(const struct shrink *shrink)
{
    return shrink->lower_bound >= moore_acting_states(&shrink->best);
}

bool shrink_step(struct shrink *shrink)
{
    if (!is_proven(shrink))
        advance(shrink, &shrink->proof, shrink->lower_bound);
    int limit = moore_acting_states(&shrink->best) - 1;
    while (limit > 0 && fit_bytes(&shrink->demand, limit) > MOST_BYTES)
        limit /= 2;
    if (limit > shrink->lower_bound)
        advance(shrink, &shrink->dive, limit);
    return is_proven(shrink);
}
