/* The rules of a play of a game of chance. An agent chooses, and then an outcome is drawn. A draw
 * depends only on the seed and the length of the play, so `undo` and a saved session repeat it. */
#include "chance_play.h"

#include <math.h>
#include <string.h>

#include "chance_machine.h"
#include "entente/base/random.h"
#include "entente/base/watchdog.h"
#include "entente/game/features.h"
#include "entente/machine/machine.h"

struct chance_play {
    struct play play;
    struct appraiser *appraiser;
    bool has_goal;
    const struct machine *machine;
    int_list conditions; /* for the machine's facts */
    uint64_t seed;
    bool has_asked;

    int state, choice; /* the choice whose outcome is to be drawn */
    int memory;        /* the machine's state */
    json_t *moves;
};

static const struct chance_play *chance_play_of(const struct play *play)
{
    return (const struct chance_play *)play;
}

static const struct chance_graph *graph_of(const struct chance_play *self)
{
    return self->appraiser->cache->graph;
}

static json_t *describe_state(const struct chance_graph *graph, int state)
{
    return graph->game->ops->describe_state(graph->game, states_at(&graph->states, state));
}

/* A new text of the variables in which one state differs from another; of all, without that. */
static char *describe_change(const struct chance_graph *graph, int from, int to)
{
    json_t *before = from >= 0 ? describe_state(graph, from) : NULL;
    json_t *after = describe_state(graph, to);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *separator = "";
    const char *variable = NULL;
    json_t *value = NULL;
    json_object_foreach(after, variable, value) {
        if (json_equal(value, json_object_get(before, variable)))
            continue;
        fprintf(out, "%s%s=", separator, variable);
        result_write_literal(out, value);
        separator = " ";
    }
    fputs(*separator ? "" : "no change", out);
    json_decref(before);
    json_decref(after);
    return text_end(&builder);
}

json_t *chance_describe_move(const struct chance_graph *graph, int state, int choice, int outcome)
{
    const int owner = graph->owners.items[state];
    char *change = describe_change(graph, state, graph->targets.items[outcome]);
    json_t *move = json_object();
    result_put_text(move, "agent", owner >= 0 ? names_at(graph->game->agents, owner) : NULL);
    result_put_text(move, "move", chance_action_name(graph->game, graph->labels.items[choice]));
    result_put_text(move, "outcome", change);
    result_put_number(move, "chance", graph->chances.items[outcome]);
    free(change);
    return move;
}

static bool solve(struct play *play)
{
    struct chance_play *self = (struct chance_play *)play;
    struct appraiser *appraiser = self->appraiser;
    if (self->has_goal && !self->has_asked)
        appraiser_ask(appraiser, (struct appraisal){.coalition = appraiser->query.coalition,
                                                    .threshold = NAN,
                                                    .keeps_strategies = true});
    self->has_asked = true;
    const bool is_over = self->has_goal ? appraiser_step(appraiser) : appraiser_prepare(appraiser);
    play->failure = appraiser->failure.message;
    if (play->failure)
        watchdog_refuse("the game cannot be solved");
    return is_over && !play->failure;
}

static long steps_left(const struct chance_play *self, int more)
{
    const long steps = self->appraiser->query.steps;
    return steps == NO_STEP_BOUND ? steps : steps - self->play.length - more;
}

/* A new set of those of the machine's facts that hold now. */
static struct set *machine_facts(const struct chance_play *self)
{
    const struct game *game = graph_of(self)->game;
    const uint64_t *state = states_at(&graph_of(self)->states, self->state);
    struct set *facts = set_new(names_count(&self->machine->facts));
    json_t *values = describe_state(graph_of(self), self->state);
    struct error ignored = {0};
    for (int fact = 0; fact < self->conditions.count; fact++) {
        /* A synthesised machine means a variable, even where a label has the same name. */
        const json_t *value = json_object_get(values, names_at(&self->machine->facts, fact));
        if (json_is_boolean(value)
                ? json_is_true(value)
                : game->ops->satisfies(game, state, self->conditions.items[fact], &ignored) > 0)
            set_add(facts, fact);
    }
    error_clear(&ignored);
    json_decref(values);
    return facts;
}

/* Choices and outcomes are counted within their state and choice. */
static void take_choice(struct chance_play *self, int choice)
{
    const int *outcomes = &graph_of(self)->first_outcome.items[choice];
    self->choice = choice;
    self->play.decider = PLAY_OUTCOME;
    play_number_choices(&self->play, outcomes[1] - outcomes[0]);
}

