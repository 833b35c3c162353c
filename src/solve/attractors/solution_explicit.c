/* Algorithm 1 of the thesis, as Dijkstra's algorithm backwards from the goal. A member's position
 * is queued once for each move to a settled one. An opponent's is queued when all its moves are
 * settled, at the worst of them. */
#include "entente/base/heap.h"
#include "entente/solve/solution.h"

enum { POSITIONS_PER_STEP = 8192, ACCESSES_PER_MOVE = 5, EFFORT_PER_CANDIDATE = 60 };

struct ranking {
    const struct graph *graph;
    struct set *settled;
    /* Of a settled position, its rank; else its worst settled move so far. */
    struct heap_entry *worst;
    int *settled_moves;
    heap queue;                  /* of a cost and a distance for a position */
    struct solution_layer layer; /* that is being settled */
};

static void pass_back(struct solution *solution, const struct heap_entry *settled)
{
    struct ranking *self = solution->state;
    const struct graph *graph = self->graph;
    watchdog_count(ACCESSES_PER_MOVE * graph_effort_per_access(graph) *
                   (graph->sources.first[settled->item + 1] - graph->sources.first[settled->item]));
    for (int i = graph->sources.first[settled->item]; i < graph->sources.first[settled->item + 1];
         i++) {
        const int source = graph->sources.items[i];
        if (set_has(self->settled, source) ||
            (solution->closed && set_has(solution->closed, graph->arrivals[i])))
            continue;
        const int64_t price =
            solution->prices ? solution->prices[graph->labels.items[graph->arrivals[i]]] : 0;
        const struct heap_entry candidate = {settled->key + price, settled->tie + 1, source};
        struct heap_entry *worst = &self->worst[source];
        worst->key = candidate.key > worst->key ? candidate.key : worst->key;
        worst->tie = candidate.tie > worst->tie ? candidate.tie : worst->tie;
        if (set_has(solution->coalition, graph->movers.items[source]))
            heap_push(&self->queue, candidate);
        else if (++self->settled_moves[source] == graph_degree(graph, source))
            heap_push(&self->queue, (struct heap_entry){worst->key, worst->tie, source});
        solution->work += 8;
    }
}

static void finish_layer(struct solution *solution)
{
    const struct ranking *self = solution->state;
    if (self->layer.positions > 0)
        solution_note_layer(solution, self->layer);
}

static bool advance(struct solution *solution)
{
    struct ranking *self = solution->state;
    for (int budget = POSITIONS_PER_STEP;
         budget > 0 && self->queue.count > 0 && solution->reached <= MOST_COST; budget--) {
        const struct heap_entry candidate = heap_pop(&self->queue);
        watchdog_count(EFFORT_PER_CANDIDATE);
        solution->reached = candidate.key;
        if (set_has(self->settled, candidate.item))
            continue;
        const int64_t level = solution->prices ? candidate.key : candidate.tie;
        if (level > self->layer.level)
            finish_layer(solution);
        self->layer = (struct solution_layer){level, self->layer.positions + 1};
        set_add(self->settled, candidate.item);
        self->worst[candidate.item] = candidate;
        pass_back(solution, &candidate);
    }
    if (self->queue.count == 0)
        finish_layer(solution);
    return self->queue.count > 0;
}

static struct rank rank(const struct solution *solution, const uint64_t *state)
{
    const struct ranking *self = solution->state;
    const int position = states_find(&self->graph->states, state);
    if (position < 0 || !set_has(self->settled, position))
        return (struct rank){0};
    return (struct rank){true, self->worst[position].key, self->worst[position].tie};
}

static void free_ranking(struct solution *solution)
{
    struct ranking *self = solution->state;
    free(self->settled);
    free(self->worst);
    free(self->settled_moves);
    free(self->queue.items);
    free(self);
}

/* Nobody waits for a closed move to be settled. */
static void count_closed_moves(struct ranking *self, const struct set *closed)
{
    int position = 0;
    SET_EACH(move, closed) {
        while (self->graph->first_move.items[position + 1] <= move)
            position++;
        self->settled_moves[position]++;
    }
}

void solution_use_graph(struct solution *solution)
{
    static const struct solution_ops ops = {.advance = advance, .rank = rank, .free = free_ranking};
    struct graph *graph = solution->arena->graph;
    if (solution->prices || solution->closed)
        graph_index_arrivals(graph);
    struct ranking *self = memory_new(1, sizeof(*self));
    *self = (struct ranking){.graph = graph,
                             .settled = set_new(graph->states.count),
                             .worst = memory_new(graph->states.count, sizeof(struct heap_entry)),
                             .settled_moves = memory_new(graph->states.count, sizeof(int))};
    if (solution->closed)
        count_closed_moves(self, solution->closed);
    for (int i = 0; i < graph->goals.count; i++)
        heap_push(&self->queue, (struct heap_entry){.item = graph->goals.items[i]});
    for (int position = 0; solution->lasting && position < graph->states.count; position++)
        if (fixpoint_accepting(solution->lasting, position) == DD_TRUE)
            heap_push(&self->queue, (struct heap_entry){.item = position});
    solution->ops = &ops;
    solution->state = self;
}
