/* Optimistic interval iteration on a component.
 *
 * Each round sweeps both bounds, which is sure to close them in the end, and takes a step of a
 * forecast. When that has all but stopped, the bounds are guessed to lie just on either side of it,
 * and the guesses are swept instead until they are proved or given up. A reward has no upper bound
 * to start from, so that begins as a generous guess.
 *
 * If this takes many rounds, a direct solver gets a share of the work. Nothing tells beforehand
 * which of the two will be the faster. */
#include "component.h"

#include "direct.h"
#include "entente/base/guard.h"
#include "forecast.h"

/* In rounds. */
enum { FIRST_REVIEW = 4, FIRST_FORECAST = 6, FIRST_DIRECT = 40, LEAST_PATIENCE = 16 };

enum { FIRST_GENEROSITY = 4, WORK_PER_DIRECT_WORK = 2 };

/* A forecast that changes by less than this is as good as it will get. */
static const double NOISE = 16 * DBL_EPSILON;

struct guess {
    struct estimate estimate; /* zeroed if there is none */
    long deadline;            /* the round at which it is given up */
    bool is_forecast;
};

struct component {
    struct subgame *game;
    double tolerance;
    struct estimate estimates[2]; /* by `enum bound`, as are the guesses */
    long rounds;
    long last_move; /* the round in which a bound last did */

    struct end_components ends; /* under the avoider's best strategy at the last review */
    long next_review;           /* or -1, if no strategy has any */

    struct forecast *forecast;
    struct guess guesses[2];
    long next_guess;   /* the first round for one from the forecast */
    double calm;       /* and the change of the forecast that it waits for */
    double generosity; /* how many times the lower bound a first upper bound is guessed to be */

    struct direct *direct;
    bool is_direct_over;
    long credit; /* the work that is due to it, times WORK_PER_DIRECT_WORK */
};

static double widest_gap(const struct component *self)
{
    double widest = 0;
    for (int state = 0; state < self->game->count; state++) {
        const double gap = bounds_gap(self->game->bounds, self->estimates[LOWER].values[state],
                                      self->estimates[UPPER].values[state]);
        widest = gap > widest ? gap : widest;
    }
    return widest;
}

/* By then there have been reviews and whole guesses since anything moved. */
static bool is_stuck(const struct component *self)
{
    return self->rounds > 8 * (self->last_move + LEAST_PATIENCE);
}

static bool is_checking_forecast(const struct component *self)
{
    return self->guesses[LOWER].is_forecast || self->guesses[UPPER].is_forecast;
}

/* An avoider's choice that is best by a close inner bound is optimal, so in the end these are the
 * end components that matter. Any others are harmless. */
static void review_end_components(struct component *self)
{
    const struct subgame *game = self->game;
    if (self->rounds == FIRST_REVIEW) {
        self->ends = end_components_find(game, NULL);
        if (self->ends.count == 0) {
            self->next_review = -1;
            return;
        }
    }
    end_components_free(&self->ends);
    int *strategy =
        estimate_strategy(is_checking_forecast(self) ? &self->forecast->estimate
                                                     : &self->estimates[game->bounds->inner],
                          game);
    self->ends = end_components_find(game, strategy);
    free(strategy);
    self->next_review = 2 * self->rounds;
}

static void drop_guess(struct guess *guess)
{
    estimate_free(&guess->estimate);
    guess->is_forecast = false;
}

static struct estimate *begin_guess(struct component *self, enum bound bound, bool is_forecast)
{
    struct guess *guess = &self->guesses[bound];
    drop_guess(guess);
    *guess = (struct guess){.estimate = estimate_copy(self->game, &self->estimates[bound]),
                            .deadline = (is_forecast ? 5 : 2) * self->rounds + LEAST_PATIENCE,
                            .is_forecast = is_forecast};
    return &guess->estimate;
}

static void guess_from_forecast(struct component *self)
{
    const struct subgame *game = self->game;
    const struct estimate *forecast = &self->forecast->estimate;
    for (enum bound bound = LOWER; bound <= UPPER; bound++) {
        const double gap = self->tolerance * 0.4 + (bound == forecast->bound ? 0 : game->exit_gap);
        struct estimate *guess = begin_guess(self, bound, true);
        for (int state = 0; state < game->count; state++) {
            const double value = forecast->values[state];
            const double margin = gap * (value + game->bounds->floor);
            estimate_guess(guess, state,
                           bound == UPPER ? value + margin : value - margin / (1 + gap));
        }
    }
    self->calm = fmax(self->calm / 16, NOISE);
    if (self->next_review > 0)
        review_end_components(self);
}

static void guess_generously(struct component *self)
{
    const double *lower = self->estimates[LOWER].values;
    double most = 1;
    for (int state = 0; state < self->game->count; state++)
        most = fmax(most, lower[state]);
    struct estimate *guess = begin_guess(self, UPPER, false);
    for (int state = 0; state < self->game->count; state++)
        estimate_guess(guess, state, self->generosity * most);
    self->generosity *= fmin(self->generosity, 1e16);
}

