/* The game operations of a model and of its views, by a stepper. */
#include "entente/game/model_game.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "entente/base/watchdog.h"
#include "entente/game/features.h"
#include "entente/game/sentence.h"

enum { MOST_WORK_ON_STARTS = 500000000, MOST_JOINT_ACTIONS_IN_A_VIEW = 4096 };
enum { NOBODY = GAME_EVERYONE - 1 }; /* the mover where all wait, or the play has stopped */

enum { MEANINGLESS = 2 }; /* a truth value beside false and true */

/* What a game's operations learn is behind a pointer, since the game itself never changes. */
struct findings {
    struct features features;
    struct set *concurrent_actions;
    const char *obstacle;
};

struct view {
    struct game game;
    struct game_ops ops;
    struct model *model;
    int_list conditions;
    struct findings *findings;
};

static const struct view *view_of(const struct game *game)
{
    return (const struct view *)game;
}

static struct model *model_of(const struct game *game)
{
    return game->model ? game->model : view_of(game)->model;
}

static struct stepper *stepper_of(const struct game *game)
{
    struct model *model = model_of(game);
    if (!model->stepper)
        model->stepper = stepper_new(model);
    return model->stepper;
}

void model_shed(struct model *model)
{
    stepper_free(model->stepper);
    model->stepper = NULL;
}

bool model_list_starts(struct model *model, int most)
{
    struct game *game = &model->game;
    if (game->start_count > 0)
        return game->start_count <= most;
    struct starts *search = starts_new(model);
    long work = 0;
    int count = 0;
    bool goes_on = true;
    model->starts.count = 0;
    while (goes_on && count <= most && work < MOST_WORK_ON_STARTS && !watchdog_poll()) {
        const uint64_t *found = NULL;
        goes_on = starts_step(search, &found, &work);
        for (int word = 0; found && word < game->state_words; word++)
            LIST_PUSH(model->starts, found[word]);
        count += found != NULL;
    }
    starts_free(search);
    game->start_count = goes_on ? 0 : count;
    return game->start_count > 0 && count <= most;
}

static void start(const struct game *game, int index, uint64_t *state)
{
    memcpy(state, model_of(game)->starts.items + (size_t)index * game->state_words,
           game->state_words * sizeof(*state));
}

/* Leaves the stepper in the state. It has the options too, unless the model takes turns. */
static int find_mover(struct stepper *stepper, const uint64_t *state)
{
    const struct model *model = stepper->model;
    const struct model_agent *agents = model->agents.items;
    if (model->takes_turns) {
        stepper_visit(stepper, state);
        for (int agent = 0; agent < model->agents.count; agent++)
            if (!stepper_value(stepper, agents[agent].allowed.items[agents[agent].wait]))
                return agent;
        return NOBODY;
    }
    stepper_enter(stepper, state);
    if (stepper_move_count(stepper) == 0)
        return NOBODY;
    int chooser = NOBODY;
    int actor = NOBODY;
    for (int agent = 0; agent < model->agents.count; agent++) {
        const int_list *options = &stepper->options[agent];
        if (options->count > 1)
            chooser = chooser == NOBODY ? agent : GAME_EVERYONE;
        else if (options->items[0] != agents[agent].wait)
            actor = agent;
    }
    return chooser == NOBODY ? actor : chooser;
}

/* Where nobody has anything to decide, any agent will do. */
static int mover(const struct game *game, const uint64_t *state)
{
    const int agent = find_mover(stepper_of(game), state);
    return agent == NOBODY ? 0 : agent;
}

/* The fast path of a model that takes turns: only the mover's options are worked out. */
static void add_turns(struct stepper *stepper, int agent, struct moves *moves)
{
    const struct model *model = stepper->model;
    const int words = model->game.state_words;
    memset(stepper->actions, 0, model->agents.count * sizeof(int));
    if (agent == NOBODY) {
        moves_add(moves, model_waiting_label(model), stepper->state, words);
        if (model->hazards.count > 0 && stepper_follow(stepper, stepper->actions) == 0)
            moves->fault = stepper_hazard(stepper, stepper->actions);
        return;
    }
    const int_list *allowed = &model->agents.items[agent].allowed;
    for (int action = 1; action < allowed->count; action++) {
        stepper->actions[agent] = action;
        if (!stepper_value(stepper, allowed->items[action]))
            continue;
        if (stepper_follow(stepper, stepper->actions) == 1)
            moves_add(moves, model_label(model, agent, action), stepper_successor(stepper, 0),
                      words);
        else if (!moves->fault)
            moves->fault = stepper_hazard(stepper, stepper->actions);
    }
}

