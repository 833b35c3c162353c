/* Explores step by step, and counts the plays that lead to each state. So the size of the tree is
 * known before any of it is written. */
#include "lookahead.h"

#include "entente/base/watchdog.h"
#include "entente/tree/unroll.h"

struct arrival {
    int state;
    double plays;
};

/* The states after some number of steps. */
struct layer {
    LIST(struct arrival) arrivals;
    struct map places;
};

static void arrive(struct layer *layer, int state, double plays)
{
    const int place = map_intern(&layer->places, (uint64_t)state, layer->arrivals.count);
    if (place == layer->arrivals.count)
        LIST_PUSH(layer->arrivals, (struct arrival){.state = state});
    layer->arrivals.items[place].plays += plays;
}

static void layer_free(struct layer *layer)
{
    free(layer->arrivals.items);
    map_free(&layer->places);
}

static int add_state(struct lookahead *self, const uint64_t *state)
{
    const int number = states_intern(&self->states, state);
    if (number == self->junctions.count)
        LIST_PUSH(self->junctions, (struct junction){-1, -1});
    return number;
}

static bool find_starts(struct lookahead *self, struct layer *layer, struct error *error)
{
    struct starts *starts = starts_new(self->model);
    long work = 0;
    for (bool more = true; more && self->states.count < UNROLL_MAX_NODES && !watchdog_poll();) {
        const uint64_t *found = NULL;
        more = starts_step(starts, &found, &work);
        if (found)
            arrive(layer, add_state(self, found), 1);
    }
    starts_free(starts);
    self->start_count = self->states.count;
    return !watchdog_poll() && (self->start_count > 0 || error_set(error, "the game has no start"));
}

const int *lookahead_options(const struct lookahead *self, int state, int agent)
{
    const int *options = self->options.items + self->junctions.items[state].options;
    while (agent-- > 0)
        options += 1 + *options;
    return options;
}

static void list_options(struct lookahead *self, int state)
{
    stepper_enter(self->stepper, states_at(&self->states, state));
    self->junctions.items[state].options = self->options.count;
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        const int_list *options = &self->stepper->options[agent];
        LIST_PUSH(self->options, options->count);
        for (int i = 0; i < options->count; i++)
            LIST_PUSH(self->options, options->items[i]);
    }
}

/* The joint actions in a state, and the nodes that its step adds. A step in which no one has a
 * choice counts as one node, since it takes as much work. The end of the game has neither. */
struct breadth {
    double moves, nodes;
};

static struct breadth breadth_of(const struct lookahead *self, int state)
{
    struct breadth breadth = {.moves = 1};
    bool has_ended = true;
    const int *options = lookahead_options(self, state, 0);
    for (int agent = 0; agent < self->model->agents.count; agent++, options += 1 + *options) {
        breadth.moves *= *options;
        breadth.nodes += *options > 1 ? breadth.moves : 0;
        has_ended &= *options == 1 && options[1] == 0;
    }
    breadth.nodes += breadth.moves == 1;
    return has_ended || breadth.moves == 0 ? (struct breadth){0} : breadth;
}

/* The stepper is still in the state, from listing its options. */
static bool list_successors(struct lookahead *self, int state, int moves, struct error *error)
{
    int *actions = memory_new(self->model->agents.count, sizeof(int));
    bool valid = states_have_room(&self->states, moves);
    self->junctions.items[state].successors = self->successors.count;
    for (int move = 0; valid && move < moves; move++) {
        stepper_move(self->stepper, move, actions);
        valid = !watchdog_poll() && (stepper_follow(self->stepper, actions) == 1 ||
                                     error_set(error, "a step does not have exactly one outcome"));
        if (valid)
            LIST_PUSH(self->successors, add_state(self, stepper_successor(self->stepper, 0)));
    }
    free(actions);
    return valid;
}

/* Adds to `nodes`, and stops once that is past the limit. */
static bool take_step(struct lookahead *self, const struct layer *from, struct layer *to,
                      double *nodes, struct error *error)
{
    for (int i = 0; i < from->arrivals.count; i++) {
        const struct arrival arrival = from->arrivals.items[i];
        const bool is_new = self->junctions.items[arrival.state].options < 0;
        if (is_new)
            list_options(self, arrival.state);
        const struct breadth breadth = breadth_of(self, arrival.state);
        if ((*nodes += arrival.plays * breadth.nodes) > UNROLL_MAX_NODES)
            break;
        if (is_new && breadth.moves > 0 &&
            !list_successors(self, arrival.state, (int)breadth.moves, error))
            return false;
        const int first = self->junctions.items[arrival.state].successors;
        for (int move = 0; move < breadth.moves; move++)
            arrive(to, self->successors.items[first + move], arrival.plays);
    }
    return !watchdog_poll();
}

static bool refuse_size(int steps_that_fit, struct error *error)
{
    return steps_that_fit > 0
               ? error_set(
                     error,
                     "the tree would have more than %d nodes; horizon=%d is the most that fits",
                     UNROLL_MAX_NODES, steps_that_fit)
               : error_set(error, "the first step alone would have more than %d nodes",
                           UNROLL_MAX_NODES);
}

bool lookahead_explore(struct lookahead *self, struct model *model, int horizon,
                       struct error *error)
{
    *self = (struct lookahead){.model = model,
                               .stepper = stepper_new(model),
                               .states = {.words = model->game.state_words}};
    struct layer layer = {0};
    bool valid = find_starts(self, &layer, error);
    double nodes = self->start_count + (self->start_count > 1);
    for (int step = 0; valid && step < horizon; step++) {
        struct layer next = {0};
        valid = take_step(self, &layer, &next, &nodes, error) &&
                (nodes <= UNROLL_MAX_NODES || refuse_size(step, error));
        layer_free(&layer);
        layer = next;
    }
    layer_free(&layer);
    return valid;
}

void lookahead_free(struct lookahead *self)
{
    stepper_free(self->stepper);
    states_clear(&self->states);
    free(self->junctions.items);
    free(self->options.items);
    free(self->successors.items);
}
