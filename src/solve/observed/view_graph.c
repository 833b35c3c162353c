/* Lists a model's states breadth first, with their moves and each agent's views. It is listed
 * whole, so that who sees alike does not depend on the coalition in question. */
#include "view_graph.h"

#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/watchdog.h"

enum { MOST_STATES = 2000000, MOST_EDGES = 50000000, MOST_MOVES_OF_A_STATE = 1000000 };

static const char TOO_LARGE[] =
    "strategies that use only what is observed are found on a list of at most 2,000,000 states "
    "and 50,000,000 moves, with 1,000,000 in one state; information=perfect needs no list";

struct view_graph *view_graph_new(struct model *model, bool is_observed)
{
    struct view_graph *self = memory_new(1, sizeof(*self));
    *self = (struct view_graph){.model = model,
                                .observers = is_observed ? model_partial_observers(model)
                                                         : set_new(model->agents.count),
                                .states.words = model->game.state_words,
                                .stepper = stepper_new(model),
                                .starts = starts_new(model),
                                .actions = memory_new(model->agents.count, sizeof(int))};
    LIST_PUSH(self->first_moves, 0);
    LIST_PUSH(self->first_outcomes, 0);
    return self;
}

void view_graph_free(struct view_graph *self)
{
    if (!self)
        return;
    states_clear(&self->states);
    stepper_free(self->stepper);
    starts_free(self->starts);
    interner_free(&self->sights);
    interner_free(&self->view_numbers);
    void *const blocks[] = {self->observers,
                            self->views.items,
                            self->options.items,
                            self->views_of_states.items,
                            self->first_moves.items,
                            self->first_outcomes.items,
                            self->outcomes.items,
                            self->actions,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

bool model_binds(const struct model *model, int agent)
{
    const int_list *now = &model->agents.items[agent].allowed;
    const int_list *once = &model_origin(model)->agents.items[agent].allowed;
    return now->count > 0 && memcmp(now->items, once->items, now->count * sizeof(int)) != 0;
}

/* What an agent has before it, whatever it is committed to. The stepper is in the state. */
static int sight_here(struct view_graph *self, int state, int agent)
{
    const struct model_agent *own = &model_origin(self->model)->agents.items[agent];
    const int_list *options = &self->stepper->options[agent];
    interner_draft_int(&self->sights, agent);
    if (!set_has(self->observers, agent)) {
        /* One who can never choose might as well see nothing, which takes less room. */
        if (own->allowed.count > 1 + self->model->idles)
            interner_draft_int(&self->sights, state);
        return interner_close(&self->sights);
    }
    for (int i = 0; i < own->seen.count; i++) {
        const int64_t value =
            variable_get(&self->model->variables.items[own->seen.items[i]], self->stepper->state);
        interner_draft(&self->sights, &value, sizeof(value));
    }
    if (model_binds(self->model, agent)) {
        for (int action = 0; action < own->allowed.count; action++)
            if (stepper_value(self->stepper, own->allowed.items[action]))
                interner_draft_int(&self->sights, action);
    } else {
        for (int i = 0; i < options->count; i++)
            interner_draft_int(&self->sights, options->items[i]);
    }
    return interner_close(&self->sights);
}

static void add_view(struct view_graph *self, int state, int agent)
{
    const int_list *options = &self->stepper->options[agent];
    const int sight = sight_here(self, state, agent);
    interner_draft_int(&self->view_numbers, sight);
    for (int i = 0; i < options->count; i++)
        interner_draft_int(&self->view_numbers, options->items[i]);
    const int number = interner_close(&self->view_numbers);
    LIST_PUSH(self->views_of_states, number);
    if (number < self->views.count)
        return;
    LIST_PUSH(self->views, (struct view){.agent = agent,
                                         .state = state,
                                         .sight = sight,
                                         .first_option = self->options.count,
                                         .option_count = options->count});
    for (int i = 0; i < options->count; i++)
        LIST_PUSH(self->options, options->items[i]);
}

static bool has_room(const struct view_graph *self)
{
    return self->states.count <= MOST_STATES && self->outcomes.count <= MOST_EDGES &&
           self->first_outcomes.count <= MOST_EDGES && self->views_of_states.count <= MOST_EDGES;
}

/* Returns the work, or -1 at a limit. The graph is then as it was, but for some more states. */
static long expand(struct view_graph *self, int state)
{
    const int first_move = self->first_moves.items[state];
    stepper_enter(self->stepper, states_at(&self->states, state));
    if (stepper_move_count(self->stepper) > MOST_MOVES_OF_A_STATE)
        return -1;
    const int count = (int)stepper_move_count(self->stepper);
    int without_outcome = 0;
    for (int move = 0; move < count; move++) {
        stepper_move(self->stepper, move, self->actions);
        const int outcomes = stepper_follow(self->stepper, self->actions);
        if (outcomes < 0 || !has_room(self)) {
            self->first_outcomes.count = first_move + 1;
            self->outcomes.count = self->first_outcomes.items[first_move];
            return -1;
        }
        without_outcome += outcomes == 0;
        for (int i = 0; i < outcomes; i++)
            LIST_PUSH(self->outcomes,
                      states_intern(&self->states, stepper_successor(self->stepper, i)));
        LIST_PUSH(self->first_outcomes, self->outcomes.count);
    }
    self->overflows |= without_outcome > 0 && without_outcome < count;
    LIST_PUSH(self->first_moves, first_move + count);
    for (int agent = 0; agent < self->model->agents.count; agent++)
        add_view(self, state, agent);
    self->expanded++;
    return self->model->agents.count + count + self->outcomes.count -
           self->first_outcomes.items[first_move];
}

/* Returns the work, or -1 at a limit. */
static long add_start(struct view_graph *self)
{
    if (!has_room(self))
        return -1;
    const uint64_t *state = NULL;
    long work = 1;
    const bool goes_on = starts_step(self->starts, &state, &work);
    if (state)
        self->start_count = states_intern(&self->states, state) + 1;
    if (!goes_on)
        DISCARD(starts_free, self->starts);
    return work;
}

bool view_graph_step(struct view_graph *self)
{
    long work = 0;
    while (self->starts || self->expanded < self->states.count) {
        if (work > OBSERVED_WORK_PER_STEP)
            return false;
        const long more = self->starts ? add_start(self) : expand(self, self->expanded);
        if (more < 0) {
            watchdog_refuse(TOO_LARGE);
            return false;
        }
        work += more;
    }
    return true;
}

bool view_graph_sees_alike(const struct view_graph *self, int agent, int other)
{
    /* Each state must look to one as does the first that the other cannot tell from it. */
    for (int state = 0; state < self->states.count; state++)
        if (view_at(self, state, agent)->state != view_at(self, state, other)->state)
            return false;
    return true;
}

bool view_graph_has_choice(const struct view_graph *self, int agent)
{
    for (int state = 0; state < self->states.count; state++)
        if (view_at(self, state, agent)->option_count > 1)
            return true;
    return false;
}

json_t *view_graph_describe(const struct view_graph *self, int agent, int state)
{
    const struct model *model = self->model;
    json_t *values = model_describe_state(model, states_at(&self->states, state), NULL);
    if (!set_has(self->observers, agent))
        return values;
    const int_list *seen = &model->agents.items[agent].seen;
    json_t *observed = json_object();
    for (int i = 0; i < seen->count; i++) {
        const char *name = names_at(&model->variable_names, seen->items[i]);
        const char *expression = model_observed_expression(model, agent, seen->items[i]);
        json_t *value = json_object_get(values, name);
        if (value)
            json_object_set(observed, expression ? expression : name, value);
    }
    json_decref(values);
    return observed;
}