static void add_joint_actions(struct stepper *stepper, int agent, struct moves *moves)
{
    const struct model *model = stepper->model;
    const double count = stepper_move_count(stepper);
    for (int move = 0; move < count; move++) {
        stepper_move(stepper, move, stepper->actions);
        const int outcomes = stepper_follow(stepper, stepper->actions);
        if (outcomes < 0)
            watchdog_refuse("a step has more than 1,000,000 outcomes");
        if (watchdog_poll()) {
            moves->is_partial = true;
            return;
        }
        const int label = agent == GAME_EVERYONE ? names_count(&model->labels) + move
                          : agent == NOBODY      ? model_waiting_label(model)
                                            : model_label(model, agent, stepper->actions[agent]);
        for (int i = 0; i < outcomes; i++)
            moves_add(moves, label, stepper_successor(stepper, i), model->game.state_words);
        for (int i = 0; model->game.has_chance && i < outcomes; i++)
            LIST_PUSH(moves->chances, stepper_chance(stepper, i));
        if (outcomes == 0 && !moves->fault)
            moves->fault = stepper_hazard(stepper, stepper->actions);
    }
}

static void list_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    struct stepper *stepper = stepper_of(game);
    const int agent = find_mover(stepper, state);
    (stepper->model->takes_turns ? add_turns : add_joint_actions)(stepper, agent, moves);
}

static int owner(const struct game *game, int label)
{
    const struct model *model = model_of(game);
    int agent = model->agents.count - 1;
    while (model->agents.items[agent].first_label > label)
        agent--;
    return agent;
}

static int action_of(const struct model_agent *agent, int label)
{
    const int place = label - agent->first_label;
    return place + (agent->wait >= 0 && place >= agent->wait);
}

static const char *verb(const struct game *game, int label)
{
    const struct model *model = model_of(game);
    const struct model_agent *agent = &model->agents.items[owner(game, label)];
    if (label == model_waiting_label(model))
        return agent->wait < 0 ? names_at(game->actions, label)
                               : names_at(&agent->actions, agent->wait);
    return names_at(&agent->actions, action_of(agent, label));
}

static void write_joint_action(FILE *out, const struct game *game, const uint64_t *state, int label)
{
    struct stepper *stepper = stepper_of(game);
    const struct model *model = stepper->model;
    stepper_enter(stepper, state);
    stepper_move(stepper, label - names_count(game->actions), stepper->actions);
    for (int agent = 0, written = 0; agent < model->agents.count; agent++)
        if (stepper->actions[agent] != model->agents.items[agent].wait)
            fprintf(out, "%s%s=%s", written++ ? " " : "", names_at(game->agents, agent),
                    names_at(&model->agents.items[agent].actions, stepper->actions[agent]));
}

/* Those who are not the mover may be bound to act as well. Waiting is no action. */
static void list_actions(const struct game *game, const uint64_t *state, int label,
                         int_list *actions)
{
    struct stepper *stepper = stepper_of(game);
    const struct model *model = stepper->model;
    const int joint = label - names_count(game->actions);
    if (label == model_waiting_label(model))
        return;
    if (joint < 0)
        LIST_PUSH(*actions, label);
    if (model->has_turns)
        return;
    const int chooser = joint < 0 ? owner(game, label) : NOBODY;
    stepper_enter(stepper, state);
    stepper_move(stepper, joint < 0 ? 0 : joint, stepper->actions);
    for (int agent = 0; agent < model->agents.count; agent++)
        if (agent != chooser && stepper->actions[agent] != model->agents.items[agent].wait)
            LIST_PUSH(*actions, model_label(model, agent, stepper->actions[agent]));
}

