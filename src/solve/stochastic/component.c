/* Optimistic interval iteration on a component.
 *
 * Both bounds are swept. When the inner one has all but stopped, the outer one is guessed to lie
 * just beyond it, and the guess is swept instead until it is proved or given up. A reward has no
 * upper bound to start from, so that begins as a generous guess.
 *
 * If that takes many sweeps, a direct solver gets a share of the work. Nothing tells beforehand
 * which of the two will be the faster. */
#include "component.h"

#include "direct.h"
#include "entente/base/guard.h"

enum { FIRST_REVIEW = 4, LEAST_PATIENCE = 16, FIRST_GENEROSITY = 4 };

enum { SWEEPS_BEFORE_DIRECT = 100, WORK_PER_DIRECT_WORK = 2 };

struct component {
    struct subgame *game;
    double tolerance;
    struct estimate estimates[2]; /* by `enum bound` */
    long sweeps;

    struct end_components ends; /* under the avoider's best strategy at the last review */
    long next_review;           /* or -1, if no strategy has any */

    struct estimate guess; /* zeroed if there is none */
    long deadline;         /* the sweep at which it is given up */
    double calm;           /* the change of the inner bound below which a guess is made */
    double generosity;     /* how many times the lower bound a first upper bound is guessed to be */

    long last_change; /* the sweep */
    bool is_stuck;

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

/* An avoider's choice that is best by a close inner bound is optimal, so in the end these are the
 * end components that matter. Any others are harmless. */
static void review_end_components(struct component *self)
{
    const struct subgame *game = self->game;
    if (self->next_review == FIRST_REVIEW) {
        self->ends = end_components_find(game, NULL);
        if (self->ends.count == 0) {
            self->next_review = -1;
            return;
        }
    }
    end_components_free(&self->ends);
    int *strategy = estimate_strategy(&self->estimates[game->bounds->inner], game);
    self->ends = end_components_find(game, strategy);
    free(strategy);
    self->next_review *= 2;
}

static void begin_guess(struct component *self, enum bound bound)
{
    self->guess = estimate_copy(self->game, &self->estimates[bound]);
    self->deadline = 2 * self->sweeps + LEAST_PATIENCE;
}

static void guess_outer_bound(struct component *self)
{
    const struct subgame *game = self->game;
    const enum bound inner = game->bounds->inner;
    const double gap = game->exit_gap + self->tolerance * 0.75;
    begin_guess(self, bound_opposite(inner));
    for (int state = 0; state < game->count; state++) {
        const double value = self->estimates[inner].values[state];
        const double margin = gap * (value + game->bounds->floor);
        estimate_guess(&self->guess, state,
                       inner == LOWER ? value + margin : value - margin / (1 + gap));
    }
    self->calm /= 8;
}

static void guess_first_upper_bound(struct component *self)
{
    const double *lower = self->estimates[LOWER].values;
    double most = 1;
    for (int state = 0; state < self->game->count; state++)
        most = fmax(most, lower[state]);
    begin_guess(self, UPPER);
    for (int state = 0; state < self->game->count; state++)
        estimate_guess(&self->guess, state, self->generosity * (lower[state] + most));
    self->generosity *= self->generosity < 1e16 ? self->generosity : 1e16;
}

static bool is_guess_refuted(const struct component *self)
{
    const enum bound bound = self->guess.bound;
    const double *opposite = self->estimates[bound_opposite(bound)].values;
    for (int state = 0; state < self->game->count; state++)
        if (bound_is_tighter(bound, self->guess.values[state], opposite[state]))
            return true;
    return false;
}

static void judge_guess(struct component *self)
{
    if (self->guess.guessed_count == 0) {
        struct estimate *proved = &self->estimates[self->guess.bound];
        estimate_free(proved);
        *proved = self->guess;
        self->guess = (struct estimate){0};
    } else if (self->sweeps >= self->deadline || is_guess_refuted(self)) {
        estimate_free(&self->guess);
    }
}

/* Returns whether the bounds are close enough. */
static bool iterate(struct component *self)
{
    const struct subgame *game = self->game;
    if (++self->sweeps == self->next_review)
        review_end_components(self);
    const bool is_guessing = self->guess.values;
    double changes[2] = {0};
    for (enum bound bound = LOWER; bound <= UPPER; bound++)
        if (is_guessing && self->guess.bound == bound)
            estimate_sweep(&self->guess, game, &self->ends);
        else
            changes[bound] = estimate_sweep(&self->estimates[bound], game, &self->ends);
    if (changes[LOWER] > 0 || changes[UPPER] > 0)
        self->last_change = self->sweeps;

    /* By then there have been reviews and whole guesses since anything moved. */
    self->is_stuck = self->sweeps > 4 * (self->last_change + LEAST_PATIENCE);
    if (is_guessing) {
        judge_guess(self);
        if (self->guess.values)
            return false;
    }
    const double gap = widest_gap(self);
    if (gap <= game->exit_gap + self->tolerance)
        return true;
    if (is_guessing)
        return false;
    if (isinf(gap) && self->sweeps >= FIRST_REVIEW)
        guess_first_upper_bound(self);
    else if (!isinf(gap) && changes[game->bounds->inner] <= self->calm)
        guess_outer_bound(self);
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
    estimate_free(&self->guess);
    return widest_gap(self) <= self->game->exit_gap + self->tolerance;
}

static bool is_directs_turn(const struct component *self)
{
    if (self->is_direct_over)
        return false;
    return self->is_stuck || (self->sweeps >= SWEEPS_BEFORE_DIRECT && self->credit > 0);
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
        is_over = iterate(self) || (self->is_stuck && self->is_direct_over);
        self->credit += bounds->work - before;
        report->stage = self->guess.values ? "checking a guess" : "iterating";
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
        .calm = tolerance / 16,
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
    estimate_free(&self->guess);
    end_components_free(&self->ends);
    free(self);
}
