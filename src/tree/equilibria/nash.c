/* Nash equilibria of two-player zero-sum trees, as a run: exactly, by the sequence-form linear
 * program; or within a gap, by CFR+, CFR-BR or regret matching over machines.
 *
 * The solvers work on the second player's payoffs, and the first gets the rest of the sum. */
#include <math.h>

#include "cfr_lp.h"
#include "entente/tree/equilibrium.h"
#include "entente/tree/profile.h"
#include "regret_matching.h"

static const double USUAL_GAP = 1e-3;

struct nash {
    struct run run;
    struct tree *tree;
    struct nash_options options;
    struct payoff_scale scales[2];
    struct regret_matching *matching; /* over machines; the other methods have the next two */
    struct sequence_form *form;
    struct cfr_lp *solver;
    double sum; /* of the two payoffs */

    long next_tick;
    bool has_solution;
    const char *failure;
};

struct tick {
    long iterations;
    double lower, upper;
};

static const char *const EVENT_KINDS[] = {"tick", NULL};

static const struct payoff_scale *scale_of(const struct nash *self)
{
    return &self->scales[1];
}

static long iterations_of(const struct nash *self)
{
    return self->matching ? regret_matching_iterations(self->matching)
                          : self->solver->cfr->iterations;
}

static double best_against_average(struct nash *self, int player)
{
    return self->matching ? regret_matching_best(self->matching, player)
                          : cfr_best(self->solver->cfr, player);
}

static void emit(struct nash *self, double lower, double upper)
{
    struct tick *tick = run_emit(&self->run, "tick", sizeof(*tick));
    if (tick)
        *tick = (struct tick){iterations_of(self), lower, upper};
}

/* The caller frees the profile. */
static double *current_profile(const struct nash *self)
{
    double *profile = profile_new(self->tree);
    if (self->matching)
        regret_matching_set_profile(self->matching, profile);
    for (int side = 0; self->solver && self->solver->cfr->iterations > 0 && side < 2; side++) {
        double *average = cfr_average(self->solver->cfr, side);
        sequence_form_set_profile(
            self->form, side,
            self->has_solution ? column_generation_plan(self->solver->generation, side) : average,
            profile);
        free(average);
    }
    return profile;
}

/* What best responses gain in all: within the classes, or anywhere. */
static double gap_of(const struct nash *self, const double *profile, bool within_classes)
{
    double gap = -self->sum;
    for (int player = 0; player < 2; player++)
        gap += within_classes && self->options.classes[player]
                   ? strategy_class_best_payoff(self->options.classes[player], profile)
                   : profile_best_payoff(self->tree, profile, player);
    const double noise = payoff_scale_noise(scale_of(self)) * scale_of(self)->unit / 100;
    return gap > noise ? gap : 0;
}

static bool step_lp(struct nash *self)
{
    const enum column_generation_outcome outcome = cfr_lp_step(self->solver);
    /* An interrupted step emits nothing, so that a resumed run has the events of an unbroken
     * one. */
    if (watchdog_poll() && outcome == COLUMN_GENERATION_BUSY)
        return false;
    emit(self, self->solver->lower, self->solver->upper);
    if (outcome == COLUMN_GENERATION_BUSY)
        return false;
    self->has_solution = outcome == COLUMN_GENERATION_SOLVED;
    double *profile = current_profile(self);
    double payoffs[2];
    profile_payoffs(self->tree, profile, payoffs);
    if (!self->has_solution ||
        !payoff_scale_accepts(scale_of(self), payoffs[1] + gap_of(self, profile, true), payoffs[1]))
        self->failure = NUMERICAL_FAILURE;
    free(profile);
    return true;
}

/* Ticks grow rarer, so that a long run has a short trace. */
static bool step_cfr(struct nash *self)
{
    if (self->matching)
        regret_matching_iterate(self->matching);
    else
        cfr_iterate(self->solver->cfr);
    const long iterations = iterations_of(self);
    const bool is_last = iterations == self->options.most_iterations;
    if (iterations < self->next_tick && !is_last)
        return false;
    self->next_tick = iterations + 1 + iterations / 32;
    const double lower = -best_against_average(self, 1);
    const double upper = best_against_average(self, 0);
    emit(self, lower, upper);
    return is_last || upper - lower <= fmax(self->options.gap / scale_of(self)->unit,
                                            payoff_scale_noise(scale_of(self)));
}

/* A random class has no machines that could be played afresh, so it needs its payoffs kept. */
static bool plays_machines(const struct nash_options *options)
{
    for (int player = 0; player < 2; player++)
        if (options->classes[player] && options->classes[player]->kind != STRATEGY_CLASS_MACHINES)
            return false;
    return options->method == NASH_MACHINES && (options->classes[0] || options->classes[1]);
}