static int64_t value_in(const struct game *game, const uint64_t *state, int expression)
{
    struct stepper *stepper = stepper_of(game);
    stepper_visit(stepper, state);
    return stepper_value(stepper, expression);
}

static bool holds(const struct game *game, const uint64_t *state, int fact)
{
    const int_list *conditions = game->model ? &game->model->facts : &view_of(game)->conditions;
    return value_in(game, state, conditions->items[fact]);
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    const int goal = game->model ? game->model->goal : view_of(game)->conditions.items[0];
    return goal >= 0 && value_in(game, state, goal);
}

/* A condition's number is an expression, which is MEANINGLESS where one of its atoms is. */
static int read_condition(struct game *game, const struct place *place, int offset, int end,
                          struct error *error)
{
    struct model *model = model_of(game);
    struct pool *pool = &model->pool;
    struct sentence *sentence = sentence_read_goal(model, place, offset, end, error);
    if (!sentence)
        return -1;
    struct state_formula formula = {0};
    const int holds = sentence_state_formula(pool, sentence,
                                             sentence_at(sentence, sentence->root)->left, &formula);
    int condition = -1;
    if (holds < 0)
        error_at(error, place, offset, "a condition on one state is needed here, and this has %s",
                 formula.obstacle);
    else if (pool->overflowed)
        error_at(error, place, offset, "this condition is nested too deeply");
    else
        condition = pool_if(pool, formula.hazard, pool_constant(pool, MEANINGLESS), holds);
    pool->overflowed = false;
    sentence_free(sentence);
    return condition;
}

static int satisfies(const struct game *game, const uint64_t *state, int condition,
                     struct error *error)
{
    const int64_t value = value_in(game, state, condition);
    if (value != MEANINGLESS)
        return value != 0;
    error_set(error, "the condition has no meaning in a reachable state: it divides by zero, or "
                     "has an argument outside its sort");
    return -1;
}

/* Leaves the stepper in the state, with the joint action of a move. Without one, all wait. */
static void take_label(struct stepper *stepper, const uint64_t *state, int label)
{
    const struct model *model = stepper->model;
    const int joint = label - names_count(&model->labels);
    if (label < 0 || model->has_turns) {
        stepper_visit(stepper, state);
        memset(stepper->actions, 0, model->agents.count * sizeof(int));
    } else {
        stepper_enter(stepper, state);
        stepper_move(stepper, joint < 0 ? 0 : joint, stepper->actions);
    }
    if (label >= 0 && label < model_waiting_label(model)) {
        const int agent = owner(&model->game, label);
        stepper->actions[agent] = action_of(&model->agents.items[agent], label);
    }
}

static double price_of(const struct model *model, const int *actions)
{
    double price = 0;
    for (int agent = 0; agent < model->agents.count; agent++)
        if (actions[agent] != model->agents.items[agent].wait)
            price += model->prices.items[model_label(model, agent, actions[agent])];
    return price;
}

static double reward(const struct game *game, const uint64_t *state, int label, int number,
                     struct error *error)
{
    struct stepper *stepper = stepper_of(game);
    const struct model *model = stepper->model;
    assert(number >= 0 && number < names_count(&model->reward_names));
    take_label(stepper, state, label);
    if (number == model->rewards.count)
        return label < 0 ? 0 : price_of(model, stepper->actions);
    const struct fraction amount = model->rewards.items[number];
    const int64_t numerator = stepper_value_given(stepper, stepper->actions, amount.numerator);
    const int64_t denominator = stepper_value_given(stepper, stepper->actions, amount.denominator);
    if (numerator >= 0 && denominator > 0)
        return (double)numerator / (double)denominator;
    error_set(error, "the reward '%s' %s in a reachable state",
              names_at(&model->reward_names, number),
              denominator > 0 ? "is negative" : "has no value");
    return NAN;
}

static json_t *describe_state(const struct game *game, const uint64_t *state)
{
    return model_describe_state(model_of(game), state, NULL);
}

