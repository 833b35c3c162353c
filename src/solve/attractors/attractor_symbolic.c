/* The attractor on decision diagrams. Parts may be updated in any order. Taking the one with the
 * smallest operands first lets cheap progress make most of the large intermediate regions needless.
 */
#include "entente/solve/attractor.h"

enum { WORK_PER_NODE = 12, WORK_PER_UPDATE = 40 };

struct change {
    int part, size;
    dd states;
};

struct symbolic_attractor {
    struct attractor base;
    const struct symbolic_game *form;
    dd *region;
    dd *last_layer;      /* what a layered update reads */
    int *sizes;          /* of each part's diagram */
    long *operand_sizes; /* for each part, the sum of the sizes that its update reads */
    struct set *stale;   /* the parts to update */
    struct set *layer;   /* those left in the present layer */
    bool layer_grew;
    int updates;
    LIST(struct change) trail; /* the old value of each part that has changed since the save */
    struct set *on_trail;
    bool won;

    /* Arguments and results of guarded work. */
    int part;
    const struct region *seed;
    struct set *owners, *everyone;
};

static void set_part(struct symbolic_attractor *self, int part, dd states, int size)
{
    const struct adjacency *sources = &self->form->sources;
    for (int i = sources->first[part]; i < sources->first[part + 1]; i++) {
        self->operand_sizes[sources->items[i]] += size - self->sizes[part];
        set_add(self->stale, sources->items[i]);
    }
    dd_store(&self->region[part], states);
    self->sizes[part] = size;
}

static void grow_part(struct symbolic_attractor *self, int part, dd more)
{
    const dd grown = dd_or(self->region[part], more);
    if (grown == self->region[part])
        return;
    if (!set_has(self->on_trail, part)) {
        set_add(self->on_trail, part);
        LIST_PUSH(self->trail, (struct change){part, self->sizes[part], DD_FALSE});
        dd_store(&self->trail.items[self->trail.count - 1].states, self->region[part]);
    }
    set_part(self, part, grown, dd_size(grown));
    self->layer_grew = true;
}

static void save(struct attractor *attractor)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    while (self->trail.count > 0)
        dd_store(&self->trail.items[--self->trail.count].states, DD_FALSE);
    set_clear(self->on_trail);
}

static void restore(struct attractor *attractor)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    for (int i = 0; i < self->trail.count; i++)
        set_part(self, self->trail.items[i].part, self->trail.items[i].states,
                 self->trail.items[i].size);
    save(attractor);
    set_clear(self->stale);
    self->won = false;
}

static bool starts_won(const struct symbolic_attractor *self)
{
    for (int part = 0; part < self->form->part_count; part++)
        if (self->form->start[part] != DD_FALSE &&
            !dd_implies(self->form->start[part], self->region[part]))
            return false;
    return true;
}

static void reset(struct attractor *attractor)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    const dd *goal = self->form->goal;
    save(attractor);
    for (int part = 0; part < self->form->part_count; part++)
        set_part(self, part, goal[part],
                 part > 0 && goal[part] == goal[part - 1] ? self->sizes[part - 1]
                                                          : dd_size(goal[part]));
    set_clear(self->layer);
    self->updates = 0;
    self->won = starts_won(self);
}

static void update(void *context)
{
    struct symbolic_attractor *self = context;
    const struct symbolic_game *form = self->form;
    const int part = self->part;
    const bool layered = self->base.layered;
    const dd forced =
        form->predecessor(form, part, self->base.coalition,
                          &(struct target){.region = layered ? self->last_layer : self->region});
    grow_part(self, part, forced);
    *self->base.work += WORK_PER_UPDATE + WORK_PER_NODE * self->operand_sizes[part];
    if (form->start[part] != DD_FALSE)
        self->won = starts_won(self);
}

/* Updates a part that is on a list, and leaves it there if the watchdog cuts in. */
static void update_from(struct symbolic_attractor *self, struct set *list, int part)
{
    set_remove(list, part);
    self->part = part;
    if (!dd_guard(update, self))
        set_add(list, part);
}

