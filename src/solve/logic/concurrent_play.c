/* The rules of a play by hand of any game that the model checker solves. Actions are those of the
 * parity game's play (model_play.h). A start or an outcome that the user picks is a state, and is
 * narrowed down in a menu, by one decision or by several.
 *
 * The parity game knows nothing of costs. Where actions have them and the game takes turns, a play
 * of its moves (turn_play.h) is kept alongside as a *guide*, and gives the advice. */
#include "../turn_play.h"

#include "entente/base/guard.h"
#include "model_play.h"
#include "state_menu.h"

struct concurrent_play {
    struct play play;
    struct set *coalition;
    struct sentence *goal;
    struct model_checker *checker;
    struct model_play *steps; /* NULL until the goal is decided */
    uint64_t *default_start;
    struct state_menu menu; /* empty unless the user is picking a state */

    struct arena *arena;
    struct prices prices; /* without units once it is known that there can be no guide */
    struct play *guide;
};

static const struct concurrent_play *concurrent_play_of(const struct play *play)
{
    return (const struct concurrent_play *)play;
}

static region won_starts(const struct concurrent_play *self)
{
    return self->checker->values[self->goal->root];
}

/* The stored start if it still is one, and else the hardest that the verdict is about. */
static uint64_t *find_default_start(const struct concurrent_play *self)
{
    const struct model_checker *checker = self->checker;
    const struct model *model = checker->model;
    uint64_t *stored = memory_new(model->game.state_words, sizeof(*stored));
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        const int64_t value = json_integer_value(json_array_get(self->play.start, i));
        if (value >= variable->range.least && value <= variable->range.most)
            variable_put(variable, stored, value);
    }
    if (json_array_size(self->play.start) > 0 &&
        region_has(checker->space, checker->picked, stored))
        return stored;
    free(stored);
    const region lost = region_minus(checker->space, checker->picked, won_starts(self));
    return region_pick(checker->space, lost && !watchdog_poll() ? lost : checker->picked);
}

static void begin_steps(struct concurrent_play *self)
{
    const struct model *model = self->checker->model;
    uint64_t *start = find_default_start(self);
    if (watchdog_poll()) {
        free(start);
        return;
    }
    free(self->default_start);
    self->default_start = start;
    json_t *values = json_array();
    for (int i = 0; i < model->variables.count; i++)
        json_array_append_new(values,
                              json_integer(variable_get(&model->variables.items[i], start)));
    json_decref(self->play.start);
    self->play.start = values;
    self->menu.space = self->checker->space;
    self->steps = model_play_new(self->checker, self->goal->root, start);
    if (!self->steps && !watchdog_poll())
        watchdog_refuse(OBJECTIVE_TOO_LARGE);
}

static bool solve_guide(struct concurrent_play *self)
{
    if (self->guide)
        return play_prepare(self->guide);
    if (!self->prices.units)
        return true;
    struct error refusal = {0};
    self->guide = turn_play_new(self->arena, self->coalition, &self->prices, NULL, &refusal);
    error_clear(&refusal);
    if (self->guide)
        self->guide->control.start = true;
    else if (!watchdog_poll())
        DISCARD(free, self->prices.units);
    return false;
}

/* The action of the guide's mover that one of its labels stands for. */
static int action_of(const struct concurrent_play *self, int label)
{
    const struct game *moves = ((const struct turn_play *)self->guide)->arena->whole;
    return names_find(&self->checker->model->agents.items[self->guide->decider].actions,
                      moves->ops->verb(moves, label));
}

/* Takes the guide through the steps that it has not seen. It may end sooner than they do. */
static void lead_guide(const struct concurrent_play *self)
{
    struct play *guide = self->guide;
    if (model_play_length(self->steps) == 0)
        turn_play_begin_in(guide, model_play_state(self->steps));
    while (guide->decider >= 0 && guide->length < model_play_length(self->steps)) {
        const int action = self->steps->turns.items[guide->length].actions[guide->decider];
        int i = guide->choices.count - 1;
        while (i > 0 && action_of(self, guide->choices.items[i]) != action)
            i--;
        guide->ops->decide(guide, guide->choices.items[i]);
    }
}

static bool is_guided(const struct concurrent_play *self)
{
    return self->guide && self->play.decider >= 0 && self->guide->decider == self->play.decider &&
           self->guide->choices.count > 1;
}