static void arrive(struct chance_play *self, int state)
{
    const int *choices = &graph_of(self)->first_choice.items[state];
    self->state = state;
    if (self->machine) {
        struct set *facts = machine_facts(self);
        self->memory = machine_next(self->machine, self->memory, facts);
        free(facts);
    }
    if (appraiser_is_over(self->appraiser, state, steps_left(self, 0))) {
        self->play.decider = PLAY_OVER;
        play_number_choices(&self->play, 0);
    } else if (graph_of(self)->owners.items[state] < 0) {
        take_choice(self, choices[0]);
    } else {
        self->play.decider = graph_of(self)->owners.items[state];
        play_number_choices(&self->play, choices[1] - choices[0]);
    }
}

static void restart(struct play *play)
{
    struct chance_play *self = (struct chance_play *)play;
    json_array_clear(self->moves);
    play->length = self->memory = 0;
    play->decider = PLAY_START;
    play_number_choices(play, graph_of(self)->starts.count);
}

static void decide(struct play *play, int choice)
{
    struct chance_play *self = (struct chance_play *)play;
    const struct chance_graph *graph = graph_of(self);
    if (play->decider == PLAY_START) {
        arrive(self, graph->starts.items[choice]);
    } else if (play->decider == PLAY_OUTCOME) {
        const int outcome = graph->first_outcome.items[self->choice] + choice;
        json_array_append_new(self->moves,
                              chance_describe_move(graph, self->state, self->choice, outcome));
        play->length++;
        arrive(self, graph->targets.items[outcome]);
    } else {
        take_choice(self, graph->first_choice.items[self->state] + choice);
    }
}

static char *name(const struct play *play, int choice)
{
    const struct chance_play *self = chance_play_of(play);
    const struct chance_graph *graph = graph_of(self);
    if (play->decider == PLAY_START)
        return describe_change(graph, -1, graph->starts.items[choice]);
    if (play->decider == PLAY_OUTCOME)
        return describe_change(
            graph, self->state,
            graph->targets.items[graph->first_outcome.items[self->choice] + choice]);
    return text_copy(chance_action_name(
        graph->game, graph->labels.items[graph->first_choice.items[self->state] + choice]));
}

/* A number from 0 up to 1, which is the same whenever the play has come so far. */
static double draw(const struct chance_play *self)
{
    const uint64_t occasion =
        2 * (uint64_t)self->play.length + (self->play.decider == PLAY_OUTCOME);
    return (double)(random_mix(random_mix(self->seed) + occasion) >> 11) * 0x1p-53;
}

/* Without a goal, no choice is better than another. */
static int advise(const struct play *play)
{
    const struct chance_play *self = chance_play_of(play);
    const struct chance_graph *graph = graph_of(self);
    int choice = 0;
    if (play->decider == PLAY_OUTCOME) {
        const double *chances = &graph->chances.items[graph->first_outcome.items[self->choice]];
        for (double rest = draw(self); choice + 1 < play->choices.count && rest >= chances[choice];)
            rest -= chances[choice++];
        return choice;
    }
    if (!self->has_goal)
        return (int)(draw(self) * play->choices.count);
    if (play->decider != PLAY_START)
        return valuation_choice(self->appraiser->valuation, self->state, steps_left(self, 0)) -
               graph->first_choice.items[self->state];
    for (const int start = appraiser_start(self->appraiser); graph->starts.items[choice] != start;)
        choice++;
    return choice;
}

static int reply(const struct play *play)
{
    const struct chance_play *self = chance_play_of(play);
    const struct machine *machine = self->machine;
    const int agent = machine && play->decider >= 0
                          ? names_find(&machine->agents, names_at(play->agents, play->decider))
                          : -1;
    if (agent < 0)
        return advise(play);
    int *choices = memory_new(names_count(&machine->actions), sizeof(int));
    struct set *legal = set_new(names_count(&machine->actions));
    for (int i = 0; i < play->choices.count; i++) {
        char *text = name(play, i);
        const int action = names_find(&machine->actions, text);
        free(text);
        if (action >= 0) {
            set_add(legal, action);
            choices[action] = i;
        }
    }
    struct set *facts = machine_facts(self);
    const int action = machine_output(machine, self->memory, facts, agent, legal);
    const int choice = action >= 0 ? choices[action] : -1;
    free(facts);
    free(legal);
    free(choices);
    return choice;
}

/* To come round again is no reason to stop, since the next draw may differ. */
static bool repeats_since(const struct play *play, int length)
{
    (void)play, (void)length;
    return false;
}

static double value_of_choice(const struct chance_play *self, int choice)
{
    const struct chance_graph *graph = graph_of(self);
    double value = 0;
    for (int i = graph->first_outcome.items[choice]; i < graph->first_outcome.items[choice + 1];
         i++)
        value += graph->chances.items[i] *
                 appraiser_value_at(self->appraiser, graph->targets.items[i], steps_left(self, 1));
    return value;
}

static void put_value(json_t *fields, double value)
{
    result_put_number(fields, "value", round(value * 1e6) / 1e6);
}

