/* A component of a stochastic game in compact form, and its maximal end components. Those are found
 * by dropping the choices that leave a strongly connected component, until none does. */
#include "subgame.h"

#include <assert.h>

#include "entente/base/components.h"

/* The states are in reverse, so that a sweep goes from those that were found last to the start. */
int subgame_find(const struct subgame *self, int state)
{
    const int *places = self->bounds->places;
    const int number = places[self->states[0]] - places[state];
    return places[state] >= 0 && number >= 0 && number < self->count ? number : -1;
}

static void add_choice(struct subgame *self, int state, int origin)
{
    const struct bounds *bounds = self->bounds;
    const int *targets = bounds->graph->targets.items;
    const double *chances = bounds->graph->chances.items;
    const int first = bounds->graph->first_outcome.items[origin];
    const int end = bounds->graph->first_outcome.items[origin + 1];
    double leaving = 0;
    double staying = 0;
    for (int i = first; i < end; i++) {
        if (isinf(bounds->values[LOWER][targets[i]]))
            return;
        *(targets[i] == state ? &staying : &leaving) += chances[i];
    }
    if (leaving == 0)
        return;

    const int choice = self->choice_count++;
    const double reward = bounds->question.rewards ? bounds->question.rewards[origin] : 0;
    self->origins[choice] = origin;
    self->gains[LOWER][choice] = self->gains[UPPER][choice] =
        reward > 0 ? reward * (1 + staying / leaving) : 0;
    for (int i = first; i < end; i++) {
        if (targets[i] == state)
            continue;
        const double weight = chances[i] / leaving;
        const int target = subgame_find(self, targets[i]);
        if (target >= 0) {
            self->targets[self->outcome_count] = target;
            self->weights[self->outcome_count++] = weight;
            continue;
        }
        const double lower = bounds->values[LOWER][targets[i]];
        const double upper = bounds->values[UPPER][targets[i]];
        self->exits[choice] += weight;
        self->gains[LOWER][choice] += weight * lower;
        self->gains[UPPER][choice] += weight * upper;
        self->exit_gap = fmax(self->exit_gap, bounds_gap(bounds, lower, upper));
    }
    self->first_outcome[choice + 1] = self->outcome_count;
    self->error = fmax(self->error, rounding_error(end - first));
}

struct subgame *subgame_new(struct bounds *bounds, int component)
{
    const int *first_choice = bounds->graph->first_choice.items;
    const int *first_outcome = bounds->graph->first_outcome.items;
    const int end = bounds->components.first[component + 1];
    const int count = end - bounds->components.first[component];
    int *states = memory_new(count, sizeof(*states));
    int choices = 0;
    int outcomes = 0;
    for (int i = 0; i < count; i++) {
        states[i] = bounds->components.items[end - 1 - i];
        const int *first = &first_choice[states[i]];
        choices += first[1] - first[0];
        outcomes += first_outcome[first[1]] - first_outcome[first[0]];
    }

    struct subgame self = {
        .bounds = bounds,
        .count = count,
        .states = states,
        .origins = memory_new(choices, sizeof(int)),
        .maximizes = memory_new(count, sizeof(bool)),
        .first_choice = memory_new(count + 1, sizeof(int)),
        .first_outcome = memory_new(choices + 1, sizeof(int)),
        .targets = memory_new(outcomes, sizeof(int)),
        .weights = memory_new(outcomes, sizeof(double)),
        .exits = memory_new(choices, sizeof(double)),
        .gains = {memory_new(choices, sizeof(double)), memory_new(choices, sizeof(double))}};
    for (int i = 0; i < count; i++) {
        self.maximizes[i] = set_has(bounds->maximizing, states[i]);
        for (int origin = first_choice[states[i]]; origin < first_choice[states[i] + 1]; origin++)
            add_choice(&self, states[i], origin);
        self.first_choice[i + 1] = self.choice_count;
        assert(self.choice_count > self.first_choice[i]);
    }
    bounds->work += 200 + 8L * outcomes;
    return memory_copy(&self, 1, sizeof(self));
}

void subgame_free(struct subgame *self)
{
    if (!self)
        return;
    free(self->states);
    free(self->origins);
    free(self->maximizes);
    free(self->first_choice);
    free(self->first_outcome);
    free(self->targets);
    free(self->weights);
    free(self->exits);
    free(self->gains[LOWER]);
    free(self->gains[UPPER]);
    free(self);
}

