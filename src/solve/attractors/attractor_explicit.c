/* The attractor on an explicit graph, in linear time. Each position counts its moves that lead into
 * the region. The queue of won positions is also the trail for undoing. */
#include <assert.h>
#include <string.h>

#include "entente/base/watchdog.h"
#include "entente/solve/attractor.h"

enum { POSITIONS_PER_STEP = 8192, EFFORT_PER_VISIT = 5 };

struct explicit_attractor {
    struct attractor base;
    const struct graph *graph;
    struct set *won;
    int *arrivals; /* for each position, its moves to positions that have left the queue */
    int *queue;
    int head, tail, layer_end;
    int layer_start;
    int_list touched; /* the positions with arrivals, less some that are won */
    int saved_tail, saved_touched;
};

static void win(struct explicit_attractor *self, int position)
{
    if (!set_has(self->won, position)) {
        set_add(self->won, position);
        self->queue[self->tail++] = position;
    }
}

/* A member's position is won by its first move into the region, and an opponent's by its last. */
static void pass_back(struct explicit_attractor *self, int position)
{
    const struct graph *graph = self->graph;
    for (int i = graph->sources.first[position]; i < graph->sources.first[position + 1]; i++) {
        const int source = graph->sources.items[i];
        const int arrivals = ++self->arrivals[source];
        const int mover = graph->movers.items[source];
        if (set_has(self->won, source))
            continue;
        if (arrivals == graph_degree(graph, source) || set_has(self->base.coalition, mover))
            win(self, source);
        else if (arrivals == 1)
            LIST_PUSH(self->touched, source);
    }
    attractor_charge(&self->base,
                     3L * (graph->sources.first[position + 1] - graph->sources.first[position]) +
                         2);
}

static void reset(struct attractor *attractor)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    set_clear(self->won);
    memset(self->arrivals, 0, self->graph->states.count * sizeof(int));
    self->head = self->tail = self->layer_start = self->touched.count = 0;
    for (int i = 0; i < self->graph->goals.count; i++)
        win(self, self->graph->goals.items[i]);
    self->layer_end = self->tail;
    attractor_charge(attractor, self->graph->states.count / 16);
}

static bool starts_won(const struct explicit_attractor *self)
{
    /* One won start decides if the coalition picks, and one lost start if it does not. */
    const bool picks = self->graph->game->picks_start;
    for (int i = 0; i < self->graph->starts.count; i++)
        if (set_has(self->won, self->graph->starts.items[i]) == picks)
            return picks;
    return !picks;
}

static enum progress advance(struct attractor *attractor)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    if (starts_won(self))
        return PROGRESS_WON;
    for (int budget = POSITIONS_PER_STEP; budget > 0 && self->head < self->tail; budget--) {
        pass_back(self, self->queue[self->head++]);
        if (self->head < self->layer_end)
            continue;
        attractor->layers += self->tail > self->layer_end;
        self->layer_start = self->tail > self->layer_end ? self->layer_end : self->layer_start;
        self->layer_end = self->tail;
        if (starts_won(self))
            return PROGRESS_WON;
        if (attractor->layered)
            break;
    }
    return self->head < self->tail ? PROGRESS_GROWING
           : starts_won(self)      ? PROGRESS_WON
                                   : PROGRESS_FIXED;
}

static void hire(struct attractor *attractor, int agent)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    const struct adjacency *positions = &self->graph->positions;
    for (int i = positions->first[agent]; i < positions->first[agent + 1]; i++)
        if (self->arrivals[positions->items[i]] > 0)
            win(self, positions->items[i]);
    attractor_charge(attractor, positions->first[agent + 1] - positions->first[agent]);
}

static void save(struct attractor *attractor)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    self->saved_tail = self->tail;
    self->saved_touched = self->touched.count;
}

/* Only the positions that had left the queue have been counted as arrivals. */
static void restore(struct attractor *attractor)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    const struct adjacency *sources = &self->graph->sources;
    while (self->tail > self->saved_tail) {
        const int position = self->queue[--self->tail];
        set_remove(self->won, position);
        for (int i = sources->first[position];
             self->tail < self->head && i < sources->first[position + 1]; i++)
            self->arrivals[sources->items[i]]--;
    }
    self->head = self->layer_end = self->tail;
    self->touched.count = self->saved_touched;
}

