/* Explores breadth first up to a horizon, and counts the plays that lead to each state. So the size
 * of the tree is known before any of it is written. */
#include "lookahead.h"

#include <assert.h>

#include "entente/base/watchdog.h"
#include "entente/game/model_game.h"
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

const int *lookahead_options(const struct lookahead *self, int state, int agent)
{
    const int *options = self->options.items + self->menus.items[state].first;
    while (agent-- > 0)
        options += 1 + *options;
    return options;
}

static void list_options(struct lookahead *self, int state)
{
    assert(state == self->menus.count); /* layers meet new states in the graph's order */
    stepper_enter(self->stepper, graph_state(self->graph, state));
    LIST_PUSH(self->menus, (struct menu){.first = self->options.count});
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

static bool expand(struct lookahead *self, int state, double move_count, struct error *error)
{
    struct moves moves = {0};
    const bool is_listed = graph_expand(self->graph, &moves);
    const bool is_deterministic =
        moves.labels.count == move_count && moves_have_one_outcome(&moves);
    moves_free(&moves);
    self->menus.items[state].goes_on = move_count > 0;
    if (is_listed && move_count > 0 && !is_deterministic)
        return error_set(error, "a step does not have exactly one outcome");
    return is_listed;
}

/* Adds to `nodes`, and stops once that is past the limit. */
static bool take_step(struct lookahead *self, const struct layer *from, struct layer *to,
                      double *nodes, struct error *error)
{
    const struct graph *graph = self->graph;
    for (int i = 0; i < from->arrivals.count && !watchdog_poll(); i++) {
        const struct arrival arrival = from->arrivals.items[i];
        const bool is_new = arrival.state >= self->menus.count;
        if (is_new)
            list_options(self, arrival.state);
        const struct breadth breadth = breadth_of(self, arrival.state);
        *nodes += arrival.plays * breadth.nodes;
        if (*nodes > UNROLL_MAX_NODES)
            break;
        if (is_new && !expand(self, arrival.state, breadth.moves, error))
            return false;
        const int first = graph->first_move.items[arrival.state];
        for (int move = 0; move < breadth.moves; move++)
            arrive(to, graph->targets.items[first + move], arrival.plays);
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
    *self = (struct lookahead){.model = model, .stepper = stepper_new(model)};
    if (!model_list_starts(model, UNROLL_MAX_NODES)) {
        if (watchdog_poll())
            return false;
        return model->starts.count > 0
                   ? refuse_size(0, error)
                   : error_set(error, "the game has no start that can be found");
    }
    self->graph = graph_new(&model->game);
    self->graph->passes_goals = true;
    const int starts = self->graph->starts.count;
    struct layer layer = {0};
    for (int start = 0; start < starts; start++)
        arrive(&layer, start, 1);
    double nodes = starts + (starts > 1);
    bool valid = true;
    for (int step = 0; valid && step < horizon; step++) {
        struct layer next = {0};
        valid = take_step(self, &layer, &next, &nodes, error);
        if (valid && nodes > UNROLL_MAX_NODES)
            valid = refuse_size(step, error);
        layer_free(&layer);
        layer = next;
    }
    layer_free(&layer);
    return valid;
}

void lookahead_free(struct lookahead *self)
{
    stepper_free(self->stepper);
    graph_free(self->graph);
    free(self->menus.items);
    free(self->options.items);
}