static void advance_layer(struct symbolic_attractor *self)
{
    if (set_is_empty(self->layer)) {
        for (int part = 0; part < self->form->part_count; part++)
            dd_store(&self->last_layer[part], self->region[part]);
        set_assign(self->layer, self->stale);
        set_clear(self->stale);
        self->layer_grew = false;
    }
    update_from(self, self->layer, set_next(self->layer, 0));
    self->base.layers += set_is_empty(self->layer) && self->layer_grew;
}

static void advance_cheapest(struct symbolic_attractor *self)
{
    int cheapest = set_next(self->stale, 0);
    SET_EACH(part, self->stale)
        if (self->operand_sizes[part] < self->operand_sizes[cheapest])
            cheapest = part;
    update_from(self, self->stale, cheapest);
    self->base.layers += ++self->updates % self->form->part_count == 0 || self->won;
}

static enum progress progress(const struct symbolic_attractor *self)
{
    if (!set_is_empty(self->layer))
        return PROGRESS_GROWING;
    return self->won ? PROGRESS_WON : set_is_empty(self->stale) ? PROGRESS_FIXED : PROGRESS_GROWING;
}

static enum progress advance(struct attractor *attractor)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    if (progress(self) == PROGRESS_GROWING)
        (attractor->layered ? advance_layer : advance_cheapest)(self);
    return progress(self);
}

/* The parts of a game of offers have no one mover, and any offer may bear on them. */
static void hire(struct attractor *attractor, int agent)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    for (int part = 0; part < self->form->part_count; part++)
        if (self->form->mover[part] == agent || self->form->mover[part] == GAME_EVERYONE)
            set_add(self->stale, part);
}

static void find_owners(void *context)
{
    struct symbolic_attractor *self = context;
    const struct symbolic_game *form = self->form;
    for (int part = 0; part < form->part_count; part++) {
        if (set_has(self->base.coalition, form->mover[part]) ||
            set_has(self->owners, form->mover[part]))
            continue;
        const int mark = dd_mark();
        if (!dd_implies(form->predecessor(form, part, self->everyone,
                                          &(struct target){.region = self->region}),
                        self->region[part]))
            set_add(self->owners, form->mover[part]);
        *self->base.work += WORK_PER_UPDATE + WORK_PER_NODE * self->operand_sizes[part];
        dd_release(mark);
    }
}

static bool barricade(struct attractor *attractor, struct set *owners)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    self->owners = owners;
    return dd_guard(find_owners, self);
}

/* All parts step into the region as it was, so that only one barricade is passed. */
static void pass_barricade(void *context)
{
    struct symbolic_attractor *self = context;
    const struct symbolic_game *form = self->form;
    const struct target region = {.region = self->region};
    for (int part = 0; part < form->part_count; part++) {
        dd_store(&self->last_layer[part],
                 dd_or(self->region[part], form->predecessor(form, part, self->everyone, &region)));
        *self->base.work += WORK_PER_UPDATE + WORK_PER_NODE * self->operand_sizes[part];
    }
}

static bool concede(struct attractor *attractor)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    if (!dd_guard(pass_barricade, self))
        return false;
    for (int part = 0; part < self->form->part_count; part++)
        if (self->last_layer[part] != self->region[part])
            set_part(self, part, self->last_layer[part], dd_size(self->last_layer[part]));
    self->won = starts_won(self);
    return true;
}

static dd diagram(const struct attractor *attractor, int part)
{
    return ((const struct symbolic_attractor *)attractor)->region[part];
}

struct sampling {
    const struct symbolic_attractor *attractor;
    const struct game *game;
    int part;
    struct set *variables, *facts;
};

static void sample_part(void *context)
{
    const struct sampling *self = context;
    const dd before =
        self->attractor->base.layers > 0 ? self->attractor->last_layer[self->part] : DD_FALSE;
    dd_first(dd_minus(self->attractor->region[self->part], before), self->variables);
    for (int fact = 0; fact < self->facts->size; fact++)
        if (dd_holds(self->game->ops->fact_states(self->game, fact), self->variables))
            set_add(self->facts, fact);
}

