/* Algorithm 5 with costs, as section 6.5 of the thesis proposes: for every position, what a play
 * from there costs each coalition. BuDDy has no algebraic diagrams, so each position has a
 * staircase of ordinary ones: the coalitions that win from it for at most so much.
 *
 * Costs are settled in rising order, as by Dijkstra. When a position gains winners at one cost,
 * each move into it is looked at again at that cost plus its price. */
#include "price_levels.h"

#include "entente/base/heap.h"
#include "entente/coalition/hitting.h"
#include "entente/game/graph.h"

enum { UPDATES_PER_STEP = 1000, NODES_PER_STEP = 20000 };

/* A position's stairs are chained, the dearest first. */
struct stair {
    int64_t cost;
    dd winners;
    int below; /* 0 for none */
};

struct price_levels {
    struct arena *arena;
    const struct graph *graph; /* NULL until it is complete */
    const int64_t *prices;
    LIST(struct stair) stairs; /* the first has no winners, and is below all */
    int *tops;                 /* of each position */
    heap queue;                /* of positions, by the cost at which they may gain */
    int64_t level;
    dd *result;
};

struct price_levels *price_levels_new(struct arena *arena, const int64_t *prices)
{
    struct price_levels *self = memory_new(1, sizeof(*self));
    *self = (struct price_levels){.arena = arena, .prices = prices};
    LIST_PUSH(self->stairs, (struct stair){.cost = INT64_MIN, .winners = DD_FALSE});
    return self;
}

void price_levels_free(struct price_levels *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->stairs.count; i++)
        dd_store(&self->stairs.items[i].winners, DD_FALSE);
    free(self->stairs.items);
    free(self->tops);
    free(self->queue.items);
    free(self);
}

static dd winners_within(const struct price_levels *self, int position, int64_t cost)
{
    const struct stair *stair = &self->stairs.items[self->tops[position]];
    while (stair->cost > cost)
        stair = &self->stairs.items[stair->below];
    return stair->winners;
}

static void raise_position(struct price_levels *self, int position, dd winners)
{
    const struct graph *graph = self->graph;
    for (int i = graph->sources.first[position]; i < graph->sources.first[position + 1]; i++) {
        const int64_t cost = self->level + self->prices[graph->labels.items[graph->arrivals[i]]];
        /* Among equals the later position goes first, which in most games is nearer the goal. */
        if (cost < HITTING_INFINITY)
            heap_push(&self->queue, (struct heap_entry){.key = cost,
                                                        .tie = -graph->sources.items[i],
                                                        .item = graph->sources.items[i]});
    }
    if (self->stairs.items[self->tops[position]].cost < self->level) {
        LIST_PUSH(self->stairs, (struct stair){.cost = self->level, .below = self->tops[position]});
        self->tops[position] = self->stairs.count - 1;
    }
    dd_store(&self->stairs.items[self->tops[position]].winners, winners);
}

/* A mover who is hired takes its cheapest move, and any other its dearest. */
static dd forced_at(const struct price_levels *self, int position)
{
    const struct graph *graph = self->graph;
    dd some = DD_FALSE;
    dd every = DD_TRUE;
    for (int move = graph->first_move.items[position]; move < graph->first_move.items[position + 1];
         move++) {
        const dd after = winners_within(self, graph->targets.items[move],
                                        self->level - self->prices[graph->labels.items[move]]);
        some = dd_or(some, after);
        every = dd_and(every, after);
    }
    return dd_choose(dd_literal(graph->movers.items[position], true), some, every);
}

static bool is_level_open(const struct price_levels *self)
{
    return self->queue.count > 0 && self->queue.items[0].key == self->level;
}

static void continue_level(void *context)
{
    struct price_levels *self = context;
    const long enough = dd_nodes_made() + NODES_PER_STEP;
    for (int updates = 0;
         is_level_open(self) && updates < UPDATES_PER_STEP && dd_nodes_made() < enough; updates++) {
        const int mark = dd_mark();
        const int position = self->queue.items[0].item;
        const dd winners = forced_at(self, position);
        while (is_level_open(self) && self->queue.items[0].item == position)
            heap_pop(&self->queue);
        if (winners != winners_within(self, position, self->level))
            raise_position(self, position, winners);
        dd_release(mark);
    }
}

static void collect(void *context)
{
    const struct price_levels *self = context;
    const bool picks = self->graph->game->picks_start;
    dd won = picks ? DD_FALSE : DD_TRUE;
    for (int i = 0; i < self->graph->starts.count; i++) {
        const dd here = winners_within(self, self->graph->starts.items[i], self->level);
        won = picks ? dd_or(won, here) : dd_and(won, here);
    }
    dd_store(self->result, won);
}

static void begin(struct price_levels *self)
{
    struct graph *graph = self->arena->graph;
    graph_index_arrivals(graph);
    self->tops = memory_new(graph->states.count, sizeof(int));
    self->graph = graph;
    for (int i = 0; i < graph->goals.count; i++)
        raise_position(self, graph->goals.items[i], DD_TRUE);
}

enum family_state price_levels_step(struct price_levels *self, int64_t *price, dd *winners)
{
    if (!self->graph) {
        if (arena_prepare(self->arena, ENGINE_EXPLICIT) == ENGINE_EXPLICIT)
            begin(self);
        return FAMILY_WORKING;
    }
    if (self->level == HITTING_INFINITY)
        return FAMILY_COMPLETE;
    self->result = winners;
    if (!dd_guard(continue_level, self) || is_level_open(self) || !dd_guard(collect, self))
        return FAMILY_WORKING;
    *price = self->level;
    self->level = self->queue.count > 0 ? self->queue.items[0].key : HITTING_INFINITY;
    return FAMILY_ROUND;
}
