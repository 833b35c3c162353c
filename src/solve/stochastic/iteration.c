/* Gauss-Seidel value iteration with outward rounding, and the deflation of end components.
 *
 * Values only tighten. So once a state has been tightened, its best choice is worth at least as
 * tight a value for ever after, and when that holds of all guesses they are a bound by induction.
 * This is the idea of optimistic value iteration. An inner bound needs more, since a cycle could
 * hold itself up. But rounding makes each inequality strict, which no cycle can satisfy. */
#include "iteration.h"

#include <assert.h>

struct estimate estimate_new(const struct subgame *game, enum bound bound)
{
    const struct estimate self = {.bound = bound,
                                  .values = memory_new(game->count, sizeof(double)),
                                  .choices = memory_new(game->count, sizeof(int)),
                                  .is_guessed = memory_new(game->count, sizeof(bool))};
    for (int state = 0; state < game->count; state++) {
        self.values[state] = game->bounds->values[bound][game->states[state]];
        self.choices[state] = -1;
    }
    return self;
}

struct estimate estimate_copy(const struct subgame *game, const struct estimate *other)
{
    return (struct estimate){.bound = other->bound,
                             .values = memory_copy(other->values, game->count, sizeof(double)),
                             .choices = memory_copy(other->choices, game->count, sizeof(int)),
                             .is_guessed =
                                 memory_copy(other->is_guessed, game->count, sizeof(bool)),
                             .guessed_count = other->guessed_count};
}

void estimate_free(struct estimate *self)
{
    free(self->values);
    free(self->choices);
    free(self->is_guessed);
    *self = (struct estimate){0};
}

void estimate_guess(struct estimate *self, int state, double value)
{
    if (!bound_is_tighter(self->bound, value, self->values[state]))
        return;
    self->values[state] = value;
    self->guessed_count += !self->is_guessed[state];
    self->is_guessed[state] = true;
}

/* Returns whether the value is tighter than the state's, which it then replaces. */
static inline bool tighten(struct estimate *self, int state, int choice, double value)
{
    if (!bound_is_tighter(self->bound, value, self->values[state]))
        return false;
    self->values[state] = value;
    self->choices[state] = choice;
    self->guessed_count -= self->is_guessed[state];
    self->is_guessed[state] = false;
    return true;
}

static inline int best_choice(const struct estimate *self, const struct subgame *game, int state,
                              double *best)
{
    const enum bound own = subgame_own(game, state);
    int chosen = game->first_choice[state];
    *best = subgame_worth(game, self->bound, chosen, self->values);
    for (int choice = chosen + 1; choice < game->first_choice[state + 1]; choice++) {
        const double worth = subgame_worth(game, self->bound, choice, self->values);
        if (bound_is_tighter(own, worth, *best)) {
            *best = worth;
            chosen = choice;
        }
    }
    return chosen;
}

/* A bound on what a choice is worth if it is repeated until it leaves its end component, or NAN if
 * it never does. */
static double exit_worth(const struct estimate *self, const struct subgame *game,
                         const struct end_components *ends, int end, int choice)
{
    double gain = game->gains[self->bound][choice];
    double leaving = game->exits[choice];
    for (int i = game->first_outcome[choice]; i < game->first_outcome[choice + 1]; i++)
        if (ends->numbers[game->targets[i]] != end) {
            gain += game->weights[i] * self->values[game->targets[i]];
            leaving += game->weights[i];
        }
    if (leaving == 0)
        return NAN;
    return bound_widen(self->bound, bound_widen(self->bound, gain, game->error) / leaving,
                       game->error);
}

/* The avoider can keep the play in an end component, so the reacher gets no more than by its own
 * best way out. Returns whether any value moved. */
static bool deflate(struct estimate *self, const struct subgame *game,
                    const struct end_components *ends, int end)
{
    const enum bound inner = game->bounds->inner;
    const int *first = ends->members.items + ends->members.first[end];
    const int *last = ends->members.items + ends->members.first[end + 1];
    double best = inner == LOWER ? 0 : DBL_MAX;
    for (const int *state = first; state < last; state++) {
        if (subgame_own(game, *state) != inner)
            continue;
        for (int choice = game->first_choice[*state]; choice < game->first_choice[*state + 1];
             choice++) {
            const double worth =
                ends->stays[choice] ? NAN : exit_worth(self, game, ends, end, choice);
            if (bound_is_tighter(inner, worth, best))
                best = worth;
        }
    }
    bool has_moved = false;
    for (const int *state = first; state < last; state++) {
        int choice = game->first_choice[*state];
        while (!ends->stays[choice])
            choice++;
        has_moved |= tighten(self, *state, choice, best);
    }
    game->bounds->work += 6L * (last - first);
    return has_moved;
}

bool estimate_sweep(struct estimate *self, const struct subgame *game,
                    const struct end_components *ends)
{
    bool has_moved = false;
    for (int state = 0; state < game->count; state++) {
        double best;
        const int choice = best_choice(self, game, state, &best);
        has_moved |= tighten(self, state, choice, bound_widen(self->bound, best, game->error));
    }
    if (self->bound != game->bounds->inner)
        for (int end = 0; end < ends->count; end++)
            has_moved |= deflate(self, game, ends, end);
    game->bounds->work += game->count + game->choice_count + game->outcome_count;
    return has_moved;
}

void estimate_relax(struct estimate *self, const struct subgame *game,
                    const struct end_components *ends)
{
    assert(self->bound != game->bounds->inner);
    for (int state = 0; state < game->count; state++) {
        double best;
        best_choice(self, game, state, &best);
        self->values[state] = best;
    }
    for (int end = 0; end < ends->count; end++)
        deflate(self, game, ends, end);
    game->bounds->work += game->count + game->choice_count + game->outcome_count;
}

int *estimate_strategy(const struct estimate *self, const struct subgame *game)
{
    int *strategy = memory_new(game->count, sizeof(*strategy));
    for (int state = 0; state < game->count; state++) {
        double best;
        strategy[state] = best_choice(self, game, state, &best);
    }
    return strategy;
}

void estimate_publish(const struct estimate *self, const struct subgame *game)
{
    assert(self->guessed_count == 0);
    struct bounds *bounds = game->bounds;
    for (int state = 0; state < game->count; state++) {
        bounds->values[self->bound][game->states[state]] = self->values[state];
        if (self->choices[state] >= 0 && subgame_own(game, state) == self->bound)
            bounds->choices[game->states[state]] = game->origins[self->choices[state]];
    }
    bounds->work += game->count;
}