/* One position, of the first part that has grown. Those of other parts often read the same. */
static bool sample(const struct attractor *attractor, const struct game *game, int index,
                   int_list *facts)
{
    const struct symbolic_attractor *self = (const struct symbolic_attractor *)attractor;
    int part = 0;
    while (part < self->form->part_count &&
           self->region[part] == (attractor->layers > 0 ? self->last_layer[part] : DD_FALSE))
        part++;
    if (index > 0 || part == self->form->part_count || !game->ops->fact_states)
        return false;
    struct sampling sampling = {.attractor = self,
                                .game = game,
                                .part = part,
                                .variables = set_new(self->form->end_variable),
                                .facts = set_new(names_count(game->facts))};
    const bool is_whole = dd_guard(sample_part, &sampling);
    facts->count = 0;
    SET_EACH(fact, sampling.facts)
        LIST_PUSH(*facts, fact);
    free(sampling.variables);
    free(sampling.facts);
    return is_whole;
}

static void copy(const struct attractor *attractor, struct region *region)
{
    const struct symbolic_attractor *self = (const struct symbolic_attractor *)attractor;
    region->part_count = self->form->part_count;
    region->parts = memory_new(region->part_count, sizeof(dd));
    for (int part = 0; part < region->part_count; part++) {
        dd_store(&region->parts[part], self->region[part]);
        region->bytes += sizeof(dd) + (size_t)self->sizes[part] * DD_BYTES_PER_NODE;
    }
}

static void add_seed(void *context)
{
    struct symbolic_attractor *self = context;
    for (int part = 0; part < self->form->part_count; part++)
        grow_part(self, part, self->seed->parts[part]);
}

static bool seed(struct attractor *attractor, const struct region *region)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    self->seed = region;
    const bool whole = dd_guard(add_seed, self);
    self->won = starts_won(self);
    return whole;
}

static void count(const struct attractor *attractor, mpz_t positions)
{
    const struct symbolic_attractor *self = (const struct symbolic_attractor *)attractor;
    mpz_t states;
    mpz_init(states);
    mpz_set_ui(positions, 0);
    for (int part = 0; part < self->form->part_count; part++) {
        dd_count(states, self->region[part], self->form->first_variable, self->form->end_variable);
        mpz_add(positions, positions, states);
    }
    mpz_clear(states);
}

static void free_attractor(struct attractor *attractor)
{
    struct symbolic_attractor *self = (struct symbolic_attractor *)attractor;
    save(attractor);
    dd_free_slots(self->region, self->form->part_count);
    dd_free_slots(self->last_layer, self->form->part_count);
    void *const blocks[] = {self->sizes,       self->operand_sizes, self->stale,    self->layer,
                            self->trail.items, self->on_trail,      self->everyone, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct attractor *symbolic_attractor_new(const struct symbolic_game *form, int agent_count,
                                         long *work)
{
    static const struct attractor_ops ops = {.name = "symbolic",
                                             .on_diagrams = true,
                                             .reset = reset,
                                             .advance = advance,
                                             .hire = hire,
                                             .save = save,
                                             .restore = restore,
                                             .barricade = barricade,
                                             .concede = concede,
                                             .copy = copy,
                                             .seed = seed,
                                             .count = count,
                                             .sample = sample,
                                             .free = free_attractor,
                                             .diagram = diagram};
    const int parts = form->part_count;
    struct symbolic_attractor *self = memory_new(1, sizeof(*self));
    *self = (struct symbolic_attractor){
        .base = {.ops = &ops, .coalition = set_new(agent_count)},
        .form = form,
        .region = memory_new(parts, sizeof(dd)),
        .last_layer = memory_new(parts, sizeof(dd)),
        .sizes = memory_new(parts, sizeof(int)),
        .operand_sizes = memory_new(parts, sizeof(long)),
        .stale = set_new(parts),
        .layer = set_new(parts),
        .on_trail = set_new(parts),
        .everyone = set_new_full(agent_count),
    };
    self->base.work = work;
    return &self->base;
}
