/* The winning region as a fixpoint over cells, by a worklist: the least one for a goal to reach,
 * and for a lasting goal the nested one of a Büchi game. Cells wait in a queue, at first from last
 * to first, which solves a graph without cycles in about one round. */
#include "entente/solve/fixpoint.h"

#include <assert.h>

enum { NODES_PER_STEP = 20000, UPDATES_PER_STEP = 1000, EFFORT_PER_UPDATE = 50 };

/* What was left of a cell after a loss. A cell's losses are chained, the latest first. */
struct loss {
    int time, previous;
    dd left;
};

struct fixpoint {
    const struct arena *arena;
    const struct graph *graph; /* NULL with the symbolic engine */
    const struct set *coalition;
    int count;
    dd *cells, *goal;
    dd *ceiling; /* of a lasting goal: the cells as they were when they last stopped shrinking */
    bool shrinking, done;
    int phases;
    const struct adjacency *sources;

    int *queue;
    int head, waiting, left_in_round;
    struct set *queued;

    LIST(struct loss) losses;
    int *last_loss; /* of each cell, plus one; NULL unless losses are timed */
    int clock;
    long nodes_made, most_nodes, cells_reached;
};

static void enqueue(struct fixpoint *self, int cell)
{
    if (set_has(self->queued, cell))
        return;
    set_add(self->queued, cell);
    self->queue[((long)self->head + self->waiting++) % self->count] = cell;
}

static void begin_phase(struct fixpoint *self, bool shrinking)
{
    self->shrinking = shrinking;
    self->phases++;
    for (int cell = self->count - 1; cell >= 0; cell--)
        enqueue(self, cell);
    self->left_in_round = self->waiting;
}

struct fixpoint *fixpoint_new(const struct arena *arena, enum engine engine,
                              const struct set *coalition, bool timing_losses)
{
    assert(arena->game->turn_based);
    assert(engine == ENGINE_EXPLICIT ? arena->graph->complete : arena->form != NULL);
    const struct graph *graph = engine == ENGINE_EXPLICIT ? arena->graph : NULL;
    const int count = graph ? graph->states.count : arena->form->part_count;
    const bool lasting = arena->game->lasting;
    struct fixpoint *self = memory_new(1, sizeof(*self));
    *self = (struct fixpoint){.arena = arena,
                              .graph = graph,
                              .coalition = coalition,
                              .count = count,
                              .cells = memory_new(count, sizeof(dd)),
                              .goal = memory_new(count, sizeof(dd)),
                              .ceiling = lasting ? memory_new(count, sizeof(dd)) : NULL,
                              .sources = graph ? &graph->sources : &arena->form->sources,
                              .queue = memory_new(count, sizeof(int)),
                              .queued = set_new(count),
                              .last_loss = timing_losses ? memory_new(count, sizeof(int)) : NULL};
    for (int i = 0; graph && i < graph->goals.count; i++)
        self->goal[graph->goals.items[i]] = DD_TRUE;
    for (int cell = 0; cell < count; cell++) {
        self->goal[cell] = graph ? self->goal[cell] : arena->form->goal[cell];
        dd_store(&self->cells[cell], lasting ? DD_TRUE : self->goal[cell]);
    }
    begin_phase(self, lasting);
    return self;
}

