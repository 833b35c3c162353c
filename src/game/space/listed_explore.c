/* Listing a model's reachable states and their moves, breadth first, and foreseeing how many. */
#include <math.h>
#include <string.h>

#include "listed.h"

enum {
    EFFORT_PER_STEP = 300000,
    EFFORT_PER_STATE = 60,
    EFFORT_PER_OUTCOME = 40,
    EFFORT_PER_START_WORK = 8,
    MOST_MOVES_OF_A_STATE = 1 << 20,
    MOST_TARGETS = 400000000
};

static void add_menu(struct listed *self)
{
    const int agents = self->space.model->agents.count;
    const int_list *options = self->stepper->options;
    for (int agent = 0; agent < agents; agent++) {
        interner_draft_int(&self->menu_numbers, options[agent].count);
        interner_draft(&self->menu_numbers, options[agent].items,
                       options[agent].count * sizeof(int));
    }
    const int menu = interner_close(&self->menu_numbers) * (agents + 1);
    LIST_PUSH(self->menu_of, menu);
    if (menu < self->menus.count)
        return;
    for (int agent = 0; agent <= agents; agent++) {
        LIST_PUSH(self->menus, self->options.count);
        for (int i = 0; agent < agents && i < options[agent].count; i++)
            LIST_PUSH(self->options, options[agent].items[i]);
    }
}

/* Stops short of the limits, so that diagrams can still be tried. */
static bool has_room(struct listed *self, double more)
{
    if (self->states.count + more > STATES_MAX || self->targets.count + more > MOST_TARGETS)
        self->space.obstacle =
            "the explicit engine lists at most 50,000,000 states and 400,000,000 moves";
    return !self->space.obstacle;
}

/* Goes on with the first state that is not finished, since one state can be long work. */
static void expand(struct listed *self, long enough)
{
    const int state = self->first_move.count - 1;
    stepper_enter(self->stepper, states_at(&self->states, state));
    const double moves = stepper_move_count(self->stepper);
    int outcomes = moves > MOST_MOVES_OF_A_STATE ? -1 : 0;
    int move = self->first_target.count - 1 - self->first_move.items[state];
    if (self->menu_of.count == state)
        add_menu(self);
    for (; outcomes >= 0 && move < moves && watchdog_effort() < enough &&
           has_room(self, STEPPER_MAX_OUTCOMES);
         move++) {
        stepper_move(self->stepper, move, self->actions);
        outcomes = stepper_follow(self->stepper, self->actions);
        for (int i = 0; i < outcomes; i++)
            LIST_PUSH(self->targets,
                      states_intern(&self->states, stepper_successor(self->stepper, i)));
        LIST_PUSH(self->first_target, self->targets.count);
        watchdog_count((long)EFFORT_PER_OUTCOME * (outcomes > 0 ? outcomes : 1));
    }
    if (outcomes < 0)
        self->space.obstacle = "the explicit engine lists at most 1,048,576 joint actions of a "
                               "state, and 1,000,000 outcomes of one";
    if (move >= moves)
        LIST_PUSH(self->first_move, self->first_target.count - 1);
    watchdog_count(EFFORT_PER_STATE);
}

static void index_sources(struct listed *self)
{
    int *sources = memory_new(self->targets.count, sizeof(int));
    for (int state = 0, i = 0; state < self->states.count; state++)
        for (; i < self->first_target.items[self->first_move.items[state + 1]]; i++)
            sources[i] = state;
    self->sources =
        adjacency_group(self->states.count, self->targets.items, sources, self->targets.count);
    free(sources);
}

static void find_start(struct listed *self)
{
    const uint64_t *found = NULL;
    long work = 1;
    const bool goes_on = starts_step(self->starts, &found, &work);
    watchdog_count(EFFORT_PER_START_WORK * work);
    if (found && has_room(self, 1))
        self->start_count = states_intern(&self->states, found) + 1;
    if (goes_on)
        return;
    starts_free(self->starts);
    self->starts = NULL;
    LIST_PUSH(self->first_move, 0);
    LIST_PUSH(self->first_target, 0);
}

static bool search(struct listed *self)
{
    const long enough = watchdog_effort() + EFFORT_PER_STEP;
    if (!watchdog_allows((size_t)self->targets.count * 12 + self->states.packed.size))
        return false;
    while (watchdog_effort() < enough && !self->space.obstacle) {
        if (self->starts) {
            find_start(self);
        } else if (self->first_move.count > self->states.count) {
            index_sources(self);
            return true;
        } else {
            expand(self, enough);
        }
    }
    return false;
}

bool listed_explore(struct listed *self)
{
    const long began = watchdog_effort();
    const bool is_over = search(self);
    self->effort += watchdog_effort() - began;
    if (is_over) {
        census_free(&self->census);
        self->census = (struct census){0};
    }
    return is_over;
}

/* Notes a state, and replaces it by a random successor if the joint action tried has one. */
static bool wander(struct listed *self, uint64_t *state)
{
    struct stepper *stepper = self->stepper;
    struct random *random = &self->census.random;
    const long began = watchdog_effort();
    watchdog_count(EFFORT_PER_STATE);
    stepper_enter(stepper, state);
    const long entered = watchdog_effort();
    const double moves = stepper_move_count(stepper);
    if (moves == 0)
        return false;
    for (int agent = 0; agent < self->space.model->agents.count; agent++) {
        const int_list *options = &stepper->options[agent];
        self->actions[agent] = options->items[random_below(random, options->count)];
    }
    /* The first time, a joint action is also planned, which later states would not pay for. */
    stepper_follow(stepper, self->actions);
    const long planned = watchdog_effort();
    const int outcomes = stepper_follow(stepper, self->actions);
    watchdog_count(EFFORT_PER_OUTCOME);
    const long per_move =
        watchdog_effort() - planned + (long)EFFORT_PER_OUTCOME * (outcomes > 1 ? outcomes - 1 : 0);
    census_note(&self->census, state, (double)(entered - began) + moves * (double)per_move);
    if (outcomes <= 0)
        return false;
    memcpy(state, stepper_successor(stepper, random_below(random, outcomes)),
           self->states.words * sizeof(*state));
    return true;
}

static void walk(struct listed *self)
{
    const long began = watchdog_effort();
    const int first = random_below(&self->census.random, self->states.count);
    uint64_t *state =
        memory_copy(states_at(&self->states, first), self->states.words, sizeof(*state));
    /* Planning can make a step dear, so a walk is also held to the effort of a step of the search.
     */
    for (int step = 0; step < CENSUS_WALK_LENGTH && watchdog_effort() < began + EFFORT_PER_STEP;
         step++)
        if (!wander(self, state))
            break;
    free(state);
    census_end_walk(&self->census, watchdog_effort() - began);
}

bool listed_take_census(struct space *space)
{
    struct listed *self = (struct listed *)space;
    if (self->states.count == 0 || !census_is_due(&self->census, self->effort))
        return false;
    walk(self);
    return true;
}

double listed_effort_left(const struct space *space, double states_known)
{
    const struct listed *self = (const struct listed *)space;
    const struct census *census = &self->census;
    const double by_walks = census_effort(census) - (double)self->effort;
    const int finished = self->first_move.count - 1;
    if (finished <= 0 || census->count.seen == 0)
        return fmax(0, by_walks);
    /* The first states may be dearer than most, and so may those that walks favour. */
    const double each =
        fmin((double)self->effort / finished, census->effort.seen / census->count.seen);
    return fmax(0, fmax(by_walks, (states_known - finished) * each));
}
