/* Lists the states of a game with chance breadth first, with their choices and outcomes. */
#include "entente/game/chance_graph.h"

#include <assert.h>
#include <math.h>

#include "entente/base/map.h"
#include "entente/base/watchdog.h"
#include "entente/game/graph.h"
#include "entente/game/model_game.h"

enum { OUTCOMES_PER_STEP = 16384, MOST_STARTS = 1000000, FEW_OUTCOMES = 24 };
enum { EFFORT_PER_OUTCOME = 80 };

struct chance_graph *chance_graph_new(struct game *game)
{
    struct chance_graph *self = memory_new(1, sizeof(*self));
    self->states.words = game->state_words;
    LIST_PUSH(self->first_choice, 0);
    LIST_PUSH(self->first_outcome, 0);
    if (game->model && !model_list_starts(game->model, MOST_STARTS)) {
        error_set(&self->failure, "the game has no start, or too many to list");
    } else {
        assert(game->start_count > 0);
        uint64_t *state = memory_new(game->state_words, sizeof(*state));
        for (int i = 0; i < game->start_count; i++) {
            game->ops->start(game, i, state);
            const int start = states_intern(&self->states, state);
            LIST_PUSH(self->starts, start);
        }
        free(state);
    }
    self->game = game_keep(game);
    return self;
}

void chance_graph_free(struct chance_graph *self)
{
    if (!self)
        return;
    if (self->index) {
        free(self->index->choosers);
        adjacency_free(&self->index->arrivals);
        free(self->index);
    }
    game_release(self->game);
    states_clear(&self->states);
    free(self->starts.items);
    free(self->owners.items);
    free(self->first_choice.items);
    free(self->labels.items);
    free(self->first_outcome.items);
    free(self->targets.items);
    free(self->chances.items);
    error_clear(&self->failure);
    free(self);
}

/* A state is expanded once it has an owner. This drops what has been listed beyond that, by an
 * expansion that failed or was abandoned. */
static void drop_unfinished(struct chance_graph *self)
{
    self->first_choice.count = self->owners.count + 1;
    self->labels.count = self->first_choice.items[self->owners.count];
    self->first_outcome.count = self->labels.count + 1;
    self->targets.count = self->chances.count = self->first_outcome.items[self->labels.count];
}

/* The outcome of the choice being listed that leads to a target, or else the next free one. A
 * choice with many outcomes keeps them in a map. */
static int find_outcome(const struct chance_graph *self, int target, struct map *outcomes)
{
    if (outcomes)
        return map_intern(outcomes, target, self->targets.count);
    int outcome = self->first_outcome.items[self->labels.count];
    while (outcome < self->targets.count && self->targets.items[outcome] != target)
        outcome++;
    return outcome;
}

static void add_outcome(struct chance_graph *self, int target, double chance, struct map *outcomes)
{
    const int outcome = find_outcome(self, target, outcomes);
    if (outcome < self->targets.count) {
        self->chances.items[outcome] += chance;
        return;
    }
    LIST_PUSH(self->targets, target);
    LIST_PUSH(self->chances, chance);
}

static void close_choice(struct chance_graph *self, int label)
{
    LIST_PUSH(self->labels, label);
    LIST_PUSH(self->first_outcome, self->targets.count);
}

/* Lists the move whose branches are `first` to `end - 1`. */
static bool add_choice(struct chance_graph *self, const struct moves *moves, int first, int end)
{
    const struct game *game = self->game;
    if (!game->has_chance && end - first > 1)
        return error_set(&self->failure, "a move has several outcomes, but no probabilities");
    assert(!game->has_chance || moves->chances.count == moves->labels.count);

    const int listed = self->targets.count;
    struct map outcomes = {0};
    for (int i = first; i < end; i++) {
        const double chance = game->has_chance ? moves->chances.items[i] : 1;
        if (chance <= 0)
            continue;
        const uint64_t *successor = moves->successors.items + (size_t)i * game->state_words;
        add_outcome(self, states_intern(&self->states, successor), chance,
                    end - first > FEW_OUTCOMES ? &outcomes : NULL);
    }
    map_free(&outcomes);
    if (self->targets.count == listed)
        return error_set(&self->failure, "a move has no outcome with a positive probability");
    close_choice(self, moves->labels.items[first]);
    return true;
}

