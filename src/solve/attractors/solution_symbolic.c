/* Algorithm 6 of the thesis, with one region for each cost. The region of cost k is an attractor in
 * which a move of price p must lead into the region of cost k - p, so only free moves iterate. */
#include "entente/solve/solution.h"

enum { WORK_PER_UPDATE = 2000 };

/* A part's states, as they were from some rank on. */
struct stage {
    int64_t cost;
    int distance;
    dd states;
};

typedef LIST(struct stage) stage_list;

/* A finished region that is larger than the one before. */
struct level {
    int64_t cost;
    dd *region;
};

struct ranking {
    const struct symbolic_game *form;
    stage_list *stages;
    LIST(struct level) levels;
    dd *last_layer, *nowhere;
    const dd **by_label;
    struct set *layer, *stale; /* the parts left to update in this layer, and those for the next */
    int distance;
    bool level_grew;
};

static dd states_now(const struct ranking *self, int part)
{
    return self->stages[part].items[self->stages[part].count - 1].states;
}

static void add_stage(const struct solution *solution, int part, dd states)
{
    struct ranking *self = solution->state;
    stage_list *stages = &self->stages[part];
    LIST_PUSH(*stages, (struct stage){solution->reached, self->distance, DD_FALSE});
    dd_store(&stages->items[stages->count - 1].states, states);
    const struct adjacency *sources = &self->form->sources;
    for (int i = sources->first[part]; i < sources->first[part + 1]; i++)
        set_add(self->stale, sources->items[i]);
    self->level_grew = true;
}

static void update_next(void *context)
{
    struct solution *solution = context;
    struct ranking *self = solution->state;
    const int part = set_next(self->layer, 0);
    const struct target target = {.region = self->last_layer, .by_label = self->by_label};
    const dd grown = dd_or(states_now(self, part),
                           self->form->predecessor(self->form, part, solution->coalition, &target));
    if (grown != states_now(self, part))
        add_stage(solution, part, grown);
    set_remove(self->layer, part);
    solution->work += WORK_PER_UPDATE;
}

static void copy_region(const struct ranking *self, dd *region)
{
    for (int part = 0; part < self->form->part_count; part++)
        dd_store(&region[part], states_now(self, part));
}

/* How many levels cost at most this. */
static int levels_within(const struct ranking *self, int64_t cost)
{
    int low = 0;
    for (int high = self->levels.count; low < high;) {
        const int middle = (low + high) / 2;
        if (self->levels.items[middle].cost <= cost)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void aim_moves(const struct solution *solution)
{
    struct ranking *self = solution->state;
    for (int label = 0; label < names_count(solution->arena->game->actions); label++) {
        const int count = levels_within(self, solution->reached - solution->prices[label]);
        self->by_label[label] = solution->prices[label] == 0 ? self->last_layer
                                : count > 0                  ? self->levels.items[count - 1].region
                                                             : self->nowhere;
    }
}

/* Moves on to the least cost at which some move can reach a larger region than it could so far. */
static bool next_level(struct solution *solution)
{
    struct ranking *self = solution->state;
    if (self->level_grew) {
        solution_note_layer(solution, (struct solution_layer){solution->reached, -1});
        dd *region = memory_new(self->form->part_count, sizeof(dd));
        copy_region(self, region);
        LIST_PUSH(self->levels, (struct level){solution->reached, region});
        self->level_grew = false;
    }
    int64_t next = INT64_MAX;
    for (int label = 0; label < names_count(solution->arena->game->actions); label++) {
        const int beyond = levels_within(self, solution->reached - solution->prices[label]);
        if (beyond < self->levels.count &&
            self->levels.items[beyond].cost + solution->prices[label] < next)
            next = self->levels.items[beyond].cost + solution->prices[label];
    }
    if (next == INT64_MAX)
        return false;
    solution->reached = next;
    aim_moves(solution);
    for (int part = 0; part < self->form->part_count; part++)
        set_add(self->stale, part);
    return true;
}

static bool advance(struct solution *solution)
{
    struct ranking *self = solution->state;
    if (set_is_empty(self->layer)) {
        if (!solution->prices && !set_is_empty(self->stale))
            solution_note_layer(solution, (struct solution_layer){self->distance, -1});
        if (set_is_empty(self->stale) && !(solution->prices && next_level(solution)))
            return false;
        copy_region(self, self->last_layer);
        set_assign(self->layer, self->stale);
        set_clear(self->stale);
        self->distance++;
    }
    dd_guard(update_next, solution);
    return true;
}

static struct rank rank(const struct solution *solution, const uint64_t *state)
{
    const struct ranking *self = solution->state;
    const struct game *game = solution->arena->game;
    struct set *variables = set_new(self->form->end_variable);
    const stage_list *stages = &self->stages[game->ops->locate(game, self->form, state, variables)];
    int low = 0;
    for (int high = stages->count; low < high;) {
        const int middle = (low + high) / 2;
        if (dd_holds(stages->items[middle].states, variables))
            high = middle;
        else
            low = middle + 1;
    }
    free(variables);
    if (low == stages->count)
        return (struct rank){0};
    return (struct rank){true, stages->items[low].cost, stages->items[low].distance};
}

static void free_ranking(struct solution *solution)
{
    struct ranking *self = solution->state;
    const int parts = self->form->part_count;
    for (int part = 0; part < parts; part++) {
        for (int i = 0; i < self->stages[part].count; i++)
            dd_store(&self->stages[part].items[i].states, DD_FALSE);
        free(self->stages[part].items);
    }
    for (int i = 0; i < self->levels.count; i++)
        dd_free_slots(self->levels.items[i].region, parts);
    dd_free_slots(self->last_layer, parts);
    void *const blocks[] = {self->stages, self->levels.items, self->nowhere, self->by_label,
                            self->layer,  self->stale,        self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

void solution_use_diagrams(struct solution *solution)
{
    static const struct solution_ops ops = {.advance = advance, .rank = rank, .free = free_ranking};
    const struct symbolic_game *form = solution->arena->form;
    const int parts = form->part_count;
    struct ranking *self = memory_new(1, sizeof(*self));
    *self = (struct ranking){.form = form,
                             .stages = memory_new(parts, sizeof(stage_list)),
                             .last_layer = memory_new(parts, sizeof(dd)),
                             .nowhere = memory_new(parts, sizeof(dd)),
                             .layer = set_new(parts),
                             .stale = set_new(parts)};
    solution->ops = &ops;
    solution->state = self;
    for (int part = 0; part < parts; part++)
        add_stage(solution, part,
                  solution->lasting ? fixpoint_accepting(solution->lasting, part)
                                    : form->goal[part]);
    if (!solution->prices)
        return;
    const int labels = names_count(solution->arena->game->actions);
    self->by_label = memory_new(labels, sizeof(dd *));
    for (int label = 0; label < labels; label++)
        self->by_label[label] = solution->prices[label] == 0 ? self->last_layer : self->nowhere;
}
