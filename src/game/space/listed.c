/* The explicit engine's regions, as sets of numbered states, and its controllable predecessor: a
 * minimax over the choices that make up one step. */
#include "listed.h"

#include <string.h>

enum { EFFORT_PER_REGION = 50, EFFORT_PER_WORD = 2, EFFORT_PER_STATE = 15, EFFORT_PER_MOVE = 6 };

static struct set *states_in(struct space *space, region number)
{
    return ((struct listed *)space)->regions.items[number].states;
}

/* Takes over a set. */
static region region_of(struct listed *self, struct set *states)
{
    watchdog_count(EFFORT_PER_REGION + (long)EFFORT_PER_WORD * states->word_count);
    if (set_is_empty(states)) {
        free(states);
        return REGION_EMPTY;
    }
    if (self->unused.count == 0) {
        LIST_PUSH(self->unused, self->regions.count);
        LIST_PUSH(self->regions, (struct bits){0});
    }
    const region number = self->unused.items[--self->unused.count];
    self->regions.items[number] = (struct bits){1, states};
    return number;
}

static void keep(struct space *space, region kept)
{
    ((struct listed *)space)->regions.items[kept].references++;
}

static void drop(struct space *space, region dropped)
{
    struct listed *self = (struct listed *)space;
    if (--self->regions.items[dropped].references > 0)
        return;
    free(self->regions.items[dropped].states);
    self->regions.items[dropped].states = NULL;
    LIST_PUSH(self->unused, dropped);
}

static region mix(struct space *space, enum mixture mixture, region first, region second)
{
    static void (*const operations[])(struct set *, const struct set *) = {
        [MIX_BOTH] = set_intersect, [MIX_EITHER] = set_unite, [MIX_FIRST_ONLY] = set_subtract};
    struct set *states = set_copy(states_in(space, first));
    operations[mixture](states, states_in(space, second));
    return region_of((struct listed *)space, states);
}

static region where(struct space *space, int condition)
{
    struct listed *self = (struct listed *)space;
    struct set *states = set_new(self->states.count);
    for (int state = 0; state < self->states.count; state++) {
        stepper_visit(self->stepper, states_at(&self->states, state));
        if (stepper_value(self->stepper, condition))
            set_add(states, state);
    }
    return region_of(self, states);
}

struct question {
    const struct listed *self;
    const move_order *order;
    struct threat threat;
    const int *fixed; /* or NULL */
    const int *menu;
};

/* What an action adds to the number of a joint action, or -1 if not all of a chooser may take it.
 */
static int offset_of(const struct question *question, const int_list *agents, int action)
{
    const struct listed *self = question->self;
    int offset = 0;
    for (int i = 1; i < agents->count; i++) {
        const int agent = agents->items[i];
        const int same = model_twin_action(self->space.model, agents->items[0], action, agent);
        int option = question->menu[agent];
        while (option < question->menu[agent + 1] && self->options.items[option] != same)
            option++;
        if (option == question->menu[agent + 1])
            return -1;
        offset += (option - question->menu[agent]) * self->strides[agent];
    }
    return offset;
}

static bool is_forced(const struct chooser *chooser, const int *menu)
{
    return chooser->agents.count == 1 &&
           menu[chooser->agents.items[0] + 1] - menu[chooser->agents.items[0]] == 1;
}

/* How a step can end for our side. */
enum prospect { NO_OUTCOME, SPOILED, HOPELESS, HOPEFUL };

static bool is_in(const struct listed *self, region whole, int state)
{
    return whole && set_has(self->regions.items[whole].states, state);
}

static enum prospect prospect_of_move(const struct question *question, int move)
{
    const struct listed *self = question->self;
    const struct threat *threat = &question->threat;
    enum prospect prospect = threat->needs_hope ? NO_OUTCOME : HOPEFUL;
    for (int i = self->first_target.items[move]; i < self->first_target.items[move + 1]; i++) {
        const int state = self->targets.items[i];
        if (is_in(self, threat->target, state))
            return SPOILED;
        if (prospect != HOPEFUL && is_in(self, threat->possible, state))
            prospect = is_in(self, threat->hope, state) ? HOPEFUL : HOPELESS;
    }
    return prospect;
}

/* We take the best prospect. The others spoil if they can, and otherwise leave us our best hope. */
static enum prospect prospect_from(const struct question *question, int turn, int move)
{
    const struct listed *self = question->self;
    const int *menu = question->menu;
    while (turn < question->order->count && is_forced(&question->order->items[turn], menu))
        turn++;
    if (turn == question->order->count)
        return prospect_of_move(question, move);
    const struct chooser *chooser = &question->order->items[turn];
    const int agent = chooser->agents.items[0];
    const int fixed = question->fixed ? question->fixed[agent] : -1;
    enum prospect best = NO_OUTCOME;
    for (int option = menu[agent]; option < menu[agent + 1]; option++) {
        const int action = self->options.items[option];
        const int offset =
            fixed >= 0 && action != fixed ? -1 : offset_of(question, &chooser->agents, action);
        if (offset < 0)
            continue;
        const enum prospect prospect = prospect_from(
            question, turn + 1, move + offset + (option - menu[agent]) * self->strides[agent]);
        if (prospect == (chooser->ours ? HOPEFUL : SPOILED))
            return prospect;
        best = prospect > best ? prospect : best;
    }
    return best;
}

