/* Exact minimisation of an incompletely specified machine: the fewest states that play one
 * strategy. Two backtracking searches take turns. One deepens iteratively and proves ever larger
 * sizes impossible, and the other looks for anything smaller than the best. */
#include "entente/machine/search.h"

enum { WORK_PER_STEP = 50000, MOST_BYTES = 1 << 27 };

struct smallest_machine *smallest_machine_new(const struct moore *tree)
{
    struct smallest_machine *self = memory_new(1, sizeof(*self));
    struct machine_spec *spec = &self->spec;
    struct map actions = {0};
    int *nodes = memory_new(tree->states.count, sizeof(int));
    for (int state = tree->states.count - 1; state >= 0; state--) {
        map_intern(&actions, (uint64_t)tree->states.items[state].output, 0);
        moore_add_state(&spec->options, tree->states.items[state].output);
        MOORE_EDGES(edge, tree, state)
            moore_add_edge(&spec->options, tree->edges.items[edge].symbol,
                           nodes[tree->edges.items[edge].next]);
        nodes[state] = machine_spec_close_node(spec);
    }
    spec->start = nodes[0];
    /* Like subtrees have become one node, so the nodes are a first machine. The start is last. */
    for (int node = spec->start; node >= 0; node--) {
        moore_add_state(&self->best, spec->options.states.items[node].output);
        MOORE_EDGES(edge, &spec->options, node)
            moore_add_edge(&self->best, spec->options.edges.items[edge].symbol,
                           spec->start - spec->options.edges.items[edge].next);
    }
    /* Each action needs a state of its own, and one of the outputs is the start's silence. */
    self->lower_bound = actions.count - 1;
    map_free(&actions);
    free(nodes);
    return self;
}

void smallest_machine_free(struct smallest_machine *self)
{
    if (!self)
        return;
    machine_search_free(self->from_below);
    machine_search_free(self->from_above);
    machine_spec_free(&self->spec);
    moore_free(&self->best);
    free(self);
}

static void advance(struct smallest_machine *self, struct machine_search **search, int limit)
{
    long work = WORK_PER_STEP;
    if (!*search)
        *search = machine_search_new(&self->spec, limit);
    const enum machine_search_outcome outcome = machine_search_next(*search, &work);
    if (outcome == MACHINE_SEARCH_BUSY)
        return;
    if (outcome == MACHINE_SEARCH_EXHAUSTED) {
        self->lower_bound = limit + 1;
    } else {
        moore_free(&self->best);
        self->best = machine_search_table(*search);
    }
    machine_search_free(*search);
    *search = NULL;
}

static bool is_proven(const struct smallest_machine *self)
{
    return self->lower_bound >= moore_acting_states(&self->best);
}

bool smallest_machine_step(struct smallest_machine *self)
{
    if (!is_proven(self))
        advance(self, &self->from_below, self->lower_bound);
    int limit = moore_acting_states(&self->best) - 1;
    while (limit > 0 && machine_search_bytes(&self->spec, limit) > MOST_BYTES)
        limit /= 2;
    if (limit > self->lower_bound)
        advance(self, &self->from_above, limit);
    return is_proven(self);
}