/* If the watchdog stops this, there is no solver yet. */
static void prepare(struct nash *self)
{
    struct nash_options *options = &self->options;
    /* Any profile gives the constant sum. */
    double *uniform = profile_new(self->tree);
    double payoffs[2];
    profile_payoffs(self->tree, uniform, payoffs);
    free(uniform);
    self->sum = payoffs[0] + payoffs[1];

    /* The second player best-responds, unless it alone has a class to learn over. */
    const int learner = options->classes[1] && !options->classes[0];
    if (plays_machines(options)) {
        for (int player = 0; player < 2; player++)
            self->scales[player] = payoff_scale_of(self->tree, player);
        self->matching = regret_matching_new(self->tree, scale_of(self), options->classes, learner);
    } else {
        self->form = sequence_form_new(self->tree, 0, options->classes[0], options->classes[1]);
        if (!self->form)
            return;
        for (int player = 0; player < 2; player++)
            self->scales[player] = self->form->sides[player].scale;
        self->solver = cfr_lp_new(self->form, NULL, 1);
        self->solver->cfr->predictive = options->method == NASH_LP;
        self->solver->cfr->sides[1 - learner].responds =
            options->method == NASH_CFR_BR || options->method == NASH_MACHINES;
    }
    if (options->gap < 0)
        options->gap = USUAL_GAP * scale_of(self)->unit;
}

static bool step(struct run *run)
{
    struct nash *self = (struct nash *)run;
    if (self->matching)
        return step_cfr(self);
    if (self->solver)
        return self->options.method == NASH_LP ? step_lp(self) : step_cfr(self);
    prepare(self);
    return false;
}

static void report(const struct run *run, json_t *result)
{
    static const char *const methods[] = {[NASH_LP] = "lp",
                                          [NASH_CFR] = "cfr",
                                          [NASH_CFR_BR] = "cfr-br",
                                          [NASH_MACHINES] = "machines"};
    const struct nash *self = (const struct nash *)run;
    result_put_text(result, "method", methods[self->options.method]);
    result_put_text(result, "player", names_at(&self->tree->agents, 0));
    if (self->failure)
        result_put_text(result, "failure", self->failure);
    if (!self->solver && !self->matching)
        return;
    double *profile = current_profile(self);
    double payoffs[2];
    profile_payoffs(self->tree, profile, payoffs);
    result_put_number(result, "value", payoff_scale_tidy(&self->scales[0], payoffs[0]));
    result_put_number(result, "gap", gap_of(self, profile, true));
    if (self->options.classes[0] || self->options.classes[1])
        result_put_number(result, "exploitability", gap_of(self, profile, false));
    result_put_number(result, "iterations", (double)iterations_of(self));
    result_put(result, "strategy", profile_describe_all(self->tree, profile));
    free(profile);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct nash *self = (const struct nash *)run;
    const struct tick *tick = (const struct tick *)event->payload;
    const struct payoff_scale *scale = scale_of(self);
    const double gap = tick->upper - tick->lower > payoff_scale_noise(scale)
                           ? (tick->upper - tick->lower) * scale->unit
                           : 0;
    result_put_number(fields, "iterations", (double)tick->iterations);
    result_put_number(fields, "gap", gap);
    result_put_number(fields, "lower_bound",
                      payoff_scale_tidy(scale, self->sum - payoff_scale_out(scale, -tick->lower)));
    result_put_number(fields, "upper_bound",
                      payoff_scale_tidy(scale, self->sum - payoff_scale_out(scale, -tick->upper)));
    result_put(fields, "text",
               json_sprintf("the gap is %.3g after %ld iteration%s", gap, tick->iterations,
                            text_plural(tick->iterations)));
}

static void free_run(struct run *run)
{
    struct nash *self = (struct nash *)run;
    regret_matching_free(self->matching);
    cfr_lp_free(self->solver);
    sequence_form_free(self->form);
    strategy_class_free(self->options.classes[0]);
    strategy_class_free(self->options.classes[1]);
    tree_release(self->tree);
    free(self);
}

static void set_scene(const struct run *run, json_t *scene)
{
    (void)run;
    result_put_text(scene, "shows", "gap");
    result_put_text(scene, "measure", "value");
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run,
                                     .set_scene = set_scene};

struct run *nash_begin(struct tree *tree, const struct nash_options *options)
{
    struct nash *self = memory_new(1, sizeof(*self));
    *self = (struct nash){.run = {.type = &type}, .tree = tree_keep(tree), .options = *options};
    return &self->run;
}