void fixpoint_free(struct fixpoint *self)
{
    if (!self)
        return;
    dd_free_slots(self->cells, self->count);
    dd_free_slots(self->ceiling, self->count);
    for (int i = 0; i < self->losses.count; i++)
        dd_store(&self->losses.items[i].left, DD_FALSE);
    void *const blocks[] = {self->goal,         self->queue,     self->queued,
                            self->losses.items, self->last_loss, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* The owner wins with any move if hired. Otherwise there must be a move, and each must win. */
static dd forced_at(const struct fixpoint *self, int position)
{
    const struct graph *graph = self->graph;
    const int mover = graph->movers.items[position];
    dd some = DD_FALSE;
    dd every = graph_degree(graph, position) > 0 ? DD_TRUE : DD_FALSE;
    for (int move = graph->first_move.items[position]; move < graph->first_move.items[position + 1];
         move++) {
        some = dd_or(some, self->cells[graph->targets.items[move]]);
        every = dd_and(every, self->cells[graph->targets.items[move]]);
    }
    if (self->coalition)
        return set_has(self->coalition, mover) ? some : every;
    return dd_choose(dd_literal(mover, true), some, every);
}

static void note_loss(struct fixpoint *self, int cell)
{
    if (!self->last_loss)
        return;
    LIST_PUSH(self->losses, (struct loss){self->clock, self->last_loss[cell], DD_FALSE});
    dd_store(&self->losses.items[self->losses.count - 1].left, self->cells[cell]);
    self->last_loss[cell] = self->losses.count;
}

static dd next_value(const struct fixpoint *self, int cell)
{
    const struct symbolic_game *form = self->arena->form;
    const dd forced = self->graph ? forced_at(self, cell)
                                  : form->predecessor(form, cell, self->coalition,
                                                      &(struct target){.region = self->cells});
    if (self->shrinking)
        return dd_or(self->goal[cell], dd_and(self->cells[cell], forced));
    return dd_or(self->cells[cell], self->ceiling ? dd_and(self->ceiling[cell], forced) : forced);
}

static void update_next(struct fixpoint *self)
{
    const int cell = self->queue[self->head];
    const dd value = next_value(self, cell);
    set_remove(self->queued, cell);
    self->head = (self->head + 1) % self->count;
    self->waiting--;
    self->left_in_round--;
    if (value == self->cells[cell])
        return;
    self->cells_reached += self->cells[cell] <= DD_TRUE;
    dd_store(&self->cells[cell], value);
    if (self->shrinking) {
        self->clock++;
        note_loss(self, cell);
    }
    for (int i = self->sources->first[cell]; i < self->sources->first[cell + 1]; i++)
        enqueue(self, self->sources->items[i]);
}

static void continue_round(void *context)
{
    struct fixpoint *self = context;
    const long enough = self->nodes_made + NODES_PER_STEP;
    for (int updates = 0; self->left_in_round > 0 && updates < UPDATES_PER_STEP; updates++) {
        if (self->nodes_made > enough || self->nodes_made > self->most_nodes)
            return;
        const int mark = dd_mark();
        const long before = dd_nodes_made();
        update_next(self);
        watchdog_count(EFFORT_PER_UPDATE);
        self->nodes_made += dd_nodes_made() - before;
        dd_release(mark);
    }
}

dd fixpoint_accepting(const struct fixpoint *self, int cell)
{
    const struct game *game = self->arena->game;
    const bool lasting = self->graph ? game->ops->is_lasting(game, graph_state(self->graph, cell))
                                     : set_has(self->arena->form->lasting, cell);
    return lasting ? self->ceiling[cell] : self->goal[cell];
}

/* After shrinking, the cells start again from the accepting states among them. The outer fixpoint
 * is reached once they grow all the way back. */
static void change_phase(struct fixpoint *self)
{
    bool changed = self->shrinking;
    self->clock++;
    for (int cell = 0; self->ceiling && cell < self->count; cell++) {
        if (self->shrinking) {
            dd_store(&self->ceiling[cell], self->cells[cell]);
            dd_store(&self->cells[cell], fixpoint_accepting(self, cell));
        } else if (self->cells[cell] != self->ceiling[cell]) {
            note_loss(self, cell);
            changed = true;
        }
    }
    self->done = !changed;
    if (changed)
        begin_phase(self, !self->shrinking);
}

enum fixpoint_state fixpoint_step(struct fixpoint *self, long most_nodes)
{
    self->most_nodes = most_nodes;
    if (self->left_in_round == 0)
        self->left_in_round = self->waiting;
    dd_guard(continue_round, self);
    if (self->waiting == 0 && !self->done)
        change_phase(self);
    if (self->done)
        return FIXPOINT_DONE;
    return self->left_in_round == 0 && !self->ceiling ? FIXPOINT_ROUND : FIXPOINT_WORKING;
}

struct collection {
    const struct fixpoint *fixpoint;
    dd *won;
};

static void collect(void *context)
{
    const struct collection *collection = context;
    const struct fixpoint *self = collection->fixpoint;
    const struct symbolic_game *form = self->arena->form;
    dd won = DD_TRUE;
    if (self->graph) {
        const bool picks = self->arena->game->picks_start;
        won = picks ? DD_FALSE : DD_TRUE;
        for (int i = 0; i < self->graph->starts.count; i++) {
            const dd here = self->cells[self->graph->starts.items[i]];
            won = picks ? dd_or(won, here) : dd_and(won, here);
        }
    } else {
        dd state = DD_TRUE;
        for (int variable = form->end_variable - 1; variable >= form->first_variable; variable--)
            state = dd_and(dd_literal(variable, true), state);
        for (int part = 0; part < form->part_count; part++)
            won = dd_and(
                won, dd_forall(dd_choose(form->start[part], self->cells[part], DD_TRUE), state));
    }
    dd_store(collection->won, won);
}

bool fixpoint_start(const struct fixpoint *self, dd *won)
{
    return dd_guard(collect, &(struct collection){self, won});
}

long fixpoint_nodes_made(const struct fixpoint *self)
{
    return self->nodes_made;
}

long fixpoint_cells_reached(const struct fixpoint *self)
{
    return self->cells_reached;
}

int fixpoint_phases(const struct fixpoint *self)
{
    return self->phases;
}

int fixpoint_loss_time(const struct fixpoint *self, const uint64_t *state)
{
    const struct game *game = self->arena->game;
    struct set *variables = set_new(self->graph ? 1 : self->arena->form->end_variable);
    const int cell = self->graph ? states_find(&self->graph->states, state)
                                 : game->ops->locate(game, self->arena->form, state, variables);
    int time = 0;
    for (int at = cell < 0 ? 0 : self->last_loss[cell];
         at > 0 && !dd_holds(self->losses.items[at - 1].left, variables);
         at = self->losses.items[at - 1].previous)
        time = self->losses.items[at - 1].time;
    free(variables);
    return time;
}
