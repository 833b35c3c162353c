/* Strategy iteration for stochastic games, after Hoffman and Karp.
 *
 * The avoider improves its strategy until that is a best reply, and only then does the reacher
 * improve its own. A choice is changed only for one that is strictly better. So the reacher's
 * strategy, which at first leaves the component whatever the avoider does, always will. */
#include "improvement.h"

#include <assert.h>

#include "entente/base/guard.h"

struct improvement *improvement_new(const struct subgame *game, bool is_exact)
{
    const struct improvement self = {.game = game,
                                     .arithmetic = {.is_exact = is_exact},
                                     .weights =
                                         memory_new(game->outcome_count, sizeof(union number)),
                                     .exits = memory_new(game->choice_count, sizeof(union number)),
                                     .gains = memory_new(game->choice_count, sizeof(union number)),
                                     .strategy = subgame_strategy(game, game->bounds->progress),
                                     .values = memory_new(game->count, sizeof(union number))};
    return memory_copy(&self, 1, sizeof(self));
}

void improvement_free(struct improvement *self)
{
    if (!self)
        return;
    elimination_free(self->elimination);
    numbers_free(&self->arithmetic, self->weights, self->game->outcome_count);
    numbers_free(&self->arithmetic, self->exits, self->game->choice_count);
    numbers_free(&self->arithmetic, self->gains, self->game->choice_count);
    numbers_free(&self->arithmetic, self->values, self->game->count);
    free(self->strategy);
    free(self);
}

void improvement_load(struct improvement *self, enum bound bound)
{
    const struct subgame *game = self->game;
    assert(!self->arithmetic.is_exact);
    for (int i = 0; i < game->outcome_count; i++)
        self->weights[i].real = game->weights[i];
    for (int choice = 0; choice < game->choice_count; choice++) {
        self->exits[choice].real = game->exits[choice];
        self->gains[choice].real = game->gains[bound][choice];
    }
    self->arithmetic.work += game->outcome_count + game->choice_count;
}

static void load_choice(struct improvement *self, int state, int choice,
                        struct fractions *fractions, const union number *beyond, enum bound bound)
{
    struct arithmetic *arithmetic = &self->arithmetic;
    const struct subgame *game = self->game;
    const struct bounds *bounds = game->bounds;
    const struct chance_graph *graph = bounds->graph;
    const int origin = game->origins[choice];
    union number *weight = &self->weights[game->first_outcome[choice]];
    union number total = {0};
    union number leaving = {0};
    for (int i = graph->first_outcome.items[origin]; i < graph->first_outcome.items[origin + 1];
         i++) {
        const int target = graph->targets.items[i];
        const union number *chance = fractions_of(fractions, graph->chances.items[i]);
        number_add(arithmetic, &total, chance);
        if (target == game->states[state])
            continue;
        number_add(arithmetic, &leaving, chance);
        if (subgame_find(game, target) >= 0) {
            number_add(arithmetic, weight++, chance);
            continue;
        }
        union number value = {0};
        if (beyond && set_has(bounds->open, target))
            number_add(arithmetic, &value, &beyond[target]);
        else
            number_add_double(arithmetic, &value, bounds->values[bound][target]);
        number_add(arithmetic, &self->exits[choice], chance);
        number_add_product(arithmetic, &self->gains[choice], chance, &value);
        number_clear(arithmetic, &value);
    }
    fractions_check_total(fractions, &total);
    if (bounds->question.rewards)
        number_add_product(arithmetic, &self->gains[choice], &total,
                           fractions_of(fractions, bounds->question.rewards[origin]));

    number_divide(arithmetic, &self->gains[choice], &leaving);
    number_divide(arithmetic, &self->exits[choice], &leaving);
    for (int i = game->first_outcome[choice]; i < game->first_outcome[choice + 1]; i++)
        number_divide(arithmetic, &self->weights[i], &leaving);
    number_clear(arithmetic, &total);
    number_clear(arithmetic, &leaving);
}

bool improvement_load_exactly(struct improvement *self, struct fractions *fractions,
                              const union number *beyond, enum bound bound)
{
    const struct subgame *game = self->game;
    assert(self->arithmetic.is_exact);
    const long enough = self->arithmetic.work + WORK_PER_STEP;
    for (; self->loaded < game->count && self->arithmetic.work < enough; self->loaded++)
        for (int choice = game->first_choice[self->loaded];
             choice < game->first_choice[self->loaded + 1]; choice++)
            load_choice(self, self->loaded, choice, fractions, beyond, bound);
    return self->loaded == game->count;
}

static void add_worth(struct improvement *self, int choice, union number *worth)
{
    const struct subgame *game = self->game;
    number_add(&self->arithmetic, worth, &self->gains[choice]);
    for (int i = game->first_outcome[choice]; i < game->first_outcome[choice + 1]; i++)
        number_add_product(&self->arithmetic, worth, &self->weights[i],
                           &self->values[game->targets[i]]);
}

/* Returns whether the state has a better choice, which it then takes. */
static bool improve_state(struct improvement *self, int state)
{
    const struct subgame *game = self->game;
    const int better = game->maximizes[state] ? 1 : -1;
    const int old = self->strategy[state];
    if (game->first_choice[state + 1] - game->first_choice[state] == 1)
        return false;
    union number best = {0};
    add_worth(self, old, &best);
    for (int choice = game->first_choice[state]; choice < game->first_choice[state + 1]; choice++) {
        if (choice == old)
            continue;
        union number worth = {0};
        add_worth(self, choice, &worth);
        if (number_compare(&self->arithmetic, &worth, &best) != better) {
            number_clear(&self->arithmetic, &worth);
            continue;
        }
        number_clear(&self->arithmetic, &best);
        best = worth;
        self->strategy[state] = choice;
    }
    number_clear(&self->arithmetic, &best);
    return self->strategy[state] != old;
}

static bool improve_side(struct improvement *self, enum bound own)
{
    bool has_changed = false;
    for (int state = 0; state < self->game->count; state++)
        if (subgame_own(self->game, state) == own && improve_state(self, state))
            has_changed = true;
    return has_changed;
}

/* Returns whether the chain of the strategies is whole. */
static bool define_chain(struct improvement *self)
{
    const struct subgame *game = self->game;
    const long enough = self->arithmetic.work + WORK_PER_STEP;
    if (!self->elimination) {
        self->elimination = elimination_new(&self->arithmetic, game->count);
        self->defined = 0;
    }
    for (; self->defined < game->count && self->arithmetic.work < enough; self->defined++) {
        const int choice = self->strategy[self->defined];
        const int first = game->first_outcome[choice];
        elimination_define(self->elimination, self->defined, &self->gains[choice],
                           &self->exits[choice], game->first_outcome[choice + 1] - first,
                           game->targets + first, self->weights + first);
    }
    return self->defined == game->count;
}

enum outcome improvement_step(struct improvement *self)
{
    if (!define_chain(self))
        return OUTCOME_PENDING;
    const enum outcome outcome = elimination_step(self->elimination, self->values);
    if (outcome == OUTCOME_PENDING)
        return outcome;
    self->chains++;
    self->error = elimination_error(self->elimination);
    DISCARD(elimination_free, self->elimination);
    if (outcome == OUTCOME_FAILED)
        return outcome;

    const enum bound inner = self->game->bounds->inner;
    if (!self->is_avoider_bound && improve_side(self, bound_opposite(inner)))
        return OUTCOME_PENDING;
    return improve_side(self, inner) ? OUTCOME_PENDING : OUTCOME_SOLVED;
}