const struct game_ops model_game_ops = {.start = start,
                                        .mover = mover,
                                        .is_goal = is_goal,
                                        .moves = list_moves,
                                        .owner = owner,
                                        .verb = verb,
                                        .write_joint_action = write_joint_action,
                                        .list_actions = list_actions,
                                        .holds = holds,
                                        .read_condition = read_condition,
                                        .satisfies = satisfies,
                                        .reward = reward,
                                        .describe_state = describe_state};

/* Lists the moves of a state that ought to be one agent's turn, and notes what is amiss. */
static void list_assumed_turns(const struct game *game, const uint64_t *state, struct moves *moves)
{
    struct findings *findings = view_of(game)->findings;
    struct stepper *stepper = stepper_of(game);
    const struct model *model = stepper->model;
    const int agent = find_mover(stepper, state);
    if (agent == GAME_EVERYONE) {
        findings->obstacle = "several agents choose at once";
        return;
    }
    if (stepper_move_count(stepper) == 0)
        return;
    add_joint_actions(stepper, agent, moves);
    /* To be left with only steps that overflow is a loss, and not a dead end. */
    if (moves->labels.count == 0 && !moves->is_partial)
        findings->obstacle = "a state has only steps that leave a variable's range";
    if (!moves_have_one_outcome(moves))
        findings->obstacle = "a move has several outcomes";
    for (int other = 0; other < model->agents.count; other++) {
        const int action = stepper->options[other].items[0];
        if (other != agent && action != model->agents.items[other].wait)
            set_add(findings->concurrent_actions, model_label(model, other, action));
    }
}

/* Joint actions are exponentially many, and a view of them is only for a person to look at. */
static void list_few_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    struct stepper *stepper = stepper_of(game);
    const int agent = find_mover(stepper, state);
    if (agent == GAME_EVERYONE && stepper_move_count(stepper) > MOST_JOINT_ACTIONS_IN_A_VIEW)
        watchdog_refuse("a state has more than 4,096 joint actions");
    add_joint_actions(stepper, agent, moves);
}

static void list_features(const struct game *game, const uint64_t *state, int_list *facts)
{
    struct stepper *stepper = stepper_of(game);
    stepper_visit(stepper, state);
    features_list(&view_of(game)->findings->features, stepper, facts);
}

static void free_view(struct game *game)
{
    struct view *self = (struct view *)game;
    features_free(&self->findings->features);
    game_release(&self->model->game);
    free(self->findings->concurrent_actions);
    free(self->findings);
    free(self->conditions.items);
    free(self);
}

struct game *model_view(struct model *model, const int_list *conditions, bool turn_based)
{
    assert(model->game.start_count > 0 && conditions->count > 0);
    struct findings *findings = memory_new(1, sizeof(*findings));
    *findings = (struct findings){.features.model = model,
                                  .concurrent_actions = set_new(names_count(&model->labels))};
    for (int i = 0; i < conditions->count; i++) {
        char *name = text_format("(condition %d)", i);
        names_intern(&findings->features.names, name);
        LIST_PUSH(findings->features.all, (struct feature){.variable = -1});
        free(name);
    }

    struct view *self = memory_new(1, sizeof(*self));
    *self = (struct view){.game = {.ops = &self->ops,
                                   .references = 1,
                                   .agents = &model->agent_names,
                                   .facts = &findings->features.names,
                                   .actions = &model->labels,
                                   .state_words = model->game.state_words,
                                   .start_count = model->game.start_count,
                                   .position_bound = model->game.position_bound,
                                   .turn_based = turn_based,
                                   .has_chance = model->game.has_chance,
                                   .rewards = model->game.rewards,
                                   .picks_start = model->picks_start,
                                   .concurrent_actions = findings->concurrent_actions},
                          .ops = model_game_ops,
                          .model = game_keep(&model->game)->model,
                          .conditions = *conditions,
                          .findings = findings};
    LIST_DETACH(self->conditions);
    self->ops.list_facts = list_features;
    self->ops.free = free_view;
    if (!model->takes_turns)
        self->ops.moves = turn_based ? list_assumed_turns : list_few_moves;
    return &self->game;
}

const char *model_view_obstacle(const struct game *view)
{
    assert(view->ops->free == free_view);
    return view_of(view)->findings->obstacle;
}
