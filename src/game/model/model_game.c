/* A model that takes turns, as a game for the checkers of turn-based games. */
#include <string.h>

#include "entente/game/features.h"

enum { MOST_STARTS = 100000, MOST_WORK_ON_STARTS = 500000000 };

struct turns {
    struct game game;
    struct model *model;
    struct stepper *stepper;
    struct features *features;
    int_list conditions;
    LIST(uint64_t) starts;
    int *actions; /* all waiting, between moves */
};

static const struct turns *turns_of(const struct game *game)
{
    return (const struct turns *)game;
}

static void start(const struct game *game, int index, uint64_t *state)
{
    memcpy(state, turns_of(game)->starts.items + (size_t)index * game->state_words,
           game->state_words * sizeof(*state));
}

/* The agent that does not wait, or else the number of agents. */
static int find_mover(const struct turns *self, const uint64_t *state)
{
    int agent = 0;
    stepper_visit(self->stepper, state);
    while (agent < self->model->agents.count &&
           stepper_value(self->stepper, self->model->agents.items[agent].allowed.items[0]))
        agent++;
    return agent;
}

static int mover(const struct game *game, const uint64_t *state)
{
    return find_mover(turns_of(game), state) % game_agent_count(game);
}

static bool holds(const struct game *game, const uint64_t *state, int fact)
{
    stepper_visit(turns_of(game)->stepper, state);
    return stepper_value(turns_of(game)->stepper, turns_of(game)->conditions.items[fact]);
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    return holds(game, state, 0);
}

static void list_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    const struct turns *self = turns_of(game);
    const int number = find_mover(self, state);
    if (number == self->model->agents.count) {
        moves_add(moves, names_count(game->actions) - 1, state, game->state_words);
        return;
    }
    const struct model_agent *agent = &self->model->agents.items[number];
    for (int action = 1; action < agent->allowed.count; action++) {
        self->actions[number] = action;
        if (stepper_value(self->stepper, agent->allowed.items[action]) &&
            stepper_follow(self->stepper, self->actions) == 1)
            moves_add(moves, agent->first_label + action - 1, stepper_successor(self->stepper, 0),
                      game->state_words);
    }
    self->actions[number] = 0;
}

static int owner(const struct game *game, int label)
{
    return model_label_owner(turns_of(game)->model, label);
}

static const char *verb(const struct game *game, int label)
{
    const struct model_agent *agent = &turns_of(game)->model->agents.items[owner(game, label)];
    return names_at(&agent->actions, (label - agent->first_label + 1) % agent->allowed.count);
}

static void list_facts(const struct game *game, const uint64_t *state, int_list *facts)
{
    stepper_visit(turns_of(game)->stepper, state);
    features_list(turns_of(game)->features, turns_of(game)->stepper, facts);
}

static void free_turns(struct game *game)
{
    struct turns *self = (struct turns *)game;
    stepper_free(self->stepper);
    features_free(self->features);
    game_release(&self->model->game);
    free(self->features);
    free(self->conditions.items);
    free(self->starts.items);
    free(self->actions);
    free(self);
}

static bool list_starts(struct turns *self)
{
    struct starts *search = starts_new(self->model);
    long work = 0;
    bool goes_on = true;
    while (goes_on && self->game.start_count <= MOST_STARTS && work < MOST_WORK_ON_STARTS) {
        const uint64_t *found = NULL;
        goes_on = starts_step(search, &found, &work);
        for (int word = 0; found && word < self->game.state_words; word++)
            LIST_PUSH(self->starts, found[word]);
        self->game.start_count += found != NULL;
    }
    starts_free(search);
    return !goes_on && self->game.start_count > 0;
}

struct game *game_of_turns(struct model *model, const int_list *conditions)
{
    static const struct game_ops ops = {.start = start,
                                        .mover = mover,
                                        .is_goal = is_goal,
                                        .moves = list_moves,
                                        .owner = owner,
                                        .verb = verb,
                                        .holds = holds,
                                        .list_facts = list_facts,
                                        .free = free_turns};
    struct features *features =
        memory_copy(&(struct features){.model = model}, 1, sizeof(*features));
    struct turns *self = memory_new(1, sizeof(*self));
    *self = (struct turns){.game = {.ops = &ops,
                                    .references = 1,
                                    .agents = &model->agent_names,
                                    .facts = &features->names,
                                    .actions = &model->labels,
                                    .state_words = model->game.state_words,
                                    .position_bound = 1,
                                    .turn_based = true},
                           .model = game_keep(&model->game)->model,
                           .stepper = stepper_new(model),
                           .features = features,
                           .conditions = *conditions,
                           .actions = memory_new(model->agents.count, sizeof(int))};
    LIST_DETACH(self->conditions);
    self->game.picks_start = model->picks_start;
    for (int i = 0; i < model->variables.count; i++)
        self->game.position_bound *= (double)(model->variables.items[i].range.most -
                                              model->variables.items[i].range.least + 1);
    for (int i = 0; i < conditions->count; i++) {
        char *name = text_format("(condition %d)", i);
        names_intern(&features->names, name);
        LIST_PUSH(features->all, (struct feature){.variable = -1});
        free(name);
    }
    if (list_starts(self))
        return &self->game;
    game_release(&self->game);
    return NULL;
}
