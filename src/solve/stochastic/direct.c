/* Proven bounds from strategy iteration: first in floating point, and then if need be exactly.
 *
 * A Markov chain's floating solution has a known error. A game's has none, since rounding may hide
 * a better choice. So the game is solved again with every step tilted a little towards the bound
 * that is wanted, and that solution is a guess which one sweep can prove. The tilt adds up over the
 * steps of a play, and where there are many millions of them only fractions will do. */
#include "direct.h"

#include "entente/base/guard.h"
#include "improvement.h"

enum task { TASK_PLAIN, TASK_TILTED, TASK_EXACT, TASK_NONE };

enum { SWEEPS_TO_PROVE = 4, TILT_PER_ERROR = 3 };

/* Floating strategies may go round in circles, so each gets this many chains to solve. */
enum { MOST_FLOATING_CHAINS = 2000 };

struct direct {
    const struct subgame *game;
    enum task task;
    enum bound bound; /* each task finds the inner one, and then the outer */
    struct improvement *solver;
    bool is_cautious; /* the choices of the bounds have failed as a start */
    struct end_components ends;
    struct fractions fractions;
};

struct direct *direct_solver_new(const struct subgame *game)
{
    return memory_copy(&(struct direct){.game = game, .bound = game->bounds->inner}, 1,
                       sizeof(struct direct));
}

void direct_free(struct direct *self)
{
    if (!self)
        return;
    improvement_free(self->solver);
    end_components_free(&self->ends);
    fractions_free(&self->fractions);
    free(self);
}

/* Takes values that are the true ones for rows with a relative error. */
static void adopt(const struct direct *self, struct estimate *estimate, double row_error)
{
    const struct subgame *game = self->game;
    const struct improvement *solver = self->solver;
    const double error = expm1(2 * (game->count + 1) * row_error) +
                         (solver->arithmetic.is_exact ? 0 : solver->error);
    for (int state = 0; state < game->count; state++) {
        const double value = bound_widen(
            estimate->bound, number_to_double(&solver->arithmetic, &solver->values[state]), error);
        if (bound_is_tighter(estimate->bound, value, estimate->values[state]))
            estimate->values[state] = value;
        estimate->choices[state] = solver->strategy[state];
    }
}

/* A tilt in the reacher's favour must spare the end components, where it would add up for ever.
 * Their values are proved by deflation. */
static void tilt(struct direct *self)
{
    const struct subgame *game = self->game;
    struct improvement *solver = self->solver;
    solver->is_avoider_bound = self->bound != game->bounds->inner;
    if (solver->is_avoider_bound)
        self->ends = end_components_find(game, solver->strategy);
    for (int state = 0; state < game->count; state++) {
        const long double amount =
            TILT_PER_ERROR * (game->error * solver->values[state].real + NEGLIGIBLE);
        for (int choice = game->first_choice[state]; choice < game->first_choice[state + 1];
             choice++)
            if (!solver->is_avoider_bound || !self->ends.stays[choice])
                solver->gains[choice].real += self->bound == UPPER ? amount : -amount;
    }
}

static void prove(struct direct *self, struct estimate *estimate)
{
    const struct subgame *game = self->game;
    struct estimate guess = estimate_copy(game, estimate);
    for (int state = 0; state < game->count; state++)
        estimate_guess(&guess, state, (double)self->solver->values[state].real);
    for (int sweep = 0; sweep < SWEEPS_TO_PROVE && guess.guessed_count > 0; sweep++)
        estimate_sweep(&guess, game, &self->ends);
    if (guess.guessed_count > 0) {
        estimate_free(&guess);
        return;
    }
    estimate_free(estimate);
    *estimate = guess;
}

static void begin_exactly(struct direct *self)
{
    DISCARD(improvement_free, self->solver);
    self->task = TASK_EXACT;
    self->bound = self->game->bounds->inner;
}

static void next_floating_bound(struct direct *self)
{
    if (self->bound != self->game->bounds->inner) {
        begin_exactly(self);
        return;
    }
    self->task = TASK_PLAIN;
    self->bound = bound_opposite(self->bound);
    self->solver->chains = 0;
    improvement_load(self->solver, self->bound);
}

static enum direct_news use_solution(struct direct *self, struct estimate estimates[2])
{
    const struct subgame *game = self->game;
    const bool is_chain = game->choice_count == game->count;
    if (self->task == TASK_PLAIN && !is_chain) {
        tilt(self);
        self->task = TASK_TILTED;
        return DIRECT_PENDING;
    }
    if (self->task == TASK_TILTED) {
        prove(self, &estimates[self->bound]);
        next_floating_bound(self);
        return DIRECT_TIGHTENED;
    }

    /* If the values beyond the exits are known, one solution gives both bounds. */
    const double row_error = self->task == TASK_EXACT ? 2 * FRACTION_ERROR : game->error;
    const enum bound other = bound_opposite(self->bound);
    const bool is_last = game->exit_gap == 0 || other == game->bounds->inner;
    adopt(self, &estimates[self->bound], row_error);
    if (game->exit_gap == 0)
        adopt(self, &estimates[other], row_error);
    if (self->task == TASK_EXACT) {
        DISCARD(improvement_free, self->solver);
        self->task = is_last ? TASK_NONE : TASK_EXACT;
        self->bound = other;
    } else if (is_last) {
        begin_exactly(self);
    } else {
        next_floating_bound(self);
    }
    return DIRECT_TIGHTENED;
}

/* The choices of the bounds are a better start than the reacher's `progress`. But after a warm
 * start they may not leave the component, and the exact solver relies on that. */
static void begin_solver(struct direct *self)
{
    const struct subgame *game = self->game;
    self->solver = improvement_new(game, self->task == TASK_EXACT);
    if (self->task == TASK_EXACT)
        return;
    improvement_load(self->solver, self->bound);
    if (self->is_cautious)
        return;
    DISCARD(free, self->solver->strategy);
    self->solver->strategy = subgame_strategy(game, game->bounds->choices);
}

static void recover(struct direct *self)
{
    const struct valuation_question *question = &self->game->bounds->question;
    const bool is_warm = question->known_lower || question->known_upper;
    if (self->task == TASK_EXACT) {
        DISCARD(improvement_free, self->solver);
        self->task = TASK_NONE;
    } else if (self->task == TASK_PLAIN && is_warm && !self->is_cautious) {
        DISCARD(improvement_free, self->solver);
        self->is_cautious = true;
    } else {
        begin_exactly(self);
    }
}

enum direct_news direct_step(struct direct *self, struct estimate estimates[2], const char **stage)
{
    if (self->task == TASK_NONE)
        return DIRECT_OVER;
    const bool is_exact = self->task == TASK_EXACT;
    *stage = is_exact ? "improving strategies exactly" : "improving strategies";
    if (!self->solver)
        begin_solver(self);
    struct improvement *solver = self->solver;
    enum outcome outcome = OUTCOME_PENDING;
    if (!is_exact || improvement_load_exactly(solver, &self->fractions, NULL, self->bound))
        outcome = improvement_step(solver);
    self->game->bounds->work += 1 + solver->arithmetic.work;
    solver->arithmetic.work = 0;

    if (outcome == OUTCOME_SOLVED)
        return use_solution(self, estimates);
    if (outcome == OUTCOME_FAILED || (!is_exact && solver->chains > MOST_FLOATING_CHAINS))
        recover(self);
    return DIRECT_PENDING;
}