static bool has_room(const struct chance_graph *self, const struct moves *moves)
{
    if (self->targets.count + (long)moves->labels.count < GRAPH_MAX_MOVES)
        return states_have_room(&self->states, moves->labels.count);
    watchdog_refuse("the game has too many moves to list");
    return false;
}

/* Lists the first state that has no owner yet. Returns false on a failure, or if the watchdog
 * objects. */
static bool expand(struct chance_graph *self, struct moves *moves)
{
    const struct game *game = self->game;
    const int state = self->owners.count;
    game_moves(game, states_at(&self->states, state), moves);
    if (moves->fault) {
        error_assign(&self->failure, moves->fault);
        return false;
    }
    if (moves->is_partial || !has_room(self, moves))
        return false;

    const int *labels = moves->labels.items;
    for (int first = 0, end = 0; first < moves->labels.count; first = end) {
        while (end < moves->labels.count && labels[end] == labels[first])
            end++;
        if (!add_choice(self, moves, first, end))
            return false;
    }
    if (moves->labels.count == 0) {
        add_outcome(self, state, 1, NULL);
        close_choice(self, CHANCE_STAYS);
    }

    int owner = GAME_NOBODY;
    if (self->labels.count - self->first_choice.items[state] > 1) {
        owner = game->ops->mover(game, states_at(&self->states, state));
        if (owner == GAME_EVERYONE)
            return error_set(&self->failure, "several agents choose at once in some state, and "
                                             "concurrent choices are not supported with chance");
        if (owner == GAME_NOBODY)
            return error_set(&self->failure, "a state has several moves, but no agent to choose");
    }
    LIST_PUSH(self->first_choice, self->labels.count);
    LIST_PUSH(self->owners, owner);
    return true;
}

bool chance_graph_explore(struct chance_graph *self)
{
    if (self->complete || self->failure.message)
        return true;
    drop_unfinished(self);
    struct moves moves = {0};
    const int listed = self->targets.count;
    while (self->owners.count < self->states.count &&
           self->targets.count - listed < OUTCOMES_PER_STEP)
        if (!expand(self, &moves))
            break;
    moves_free(&moves);
    drop_unfinished(self);
    watchdog_count((long)EFFORT_PER_OUTCOME * (self->targets.count - listed));
    self->complete = self->owners.count == self->states.count;
    return self->complete || self->failure.message;
}

const struct chance_index *chance_graph_index(struct chance_graph *self)
{
    assert(self->complete);
    if (self->index)
        return self->index;
    const int *first_choice = self->first_choice.items;
    const int *first_outcome = self->first_outcome.items;
    int *choosers = memory_new(self->labels.count, sizeof(int));
    int *choices = memory_new(self->targets.count, sizeof(int));
    int *targets = memory_copy(self->targets.items, self->targets.count, sizeof(int));
    for (int state = 0; state < self->states.count; state++)
        for (int choice = first_choice[state]; choice < first_choice[state + 1]; choice++) {
            choosers[choice] = state;
            for (int i = first_outcome[choice]; i < first_outcome[choice + 1]; i++) {
                choices[i] = choice;
                targets[i] = targets[i] == state ? -1 : targets[i];
            }
        }
    const struct chance_index index = {
        .choosers = choosers,
        .arrivals = adjacency_group(self->states.count, targets, choices, self->targets.count)};
    free(choices);
    free(targets);
    self->index = memory_copy(&index, 1, sizeof(index));
    return self->index;
}

struct set *chance_graph_where(const struct chance_graph *self, int condition, struct error *error)
{
    assert(self->complete);
    const struct game *game = self->game;
    struct set *where = set_new(self->states.count);
    for (int state = 0; state < self->states.count; state++) {
        const int holds =
            game->ops->satisfies(game, states_at(&self->states, state), condition, error);
        if (holds < 0) {
            free(where);
            return NULL;
        }
        if (holds)
            set_add(where, state);
    }
    return where;
}

double *chance_graph_rewards(const struct chance_graph *self, int reward, struct error *error)
{
    assert(self->complete);
    const struct game *game = self->game;
    const int *first_choice = self->first_choice.items;
    double *rewards = memory_new(self->labels.count, sizeof(*rewards));
    for (int state = 0; state < self->states.count; state++)
        for (int choice = first_choice[state]; choice < first_choice[state + 1]; choice++) {
            rewards[choice] = game->ops->reward(game, states_at(&self->states, state),
                                                self->labels.items[choice], reward, error);
            if (isnan(rewards[choice])) {
                free(rewards);
                return NULL;
            }
        }
    return rewards;
}
