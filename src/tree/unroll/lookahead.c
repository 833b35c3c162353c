/* Explores breadth first up to a horizon, and counts the plays that lead to each state. So the size
 * of the tree is known before any of it is written. */
#include "lookahead.h"

#include <assert.h>

#include "entente/base/exact.h"
#include "entente/base/watchdog.h"
#include "entente/game/model_game.h"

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

int lookahead_action(const struct lookahead *self, int state, int move, int player)
{
    const int *options = lookahead_options(self, state, 0);
    for (int agent = 0; agent < player; agent++, options += 1 + *options)
        move /= set_has(self->players, agent) ? *options : 1;
    return options[1 + move % *options];
}

const struct transition *lookahead_outcomes(const struct lookahead *self, int state, int move,
                                            int *count)
{
    const int *first = self->first_transition.items + self->menus.items[state].first_move + move;
    *count = first[1] - first[0];
    return self->transitions.items + first[0];
}

/* Leaves the stepper in the state. */
static void list_options(struct lookahead *self, int state)
{
    assert(state == self->menus.count); /* layers meet new states in the order of their numbers */
    stepper_enter(self->stepper, states_at(&self->states, state));
    LIST_PUSH(self->menus, (struct menu){.first = self->options.count,
                                         .first_move = self->first_transition.count - 1});
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        const int_list *options = &self->stepper->options[agent];
        LIST_PUSH(self->options, options->count);
        for (int i = 0; i < options->count; i++)
            LIST_PUSH(self->options, options->items[i]);
    }
}

/* The moves in a state, the nodes that the players' choices add, and the joint actions of the other
 * agents. The end of the game has none. */
struct breadth {
    double moves, nodes, replies;
    int bystander;
};

static struct breadth breadth_of(const struct lookahead *self, int state)
{
    struct breadth breadth = {.moves = 1, .replies = 1, .bystander = -1};
    bool has_ended = true;
    const int *options = lookahead_options(self, state, 0);
    for (int agent = 0; agent < self->model->agents.count; agent++, options += 1 + *options) {
        has_ended &= *options == 1 && options[1] == 0;
        if (*options == 0)
            return (struct breadth){0};
        if (*options == 1)
            continue;
        if (set_has(self->players, agent)) {
            breadth.moves *= *options;
            breadth.nodes += breadth.moves;
        } else {
            breadth.bystander = breadth.replies == 1 ? agent : -1;
            breadth.replies *= *options;
        }
    }
    return has_ended ? (struct breadth){0} : breadth;
}

struct share {
    struct transition transition;
    mpq_t chance;
};

/* The outcomes of one move, while they are added up. */
struct tally {
    LIST(struct share) shares;
    struct map places; /* by target */
};

/* Adds the successors that the stepper has listed. */
static void tally_add(struct tally *tally, struct lookahead *self, int outcomes, int action)
{
    mpq_t chance;
    mpq_init(chance);
    for (int i = 0; i < outcomes; i++) {
        const int target = states_intern(&self->states, stepper_successor(self->stepper, i));
        const int place = map_intern(&tally->places, (uint64_t)target, tally->shares.count);
        const bool is_new = place == tally->shares.count;
        if (is_new) {
            LIST_PUSH(tally->shares, (struct share){.transition.target = target});
            mpq_init(tally->shares.items[place].chance);
        }
        struct share *share = &tally->shares.items[place];
        share->transition.action = is_new && outcomes == 1 ? action : -1;
        stepper_exact_chance(self->stepper, i, chance);
        mpq_add(share->chance, share->chance, chance);
    }
    mpq_clear(chance);
}

/* Ends a move, in which so many joint actions were equally likely. */
static void tally_close(struct tally *tally, struct lookahead *self, int replies)
{
    for (int i = 0; i < tally->shares.count; i++) {
        struct share *share = &tally->shares.items[i];
        mpz_mul_si(mpq_denref(share->chance), mpq_denref(share->chance), replies);
        mpq_canonicalize(share->chance);
        char *text = exact_text(share->chance);
        share->transition.chance = names_intern(&self->chances, text);
        LIST_PUSH(self->transitions, share->transition);
        free(text);
        mpq_clear(share->chance);
    }
    LIST_PUSH(self->first_transition, self->transitions.count);
    free(tally->shares.items);
    map_free(&tally->places);
}