static bool solve(struct play *play)
{
    struct concurrent_play *self = (struct concurrent_play *)play;
    if (self->steps)
        return model_play_prepare(self->steps) && solve_guide(self);
    if (!model_checker_step(self->checker))
        return false;
    play->failure = model_checker_failure(self->checker);
    if (play->failure || !self->checker->picked) {
        watchdog_refuse(play->failure ? play->failure : "there is no start to play from");
        return false;
    }
    const int mark = space_mark(self->checker->space);
    begin_steps(self);
    space_release(self->checker->space, mark);
    return false;
}

static region region_of_outcomes(const struct model_play *steps)
{
    struct space *space = steps->space;
    region outcomes = REGION_EMPTY;
    for (int i = 0; i < steps->choices.count && !watchdog_poll(); i++) {
        const int mark = space_mark(space);
        const region one =
            space_adopt(space, space->ops->single(space, stepper_successor(steps->stepper, i)));
        region_store(space, &outcomes, region_or(space, outcomes, one));
        space_release(space, mark);
    }
    return space_adopt(space, outcomes);
}

/* Brings the play up to date with its steps. */
static void follow(struct concurrent_play *self)
{
    struct play *play = &self->play;
    const struct model_play *steps = self->steps;
    state_menu_clear(&self->menu);
    if (self->guide && !watchdog_poll())
        lead_guide(self);
    play->length = model_play_length(steps);
    play->decider = model_play_mover(steps);
    play->choices.count = 0;
    for (int i = 0; i < steps->choices.count; i++)
        LIST_PUSH(play->choices, steps->choices.items[i]);
    if (play->decider != PLAY_OUTCOME || !play_is_users_turn(play))
        return;
    const int mark = space_mark(steps->space);
    state_menu_fill(&self->menu, region_of_outcomes(steps));
    space_release(steps->space, mark);
    play_number_choices(play, self->menu.entries.count);
}

/* Offers the parts of some starts or outcomes, or goes on from the only one. */
static void narrow(struct concurrent_play *self, region states)
{
    struct model_play *steps = self->steps;
    state_menu_fill(&self->menu, states);
    play_number_choices(&self->play, self->menu.entries.count);
    if (watchdog_poll() || self->menu.entries.count > 1)
        return;
    const region single = self->menu.entries.items[0].states;
    if (self->play.decider == PLAY_START) {
        uint64_t *start = region_pick(steps->space, single);
        model_play_restart(steps, start);
        free(start);
    } else {
        int outcome = 0;
        while (!region_has(steps->space, single, stepper_successor(steps->stepper, outcome)))
            outcome++;
        model_play_decide(steps, outcome);
    }
    follow(self);
}

static void restart(struct play *play)
{
    struct concurrent_play *self = (struct concurrent_play *)play;
    if (play->control.start) {
        play->decider = PLAY_START;
        play->length = 0;
        narrow(self, self->checker->starts);
        return;
    }
    model_play_restart(self->steps, self->default_start);
    follow(self);
}

static void decide(struct play *play, int choice)
{
    struct concurrent_play *self = (struct concurrent_play *)play;
    if (self->menu.entries.count > 0) {
        narrow(self, self->menu.entries.items[choice].states);
        return;
    }
    model_play_decide(self->steps, choice);
    follow(self);
}

static char *name(const struct play *play, int choice)
{
    const struct concurrent_play *self = concurrent_play_of(play);
    if (self->menu.entries.count > 0)
        return text_copy(self->menu.entries.items[choice].name);
    if (play->decider == PLAY_OUTCOME)
        return text_format("%d", choice + 1);
    return text_copy(names_at(&self->checker->model->agents.items[play->decider].actions, choice));
}

/* Only a start can be the coalition's to pick. Any other state is chosen against it. */
static bool coalition_picks(const struct concurrent_play *self)
{
    return self->play.decider == PLAY_START && self->checker->model->picks_start;
}

static bool entry_wins(const struct concurrent_play *self, int entry)
{
    struct space *space = self->menu.space;
    const region states = self->menu.entries.items[entry].states;
    const int mark = space_mark(space);
    const region lost = self->play.decider == PLAY_START
                            ? region_minus(space, states, won_starts(self))
                            : region_and(space, states, model_play_losing_outcomes(self->steps));
    const bool wins = coalition_picks(self) ? region_minus(space, states, lost) != REGION_EMPTY
                                            : lost == REGION_EMPTY;
    space_release(space, mark);
    return wins;
}

/* In a menu it is the entry with the state that would have been chosen for the user; and if that
 * has been passed over, one that is as good for the side that chooses. */