static bool barricade(struct attractor *attractor, struct set *owners)
{
    const struct explicit_attractor *self = (const struct explicit_attractor *)attractor;
    watchdog_count((long)EFFORT_PER_VISIT * self->touched.count);
    for (int i = 0; i < self->touched.count; i++)
        if (!set_has(self->won, self->touched.items[i]))
            set_add(owners, self->graph->movers.items[self->touched.items[i]]);
    return true;
}

/* The strategy leaves a position to its mover if all its moves were won before it, and else takes
 * the one that was won first. */
static void support(struct attractor *attractor, struct set *members)
{
    const struct explicit_attractor *self = (const struct explicit_attractor *)attractor;
    const struct graph *graph = self->graph;
    int *ages = memory_new(graph->states.count, sizeof(int)); /* 0 for one that is not won */
    for (int i = 0; i < self->tail; i++)
        ages[self->queue[i]] = self->tail - i;
    struct set *needed = set_new(graph->states.count);
    for (int i = 0; i < graph->starts.count; i++) {
        set_add(needed, graph->starts.items[i]);
        if (graph->game->picks_start && ages[graph->starts.items[i]] > 0)
            break;
    }
    set_clear(members);
    for (int i = self->tail - 1; i >= 0; i--) {
        const int position = self->queue[i];
        if (!set_has(needed, position))
            continue;
        const int *targets = graph->targets.items + graph->first_move.items[position];
        int oldest = position;
        bool needs_mover = false;
        for (int move = 0; move < graph_degree(graph, position); move++) {
            needs_mover |= ages[targets[move]] <= ages[position];
            oldest = ages[targets[move]] > ages[oldest] ? targets[move] : oldest;
        }
        for (int move = 0; move < graph_degree(graph, position); move++)
            set_add(needed, needs_mover ? oldest : targets[move]);
        if (needs_mover)
            set_add(members, graph->movers.items[position]);
    }
    attractor_charge(attractor, self->tail);
    free(needed);
    free(ages);
}

static bool concede(struct attractor *attractor)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    while (self->touched.count > 0)
        win(self, self->touched.items[--self->touched.count]);
    return true;
}

static void copy(const struct attractor *attractor, struct region *region)
{
    region->positions = set_copy(((const struct explicit_attractor *)attractor)->won);
    region->bytes = set_bytes(region->positions);
}

static bool seed(struct attractor *attractor, const struct region *region)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    SET_EACH(position, region->positions)
        win(self, position);
    watchdog_count((long)EFFORT_PER_VISIT * self->tail);
    self->layer_end = self->tail;
    return true;
}

static void count(const struct attractor *attractor, mpz_t positions)
{
    mpz_set_si(positions, ((const struct explicit_attractor *)attractor)->tail);
}

static bool sample(const struct attractor *attractor, const struct game *game, int index,
                   int_list *facts)
{
    const struct explicit_attractor *self = (const struct explicit_attractor *)attractor;
    if (game != self->graph->game || self->layer_start + index >= self->layer_end)
        return false;
    game_facts(game, graph_state(self->graph, self->queue[self->layer_start + index]), facts);
    return true;
}

static void free_attractor(struct attractor *attractor)
{
    struct explicit_attractor *self = (struct explicit_attractor *)attractor;
    free(self->won);
    free(self->arrivals);
    free(self->queue);
    free(self->touched.items);
    free(self);
}

struct attractor *explicit_attractor_new(const struct graph *graph, long *work)
{
    static const struct attractor_ops ops = {.name = "explicit",
                                             .on_diagrams = false,
                                             .reset = reset,
                                             .advance = advance,
                                             .hire = hire,
                                             .save = save,
                                             .restore = restore,
                                             .barricade = barricade,
                                             .support = support,
                                             .concede = concede,
                                             .copy = copy,
                                             .seed = seed,
                                             .count = count,
                                             .sample = sample,
                                             .free = free_attractor};
    assert(graph->complete && graph->game->turn_based);
    struct explicit_attractor *self = memory_new(1, sizeof(*self));
    self->base =
        (struct attractor){.ops = &ops, .coalition = set_new(game_agent_count(graph->game))};
    self->base.work = work;
    self->base.effort_per_work = graph_effort_per_access(graph);
    self->graph = graph;
    self->won = set_new(graph->states.count);
    self->arrivals = memory_new(graph->states.count, sizeof(int));
    self->queue = memory_new(graph->states.count, sizeof(int));
    return &self->base;
}