static bool is_refuted(const struct component *self, const struct guess *guess)
{
    const enum bound bound = guess->estimate.bound;
    const double *values = guess->is_forecast ? self->forecast->estimate.values
                                              : self->estimates[bound_opposite(bound)].values;
    for (int state = 0; state < self->game->count; state++)
        if (guess->estimate.is_guessed[state] &&
            bound_is_tighter(bound, guess->estimate.values[state], values[state]))
            return true;
    return false;
}

static void check_guess(struct component *self, enum bound bound)
{
    struct guess *guess = &self->guesses[bound];
    estimate_sweep(&guess->estimate, self->game, &self->ends);
    if (guess->estimate.guessed_count == 0) {
        estimate_free(&self->estimates[bound]);
        self->estimates[bound] = guess->estimate;
        *guess = (struct guess){0};
    } else if (is_refuted(self, guess)) {
        drop_guess(guess);
    } else if (self->rounds >= guess->deadline) {
        /* A forecast may have stuck in an end component, so it begins again. */
        if (guess->is_forecast) {
            drop_guess(&self->guesses[bound_opposite(bound)]);
            DISCARD(forecast_free, self->forecast);
        }
        drop_guess(guess);
    }
}

static void advance_forecast(struct component *self, bool has_upper_bound)
{
    if (!self->forecast) {
        const enum bound bound = has_upper_bound ? self->game->bounds->inner : LOWER;
        self->forecast = forecast_new(self->game, self->estimates[bound].values);
    }
    if (self->forecast->change > NOISE)
        forecast_step(self->forecast, &self->ends, self->estimates);

    /* The bounds themselves get their turn between guesses. */
    if (is_checking_forecast(self))
        self->next_guess = self->rounds + self->rounds / 4;
    else if (self->forecast->change <= self->calm && self->rounds >= self->next_guess)
        guess_from_forecast(self);
}

/* One round. Returns whether the bounds are close enough. */
static bool iterate(struct component *self)
{
    if (++self->rounds == self->next_review)
        review_end_components(self);
    for (enum bound bound = LOWER; bound <= UPPER; bound++)
        if (self->guesses[bound].estimate.values)
            check_guess(self, bound);
        else if (estimate_sweep(&self->estimates[bound], self->game, &self->ends))
            self->last_move = self->rounds;

    const double gap = widest_gap(self);
    if (gap <= self->game->exit_gap + self->tolerance)
        return true;
    if (self->rounds >= FIRST_FORECAST)
        advance_forecast(self, isfinite(gap));
    if (isinf(gap) && self->rounds >= FIRST_REVIEW && !self->guesses[UPPER].estimate.values)
        guess_generously(self);
    return false;
}

/* Returns whether the bounds are close enough. */
static bool solve_directly(struct component *self, struct valuation *report)
{
    if (!self->direct) {
        estimate_publish(&self->estimates[LOWER], self->game);
        estimate_publish(&self->estimates[UPPER], self->game);
        self->direct = direct_solver_new(self->game);
    }
    const enum direct_news news = direct_step(self->direct, self->estimates, &report->stage);
    self->is_direct_over = news == DIRECT_OVER;
    if (news != DIRECT_TIGHTENED)
        return false;

    /* A guess holds a copy of the bounds as they were. */
    drop_guess(&self->guesses[LOWER]);
    drop_guess(&self->guesses[UPPER]);
    return widest_gap(self) <= self->game->exit_gap + self->tolerance;
}

static bool is_directs_turn(const struct component *self)
{
    if (self->is_direct_over)
        return false;
    return is_stuck(self) || (self->rounds >= FIRST_DIRECT && self->credit > 0);
}

bool component_step(struct component *self, struct valuation *report)
{
    struct bounds *bounds = self->game->bounds;
    const long enough = bounds->work + WORK_PER_STEP + 8L * self->game->count;
    bool is_over = false;
    while (!is_over && bounds->work < enough) {
        const long before = bounds->work;
        if (is_directs_turn(self)) {
            is_over = solve_directly(self, report);
            self->credit -= WORK_PER_DIRECT_WORK * (bounds->work - before);
            continue;
        }
        is_over = iterate(self) || (is_stuck(self) && self->is_direct_over);
        self->credit += bounds->work - before;
        report->stage = is_checking_forecast(self) ? "checking a guess" : "iterating";
        report->sweeps++;
    }
    estimate_publish(&self->estimates[LOWER], self->game);
    estimate_publish(&self->estimates[UPPER], self->game);
    return is_over;
}

struct component *component_new(struct bounds *bounds, int number, double tolerance)
{
    struct subgame *game = subgame_new(bounds, number);
    const struct component self = {
        .game = game,
        .tolerance = tolerance,
        .estimates = {estimate_new(game, LOWER), estimate_new(game, UPPER)},
        .next_review = FIRST_REVIEW,
        .calm = fmax(tolerance / 256, NOISE),
        .generosity = FIRST_GENEROSITY};
    return memory_copy(&self, 1, sizeof(self));
}

void component_free(struct component *self)
{
    if (!self)
        return;
    direct_free(self->direct);
    subgame_free(self->game);
    estimate_free(&self->estimates[LOWER]);
    estimate_free(&self->estimates[UPPER]);
    drop_guess(&self->guesses[LOWER]);
    drop_guess(&self->guesses[UPPER]);
    forecast_free(self->forecast);
    end_components_free(&self->ends);
    free(self);
}