static json_t *describe_choices(const struct chance_play *self)
{
    const struct play *play = &self->play;
    const struct chance_graph *graph = graph_of(self);
    json_t *choices = play_describe_choices(play);
    for (int i = 0; i < play->choices.count; i++) {
        json_t *fields = json_array_get(choices, i);
        const int outcome = graph->first_outcome.items[self->choice] + i;
        if (play->decider == PLAY_OUTCOME)
            result_put_number(fields, "chance", graph->chances.items[outcome]);
        if (self->has_goal && play->decider == PLAY_START)
            put_value(fields, appraiser_value_at(self->appraiser, graph->starts.items[i],
                                                 steps_left(self, 0)));
        else if (self->has_goal && play->decider == PLAY_OUTCOME)
            put_value(fields, appraiser_value_at(self->appraiser, graph->targets.items[outcome],
                                                 steps_left(self, 1)));
        else if (self->has_goal)
            put_value(fields, value_of_choice(self, graph->first_choice.items[self->state] + i));
    }
    return choices;
}

static const char *ending_of(const struct chance_play *self)
{
    const struct appraiser *appraiser = self->appraiser;
    if (!self->has_goal)
        return "over";
    const bool is_on_path = set_has(appraiser->target, self->state) != appraiser->query.is_safety;
    return is_on_path != appraiser->query.minimizes ? "won" : "lost";
}

static void report(const struct play *play, json_t *result)
{
    const struct chance_play *self = chance_play_of(play);
    const struct appraiser *appraiser = self->appraiser;
    result_put_flag(result, "by_chance", true);
    result_put(result, "coalition", result_members(play->agents, appraiser->query.coalition));
    result_put_text(result, "state", play->decider == PLAY_OVER ? ending_of(self) : "going");
    result_put(result, "moves", json_copy(self->moves));
    result_put(result, "choices", describe_choices(self));
    if (play->decider == PLAY_START || play->decider == PLAY_OUTCOME)
        result_put_text(result, "picking", play->decider == PLAY_START ? "start" : "outcome");
    if (play->decider == PLAY_START)
        return;
    result_put_text(result, "mover",
                    play->decider >= 0 ? names_at(play->agents, play->decider) : NULL);
    result_put(result, "values", describe_state(graph_of(self), self->state));
    result_put_flag(result, "machine_stuck", self->machine && play_is_stuck(play));
    if (self->has_goal)
        put_value(result, play->decider == PLAY_OUTCOME
                              ? value_of_choice(self, self->choice)
                              : appraiser_value_at(appraiser, self->state, steps_left(self, 0)));
}

static void free_play(struct play *play)
{
    struct chance_play *self = (struct chance_play *)play;
    appraiser_release(self->appraiser);
    json_decref(self->moves);
    free(self->conditions.items);
    free(self);
}

/* Finds what the machine's facts mean in the game. Each is a feature, or else any condition. */
static bool bind_machine(struct chance_play *self, struct game *game, struct error *error)
{
    const struct machine *machine = self->machine;
    for (int i = 0; i < names_count(&machine->agents); i++)
        if (names_find(game->agents, names_at(&machine->agents, i)) < 0)
            return error_set(error, "the machine has the agent '%s', and the game does not",
                             names_at(&machine->agents, i));
    for (int i = 0; i < names_count(&machine->facts); i++) {
        const char *fact = names_at(&machine->facts, i);
        int condition = game->model ? feature_condition(game->model, fact) : -1;
        if (condition < 0)
            condition = game->ops->read_condition(game, &(struct place){.text = fact}, 0,
                                                  (int)strlen(fact), error);
        if (condition < 0)
            return error_set(error, "the machine has the fact '%s', and the game does not (%s)",
                             fact, error->message);
        LIST_PUSH(self->conditions, condition);
    }
    return true;
}

struct play *chance_play_new(struct chance_cache *cache, const struct chance_query *query,
                             const struct machine *machine, uint64_t seed, struct error *error)
{
    static const struct play_ops ops = {.view = "play",
                                        .is_concurrent = true,
                                        .solve = solve,
                                        .restart = restart,
                                        .decide = decide,
                                        .name = name,
                                        .advise = advise,
                                        .reply = reply,
                                        .repeats_since = repeats_since,
                                        .report = report,
                                        .free = free_play};
    struct chance_play *self = memory_new(1, sizeof(*self));
    *self = (struct chance_play){.play = {.ops = &ops, .agents = cache->game->agents},
                                 .has_goal = query->text != NULL,
                                 .machine = machine,
                                 .seed = seed,
                                 .moves = json_array()};
    self->appraiser = appraiser_new(cache, query);
    if (!machine || bind_machine(self, cache->game, error))
        return &self->play;
    free_play(&self->play);
    return NULL;
}
