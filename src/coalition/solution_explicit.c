/* Dijkstra's algorithm, backwards from the goal. A member's position is offered once for each move
 * to a settled one. An opponent's is offered when all its moves are settled, at the worst of them.
 */
#include "solution.h"

enum { POSITIONS_PER_STEP = 8192 };

struct offer {
    int64_t cost;
    int distance, position;
};

struct ranking {
    const struct graph *graph;
    struct set *settled;
    struct offer *worst; /* of a settled position, its rank; else its worst settled move so far */
    int *settled_moves;
    LIST(struct offer) heap;
};

static bool precedes(const struct offer *a, const struct offer *b)
{
    return a->cost != b->cost ? a->cost < b->cost : a->distance < b->distance;
}

static void push(struct ranking *self, struct offer offer)
{
    LIST_PUSH(self->heap, offer);
    struct offer *heap = self->heap.items;
    int at = self->heap.count - 1;
    for (; at > 0 && precedes(&offer, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = offer;
}

static struct offer pop(struct ranking *self)
{
    struct offer *heap = self->heap.items;
    const struct offer first = heap[0];
    const struct offer last = heap[--self->heap.count];
    int at = 0;
    for (int child = 1; child < self->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < self->heap.count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static void pass_back(struct solution *solution, const struct offer *settled)
{
    struct ranking *self = solution->state;
    const struct graph *graph = self->graph;
    for (int i = graph->sources.first[settled->position];
         i < graph->sources.first[settled->position + 1]; i++) {
        const int source = graph->sources.items[i];
        if (set_has(self->settled, source))
            continue;
        const int64_t price =
            solution->prices ? solution->prices[graph->labels.items[graph->arrivals[i]]] : 0;
        const struct offer offer = {settled->cost + price, settled->distance + 1, source};
        struct offer *worst = &self->worst[source];
        worst->cost = offer.cost > worst->cost ? offer.cost : worst->cost;
        worst->distance = offer.distance > worst->distance ? offer.distance : worst->distance;
        if (set_has(solution->coalition, graph->movers.items[source]))
            push(self, offer);
        else if (++self->settled_moves[source] == graph_degree(graph, source))
            push(self, (struct offer){worst->cost, worst->distance, source});
        solution->work += 8;
    }
}

static bool advance(struct solution *solution)
{
    struct ranking *self = solution->state;
    for (int budget = POSITIONS_PER_STEP; budget > 0 && self->heap.count > 0; budget--) {
        const struct offer offer = pop(self);
        solution->reached = offer.cost;
        if (set_has(self->settled, offer.position))
            continue;
        set_add(self->settled, offer.position);
        self->worst[offer.position] = offer;
        pass_back(solution, &offer);
    }
    return self->heap.count > 0;
}

static struct rank rank(const struct solution *solution, const uint64_t *state)
{
    const struct ranking *self = solution->state;
    const int position = graph_find(self->graph, state);
    if (position < 0 || !set_has(self->settled, position))
        return (struct rank){0};
    return (struct rank){true, self->worst[position].cost, self->worst[position].distance};
}

static void free_ranking(struct solution *solution)
{
    struct ranking *self = solution->state;
    free(self->settled);
    free(self->worst);
    free(self->settled_moves);
    free(self->heap.items);
    free(self);
}

void solution_use_graph(struct solution *solution)
{
    static const struct solution_ops ops = {advance, rank, free_ranking};
    struct graph *graph = solution->arena->graph;
    if (solution->prices)
        graph_index_arrivals(graph);
    struct ranking *self = memory_new(1, sizeof(*self));
    *self = (struct ranking){graph, set_new(graph->count),
                             memory_new(graph->count, sizeof(struct offer)),
                             memory_new(graph->count, sizeof(int))};
    for (int i = 0; i < graph->goals.count; i++)
        push(self, (struct offer){.position = graph->goals.items[i]});
    solution->ops = &ops;
    solution->state = self;
}