static int advise(const struct play *play)
{
    const struct concurrent_play *self = concurrent_play_of(play);
    const struct model_play *steps = self->steps;
    if (is_guided(self))
        return action_of(self, self->guide->ops->advise(self->guide));
    if (self->menu.entries.count == 0)
        return model_play_advice(steps);
    const uint64_t *usual = play->decider == PLAY_START
                                ? self->default_start
                                : stepper_successor(steps->stepper, model_play_advice(steps));
    for (int i = 0; i < self->menu.entries.count; i++)
        if (region_has(steps->space, self->menu.entries.items[i].states, usual))
            return i;
    for (int i = 0; i < self->menu.entries.count; i++)
        if (entry_wins(self, i) == coalition_picks(self))
            return i;
    return 0;
}

static bool repeats_since(const struct play *play, int length)
{
    return model_play_repeats_since(concurrent_play_of(play)->steps, length);
}

/* Adds the most that the rest of the play can cost, from here and after each choice. */
static void report_costs(const struct concurrent_play *self, json_t *result)
{
    json_t *priced = json_object();
    self->guide->ops->report(self->guide, priced);
    json_object_set(result, "cost", json_object_get(priced, "cost"));
    for (int i = 0; is_guided(self) && i < self->guide->choices.count; i++) {
        json_t *cost =
            json_object_get(json_array_get(json_object_get(priced, "choices"), i), "cost");
        for (int j = 0; j < self->play.choices.count; j++)
            if (self->play.choices.items[j] == action_of(self, self->guide->choices.items[i]))
                json_object_set(json_array_get(json_object_get(result, "choices"), j), "cost",
                                cost);
    }
    json_decref(priced);
}

static void report(const struct play *play, json_t *result)
{
    const struct concurrent_play *self = concurrent_play_of(play);
    result_put(result, "coalition", result_members(play->agents, self->coalition));
    if (play->decider == PLAY_START) {
        result_put_text(result, "state", "going");
        result_put(result, "moves", json_array());
    } else {
        model_play_report(self->steps, result);
        if (self->guide)
            report_costs(self, result);
    }
    if (self->menu.entries.count == 0)
        return;
    json_t *choices = play_describe_choices(play);
    int winning = 0;
    for (int i = 0; i < play->choices.count; i++) {
        const bool wins = entry_wins(self, i);
        result_put_flag(json_array_get(choices, i), "winning", wins);
        winning += wins;
    }
    result_put_text(result, "picking", play->decider == PLAY_START ? "start" : "outcome");
    result_put(result, "choices", choices);
    result_put_flag(result, "winning",
                    coalition_picks(self) ? winning > 0 : winning == play->choices.count);
    if (play->decider == PLAY_OUTCOME)
        result_put(result, "chosen",
                   describe_actions(self->checker->model, model_play_now(self->steps)->actions));
}

static void free_play(struct play *play)
{
    struct concurrent_play *self = (struct concurrent_play *)play;
    state_menu_clear(&self->menu);
    play_free(self->guide);
    free(self->prices.units);
    model_play_free(self->steps);
    model_checker_free(self->checker);
    sentence_free(self->goal);
    arena_release(self->arena);
    free(self->default_start);
    free(self->coalition);
    free(self);
}

struct play *concurrent_play_new(struct arena *arena, const struct set *coalition,
                                 const struct prices *prices, struct error *error)
{
    static const struct play_ops ops = {.view = "match",
                                        .is_concurrent = true,
                                        .solve = solve,
                                        .restart = restart,
                                        .decide = decide,
                                        .name = name,
                                        .advise = advise,
                                        .repeats_since = repeats_since,
                                        .report = report,
                                        .free = free_play};
    struct space_cache *spaces = arena_spaces(arena, error);
    struct sentence *goal = spaces ? arena_goal(arena, error) : NULL;
    if (!goal)
        return NULL;
    struct logic_options options = logic_options_for("auto", arena_information(arena));
    options.is_for_play = true;
    struct concurrent_play *self = memory_new(1, sizeof(*self));
    *self = (struct concurrent_play){
        .play = {.ops = &ops, .agents = &space_cache_model(spaces)->agent_names},
        .coalition = set_copy(coalition),
        .goal = goal,
        .arena = arena_keep(arena),
        .prices = prices_copy(prices, arena->whole),
        .checker = model_checker_new(spaces, &options)};
    model_checker_ask_goal(self->checker, goal, coalition);
    return &self->play;
}
