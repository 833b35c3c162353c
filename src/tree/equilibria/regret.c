/* Predictive CFR+ for any number of players and any payoffs. The players take turns to update, each
 * set plays in proportion to its positive regrets as if the last ones were to come again, and round
 * t has the weight t * t in the average.
 *
 * Only with two players and a constant sum must the average approach an equilibrium. Elsewhere it
 * or the last iterate often does, so the gaps of both are measured, and a stalled search restarts.
 */
#include <math.h>
#include <string.h>

#include "newton.h"

enum { FIRST_REVIEW = 32 };

/* What remains of the gap, after the rounds have doubled, in a search that has stalled. */
static const double STALLED = 0.9;
/* In units of typical payoffs: a gap that is left to the rounds alone. */
static const double LOOSE_GAP = 1e-4;
/* The work that polishing may do before it has to keep behind that of the rounds. */
static const double POLISH_ADVANCE = 1e5;

struct regret {
    struct newton newton;
    struct behaviour last, average;
    double *regrets;
    double *plan_sum; /* of the weighted plans */
    long next_tick, next_polish, next_review;
    double reviewed_gap; /* the best at the last review */
    bool polishes;
    bool polished_last; /* and not the average, the last time */
    long polish_work;
};

static struct finder *new_regret(const struct tree *tree, double gap, uint64_t seed)
{
    (void)seed;
    struct regret *self = memory_new(1, sizeof(*self));
    newton_init(&self->newton, &finder_cfr, tree, gap);
    struct multilinear *form = self->newton.form;
    self->last = behaviour_new(form);
    self->average = behaviour_new(form);
    self->regrets = multilinear_vector(form);
    self->plan_sum = multilinear_vector(form);
    self->next_polish = 8;
    self->next_review = FIRST_REVIEW;
    self->reviewed_gap = INFINITY;
    for (int player = 0; player < form->player_count; player++) {
        multilinear_plan(form, player, &self->last);
        self->polishes |= gap < LOOSE_GAP * form->units[player];
    }
    return &self->newton.finder;
}

static void update_player(struct regret *self, int player, double weight)
{
    struct multilinear *form = self->newton.form;
    double *values = self->last.values;
    double *shares = self->last.shares;
    multilinear_values(form, player, &self->last);
    for (int set = form->first_set[player + 1] - 1; set >= form->first_set[player]; set--) {
        double mean = 0;
        TREEPLEX_SEQUENCES(sequence, form, set)
            mean += shares[sequence] * values[sequence];
        values[form->parent[set]] += mean;
        TREEPLEX_SEQUENCES(sequence, form, set) {
            const double regret = values[sequence] - mean;
            const double sum = self->regrets[sequence] + regret;
            self->regrets[sequence] = sum > 0 ? sum : 0;
            const double predicted = self->regrets[sequence] + regret;
            shares[sequence] = predicted > 0 ? predicted : 0;
        }
        multilinear_normalise(form, set, shares);
    }
    multilinear_plan(form, player, &self->last);
    const int end = form->first[form->first_set[player + 1]];
    for (int sequence = form->first[form->first_set[player]]; sequence < end; sequence++)
        self->plan_sum[sequence] += weight * self->last.plan[sequence];
}

static void measure(struct regret *self)
{
    struct multilinear *form = self->newton.form;
    memcpy(self->average.shares, self->plan_sum, form->sequence_count * sizeof(double));
    for (int set = 0; set < form->set_count; set++)
        multilinear_normalise(form, set, self->average.shares);
    multilinear_evaluate(form, &self->last);
    multilinear_evaluate(form, &self->average);
    newton_offer(&self->newton, &self->last);
    newton_offer(&self->newton, &self->average);
}

/* What is left to polishing, which may take a third of all the work. */
static double polish_allowance(const struct regret *self)
{
    return POLISH_ADVANCE + (double)(self->newton.form->work - 3 * self->polish_work) / 2;
}

static void polish(struct regret *self, struct run *run)
{
    struct newton *newton = &self->newton;
    const long before = newton->form->work;
    /* Only the first step has to be afforded, so that an attempt is not dropped half way. */
    newton_step(newton, run, "tick", isinf(newton->last_gap) ? polish_allowance(self) : INFINITY);
    self->polish_work += newton->form->work - before;
}

/* Old regrets can hold the play in a cycle, or at a huge payoff that no longer occurs. Restarts are
 * ever further apart, so they cost a zero-sum game's guarantee only a constant factor. */
static void review(struct regret *self, struct run *run)
{
    struct newton *newton = &self->newton;
    const bool has_stalled = newton->best_gap > STALLED * self->reviewed_gap;
    self->reviewed_gap = newton->best_gap;
    self->next_review *= 2;
    if (!has_stalled)
        return;
    memset(self->regrets, 0, newton->form->sequence_count * sizeof(double));
    memset(self->plan_sum, 0, newton->form->sequence_count * sizeof(double));
    newton_tell(newton, run, "restart", newton->best_gap,
                json_sprintf("the gap has stalled at %.3g, so the regrets are forgotten",
                             newton->best_gap));
}

static void play_round(struct regret *self, struct run *run)
{
    struct newton *newton = &self->newton;
    const long round = ++newton->finder.iterations;
    for (int player = 0; player < newton->form->player_count; player++)
        update_player(self, player, (double)round * (double)round);
    newton->form->work += 8L * newton->form->sequence_count;
    if (round < self->next_tick)
        return;
    self->next_tick = round + 1 + round / 16;
    measure(self);
    newton_tell(newton, run, "tick", newton->best_gap,
                json_sprintf("the gap is %.3g after %ld iteration%s", newton->best_gap, round,
                             text_plural(round)));
    if (!self->polishes || newton->best_gap == 0)
        return;

    /* An answer is polished too, to rid it of the traces of early rounds. */
    const bool has_answer = newton->best_gap <= newton->wanted_gap;
    if (!has_answer && (round < self->next_polish || polish_allowance(self) < 0))
        return;
    self->next_polish = round + round / 8;
    self->polished_last = has_answer ? self->last.gap < self->average.gap : !self->polished_last;
    newton_begin(newton, self->polished_last ? self->last.shares : self->average.shares);
}

static enum finder_news step_regret(struct finder *finder, struct run *run)
{
    struct regret *self = (struct regret *)finder;
    if (self->newton.steps_left > 0)
        polish(self, run);
    else if (finder->iterations == self->next_review)
        review(self, run);
    else
        play_round(self, run);
    return newton_news(&self->newton);
}

static void free_regret(struct finder *finder)
{
    struct regret *self = (struct regret *)finder;
    newton_clear(&self->newton);
    behaviour_free(&self->last);
    behaviour_free(&self->average);
    free(self->regrets);
    free(self->plan_sum);
    free(self);
}

const struct finder_type finder_cfr = {
    .name = "cfr", .new = new_regret, .step = step_regret, .free = free_regret};