static bool spoils_from(struct listed *self, struct question *question, int state)
{
    const int *menu = question->menu = self->menus.items + self->menu_of.items[state];
    const int moves = self->first_move.items[state + 1] - self->first_move.items[state];
    for (int agent = 0, stride = 1; moves > 0 && agent < self->space.model->agents.count; agent++) {
        self->strides[agent] = stride;
        stride *= menu[agent + 1] - menu[agent];
    }
    watchdog_count(EFFORT_PER_STATE +
                   (long)EFFORT_PER_MOVE * (moves + self->space.model->agents.count));
    if (moves == 0)
        return false;
    const enum prospect prospect = prospect_from(question, 0, self->first_move.items[state]);
    return question->threat.needs_hope ? prospect != HOPEFUL : prospect == SPOILED;
}

static region spoil(struct space *space, const move_order *order, struct threat threat,
                    region within)
{
    struct listed *self = (struct listed *)space;
    struct question question = {.self = self, .order = order, .threat = threat};
    struct set *states = set_new(self->states.count);
    SET_EACH(state, states_in(space, within))
        if (spoils_from(self, &question, state))
            set_add(states, state);
    return region_of(self, states);
}

static bool spoils_at(struct space *space, const move_order *order, struct moment moment,
                      struct threat threat)
{
    struct listed *self = (struct listed *)space;
    return spoils_from(
        self,
        &(struct question){.self = self, .order = order, .threat = threat, .fixed = moment.actions},
        states_find(&self->states, moment.state));
}

static region near(struct space *space, region target)
{
    struct listed *self = (struct listed *)space;
    struct set *states = set_new(self->states.count);
    SET_EACH(state, states_in(space, target)) {
        for (int i = self->sources.first[state]; i < self->sources.first[state + 1]; i++)
            set_add(states, self->sources.items[i]);
        watchdog_count(2L * (1 + self->sources.first[state + 1] - self->sources.first[state]));
    }
    return region_of(self, states);
}

static const uint64_t *masked(const struct listed *self, int state, const uint64_t *mask,
                              uint64_t *view)
{
    for (int word = 0; word < self->states.words; word++)
        view[word] = states_at(&self->states, state)[word] & mask[word];
    return view;
}

static region alike(struct space *space, const struct set *variables, region known)
{
    struct listed *self = (struct listed *)space;
    uint64_t *mask = memory_new(2 * (size_t)self->states.words, sizeof(uint64_t));
    struct states views = {.words = self->states.words};
    struct set *states = set_new(self->states.count);
    SET_EACH(number, variables) {
        const struct variable *variable = &space->model->variables.items[number];
        mask[variable->word] |= ((UINT64_C(1) << variable->width) - 1) << variable->shift;
    }
    SET_EACH(state, states_in(space, known))
        states_intern(&views, masked(self, state, mask, mask + views.words));
    for (int state = 0; state < self->states.count; state++)
        if (states_find(&views, masked(self, state, mask, mask + views.words)) >= 0)
            set_add(states, state);
    watchdog_count(2L * EFFORT_PER_STATE * self->states.count);
    states_clear(&views);
    free(mask);
    return region_of(self, states);
}

static region single(struct space *space, const uint64_t *state)
{
    struct listed *self = (struct listed *)space;
    struct set *states = set_new(self->states.count);
    set_add(states, states_find(&self->states, state));
    return region_of(self, states);
}

static bool has(struct space *space, region whole, const uint64_t *state)
{
    const int number = states_find(&((struct listed *)space)->states, state);
    return number >= 0 && set_has(states_in(space, whole), number);
}

static void pick(struct space *space, region whole, uint64_t *state)
{
    const struct states *states = &((struct listed *)space)->states;
    memcpy(state, states_at(states, set_next(states_in(space, whole), 0)),
           states->words * sizeof(*state));
}

static void count(struct space *space, region whole, mpz_t number)
{
    mpz_set_si(number, set_count(states_in(space, whole)));
}

static bool explore(struct space *space)
{
    struct listed *self = (struct listed *)space;
    if (!listed_explore(self))
        return false;
    struct set *starts = set_new(self->states.count);
    for (int state = 0; state < self->start_count; state++)
        set_add(starts, state);
    space->starts = region_of(self, starts);
    space->all = region_of(self, set_new_full(self->states.count));
    space->lost_line = self->stepper->lost_line;
    return true;
}

static void free_space(struct space *space)
{
    struct listed *self = (struct listed *)space;
    int_list *lists[] = {&self->menus,        &self->options, &self->menu_of, &self->first_move,
                         &self->first_target, &self->targets, &self->unused};
    for (int i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
    stepper_free(self->stepper);
    starts_free(self->starts);
    states_clear(&self->states);
    census_free(&self->census);
    interner_free(&self->menu_numbers);
    adjacency_free(&self->sources);
    free(self->regions.items);
    free(self->actions);
    free(self->strides);
    free(self);
}

struct space *listed_space_new(struct model *model)
{
    static const struct space_ops ops = {.name = "explicit",
                                         .keep = keep,
                                         .drop = drop,
                                         .mix = mix,
                                         .where = where,
                                         .spoil = spoil,
                                         .alike = alike,
                                         .near = near,
                                         .spoils_at = spoils_at,
                                         .single = single,
                                         .has = has,
                                         .pick = pick,
                                         .count = count,
                                         .explore = explore,
                                         .free = free_space};
    struct listed *self = memory_new(1, sizeof(*self));
    *self = (struct listed){.space = {.ops = &ops, .model = model},
                            .stepper = stepper_new(model),
                            .starts = starts_new(model),
                            .states.words = model->game.state_words,
                            .census.states.words = model->game.state_words,
                            .actions = memory_new(model->agents.count, sizeof(int)),
                            .strides = memory_new(model->agents.count, sizeof(int))};
    LIST_PUSH(self->regions, (struct bits){0});
    return &self->space;
}
