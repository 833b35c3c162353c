/* Listing a model's reachable states and their moves, breadth first. */
#include "listed.h"

enum {
    WORK_PER_STEP = 100000,
    WORK_PER_MOVE = 30,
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
    const struct model *model = self->space.model;
    stepper_enter(self->stepper, states_at(&self->states, state));
    const double moves = stepper_move_count(self->stepper);
    int outcomes = moves > MOST_MOVES_OF_A_STATE ? -1 : 0;
    int move = self->first_target.count - 1 - self->first_move.items[state];
    if (self->menu_of.count == state)
        add_menu(self);
    for (; outcomes >= 0 && move < moves && self->space.work < enough &&
           has_room(self, STEPPER_MAX_OUTCOMES);
         move++) {
        const int planned = self->stepper->plan_numbers.count;
        stepper_move(self->stepper, move, self->actions);
        outcomes = stepper_follow(self->stepper, self->actions);
        for (int i = 0; i < outcomes; i++)
            LIST_PUSH(self->targets,
                      states_intern(&self->states, stepper_successor(self->stepper, i)));
        LIST_PUSH(self->first_target, self->targets.count);
        self->space.work +=
            (long)WORK_PER_MOVE * (outcomes + 1) +
            (planned < self->stepper->plan_numbers.count ? model->pool.all.count : 0);
    }
    if (outcomes < 0)
        self->space.obstacle = "the explicit engine lists at most 1,048,576 joint actions of a "
                               "state, and 1,000,000 outcomes of one";
    if (move >= moves)
        LIST_PUSH(self->first_move, self->first_target.count - 1);
    self->space.work += model->bit_count + WORK_PER_MOVE;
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
    const bool goes_on = starts_step(self->starts, &found, &self->space.work);
    if (found && has_room(self, 1))
        self->start_count = states_intern(&self->states, found) + 1;
    if (goes_on)
        return;
    starts_free(self->starts);
    self->starts = NULL;
    LIST_PUSH(self->first_move, 0);
    LIST_PUSH(self->first_target, 0);
}

bool listed_explore(struct listed *self)
{
    const long enough = self->space.work + WORK_PER_STEP;
    if (!watchdog_allows((size_t)self->targets.count * 12 + self->states.packed.size))
        return false;
    while (self->space.work < enough && !self->space.obstacle) {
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