static void choose_actions(const struct lookahead *self, int move, int reply)
{
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        const int_list *options = &self->stepper->options[agent];
        int *digits = set_has(self->players, agent) ? &move : &reply;
        self->stepper->actions[agent] = options->items[*digits % options->count];
        *digits /= options->count;
    }
}

static bool add_move(struct lookahead *self, int move, struct breadth breadth, struct error *error)
{
    const int *actions = self->stepper->actions;
    struct tally tally = {0};
    int outcomes = 1;
    for (int reply = 0; reply < breadth.replies && outcomes > 0 && !watchdog_poll(); reply++) {
        choose_actions(self, move, reply);
        outcomes = stepper_follow(self->stepper, actions);
        tally_add(&tally, self, outcomes, breadth.bystander < 0 ? -1 : actions[breadth.bystander]);
    }
    tally_close(&tally, self, (int)breadth.replies);
    if (outcomes < 0)
        return error_set(error, "a step has more than 1,000,000 outcomes");
    if (outcomes > 0)
        return !watchdog_poll();
    const struct error *hazard = stepper_hazard(self->stepper, actions);
    return hazard ? error_assign(error, hazard) : error_set(error, "a step has no outcome");
}

/* Adds to `nodes`, and stops once that is past the limit. A step in which nothing is chosen or
 * drawn counts as one node, since it takes as much work. */
static bool leave_state(struct lookahead *self, struct arrival arrival, struct layer *to,
                        double *nodes, struct error *error)
{
    const bool is_new = arrival.state >= self->menus.count;
    if (is_new)
        list_options(self, arrival.state);
    const struct breadth breadth = breadth_of(self, arrival.state);
    *nodes += arrival.plays * breadth.nodes;
    if (*nodes <= UNROLL_MAX_NODES && breadth.moves * breadth.replies > UNROLL_MAX_NODES)
        return error_set(error, "a step has more than %d joint actions", UNROLL_MAX_NODES);
    for (int move = 0; move < breadth.moves && *nodes <= UNROLL_MAX_NODES; move++) {
        if (is_new && !add_move(self, move, breadth, error))
            return false;
        self->menus.items[arrival.state].moves = (int)breadth.moves;
        self->menus.items[arrival.state].bystander = breadth.bystander;
        int count = 0;
        const struct transition *outcomes = lookahead_outcomes(self, arrival.state, move, &count);
        if (count > 1 || breadth.moves == 1)
            *nodes += arrival.plays * count;
        for (int i = 0; i < count; i++)
            arrive(to, outcomes[i].target, arrival.plays);
    }
    return true;
}

static bool take_step(struct lookahead *self, const struct layer *from, struct layer *to,
                      double *nodes, struct error *error)
{
    for (int i = 0; i < from->arrivals.count && *nodes <= UNROLL_MAX_NODES; i++)
        if (watchdog_poll() || !leave_state(self, from->arrivals.items[i], to, nodes, error))
            return false;
    return true;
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

bool lookahead_explore(struct lookahead *self, const struct unrolling *request, struct error *error)
{
    struct model *model = request->model;
    const int words = model->game.state_words;
    *self = (struct lookahead){.model = model,
                               .players = request->players,
                               .stepper = stepper_new(model),
                               .states.words = words};
    LIST_PUSH(self->first_transition, 0);
    if (!model_list_starts(model, UNROLL_MAX_NODES)) {
        if (watchdog_poll())
            return false;
        return model->starts.count > 0
                   ? refuse_size(0, error)
                   : error_set(error, "the game has no start that can be found");
    }
    const int starts = self->starts = model->game.start_count;
    struct layer layer = {0};
    for (int start = 0; start < starts; start++)
        arrive(&layer, states_intern(&self->states, model->starts.items + (size_t)start * words),
               1);
    double nodes = starts + (starts > 1);
    bool valid = true;
    for (int step = 0; valid && step < request->horizon; step++) {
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
    states_clear(&self->states);
    names_free(&self->chances);
    free(self->first_transition.items);
    free(self->transitions.items);
    free(self->menus.items);
    free(self->options.items);
}