int *subgame_strategy(const struct subgame *self, const int *choices)
{
    int *strategy = memory_new(self->count, sizeof(*strategy));
    for (int state = 0; state < self->count; state++) {
        int choice = self->first_choice[state];
        while (choice + 1 < self->first_choice[state + 1] &&
               self->origins[choice] != choices[self->states[state]])
            choice++;
        assert(self->origins[choice] == choices[self->states[state]]);
        strategy[state] = choice;
    }
    return strategy;
}

/* The choices that may still be part of an end component, as a graph on the states. */
struct pruning {
    const struct subgame *game;
    bool *stays;
    int *first, *targets; /* those of a choice that is dropped are -1 */
    int *choosers;
    int *left;                 /* how many choices each state has */
    struct adjacency arrivals; /* the choices that lead to each state */
    int_list emptied;
};

static void drop(struct pruning *self, int choice)
{
    if (!self->stays[choice])
        return;
    self->stays[choice] = false;
    for (int i = self->game->first_outcome[choice]; i < self->game->first_outcome[choice + 1]; i++)
        self->targets[i] = -1;
    if (--self->left[self->choosers[choice]] == 0)
        LIST_PUSH(self->emptied, self->choosers[choice]);
}

/* Drops whatever leads to a state without choices. */
static void cascade(struct pruning *self)
{
    while (self->emptied.count > 0) {
        const int state = self->emptied.items[--self->emptied.count];
        for (int i = self->arrivals.first[state]; i < self->arrivals.first[state + 1]; i++)
            drop(self, self->arrivals.items[i]);
    }
}

static struct pruning pruning_begin(const struct subgame *game, const int *strategy)
{
    struct pruning self = {.game = game,
                           .stays = memory_new(game->choice_count, sizeof(bool)),
                           .first = memory_new(game->count + 1, sizeof(int)),
                           .targets = memory_copy(game->targets, game->outcome_count, sizeof(int)),
                           .choosers = memory_new(game->choice_count, sizeof(int)),
                           .left = memory_new(game->count, sizeof(int))};
    const double *rewards = game->bounds->question.rewards;
    int *choices = memory_new(game->outcome_count, sizeof(*choices));
    for (int state = 0; state < game->count; state++) {
        const bool is_bound = strategy && subgame_own(game, state) != game->bounds->inner;
        const int end = game->first_choice[state + 1];
        self.first[state + 1] = game->first_outcome[end];
        self.left[state] = end - game->first_choice[state];
        for (int choice = game->first_choice[state]; choice < end; choice++) {
            self.stays[choice] = true;
            self.choosers[choice] = state;
            for (int i = game->first_outcome[choice]; i < game->first_outcome[choice + 1]; i++)
                choices[i] = choice;
            if (game->exits[choice] > 0 || (rewards && rewards[game->origins[choice]] > 0) ||
                (is_bound && strategy[state] != choice))
                drop(&self, choice);
        }
    }
    self.arrivals = adjacency_group(game->count, self.targets, choices, game->outcome_count);
    free(choices);
    return self;
}

/* Returns whether any choice led from one component to another. */
static bool drop_crossings(struct pruning *self, const int *components)
{
    const struct subgame *game = self->game;
    bool has_dropped = false;
    for (int choice = 0; choice < game->choice_count; choice++)
        for (int i = game->first_outcome[choice];
             self->stays[choice] && i < game->first_outcome[choice + 1]; i++)
            if (components[game->targets[i]] != components[self->choosers[choice]]) {
                drop(self, choice);
                has_dropped = true;
            }
    return has_dropped;
}

struct end_components end_components_find(const struct subgame *game, const int *strategy)
{
    struct pruning pruning = pruning_begin(game, strategy);
    int *components = NULL;
    do {
        cascade(&pruning);
        free(components);
        components = components_find(game->count, pruning.first, pruning.targets);
        game->bounds->work += 100 + 8L * (game->count + game->outcome_count);
    } while (drop_crossings(&pruning, components));

    struct end_components self = {.numbers = components, .stays = pruning.stays};
    int *renumbered = memory_new(game->count, sizeof(*renumbered)); /* from 1 */
    for (int state = 0; state < game->count; state++) {
        int *number = &renumbered[components[state]];
        if (pruning.left[state] > 0 && *number == 0)
            *number = ++self.count;
        self.numbers[state] = *number - 1;
    }
    self.members = adjacency_group(self.count, self.numbers, NULL, game->count);
    free(renumbered);
    free(pruning.first);
    free(pruning.targets);
    free(pruning.choosers);
    free(pruning.left);
    adjacency_free(&pruning.arrivals);
    free(pruning.emptied.items);
    return self;
}

void end_components_free(struct end_components *self)
{
    free(self->numbers);
    adjacency_free(&self->members);
    free(self->stays);
    *self = (struct end_components){0};
}
