/* The best extensive-form correlated equilibrium (von Stengel and Forges 2008; Appendix C of the
 * machines paper), by row and column generation.
 *
 * The master program starts empty. Separation adds a row for each deviation that gains against its
 * device, and pricing adds a column for each pure profile that would improve it. While the rows
 * allow no device, the run is in phase one: the cost is the largest gain, and not the objective. */
#include <math.h>

#include "entente/base/interner.h"
#include "entente/lp.h"
#include "entente/tree/profile.h"
#include "pricing.h"

enum { WORK_PER_STEP = 2000000, PROFILES_PER_ROUND = 30 };

/* The first row makes the probabilities add up to one, and the first column is the largest gain. */
struct efce {
    struct run run;
    struct tree *tree;
    struct efce_options options;
    struct payoff_scale scales[TREE_MAX_PLAYERS];
    struct device device;
    struct pricing *pricing;
    struct lp *lp;
    struct interner profiles, deviations; /* that have a column, or a row */
    LIST(double) objective;               /* of the device's profiles */
    int row_count;
    bool phase_one, is_pricing;
    int added;        /* rows or columns, in this round */
    double threshold; /* a profile that prices above it has a negative reduced cost */
    double gap;       /* the largest gain of a deviation */

    /* Of the last device that was an equilibrium. */
    LIST(double) best;
    double best_gap, payoffs[TREE_MAX_PLAYERS];
    const char *failure;
};

struct progress {
    int count;
    double value;
};

/* To users, a deviation that gains is a temptation. */
static const char *const EVENT_KINDS[] = {"profile", "temptation", "improvement", NULL};

static void emit(struct efce *self, const char *kind, double value)
{
    struct progress *payload = run_emit(&self->run, kind, sizeof(*payload));
    if (payload)
        *payload = (struct progress){self->added, value};
}

/* Closes the draft. */
static bool is_new(struct interner *known)
{
    const int count = known->count;
    return interner_close(known) == count;
}

static void add_profile(struct efce *self, const int_list *pures)
{
    for (int player = 0; player < self->tree->players.count; player++) {
        interner_draft_int(&self->profiles, pures[player].count);
        interner_draft(&self->profiles, pures[player].items, pures[player].count * sizeof(int));
    }
    if (!is_new(&self->profiles))
        return;
    device_add(&self->device, pures);
    pricing_select(self->pricing, pures);
    const double coefficient = pricing_entry(self->pricing, 0);
    LIST_PUSH(self->objective, coefficient);
    const int column = lp_add_column(self->lp, self->phase_one ? 0 : -coefficient, 0, INFINITY);
    for (int row = 0; row < self->row_count; row++)
        lp_put(self->lp, row, column, row ? pricing_entry(self->pricing, row) : 1);
    self->added++;
}

static void note_deviation(void *context, const struct deviation *deviation)
{
    struct efce *self = context;
    const struct payoff_scale *scale = &self->scales[deviation->player];
    const double excess = deviation->gain / scale->unit - lp_value(self->lp, 0);
    self->gap = fmax(self->gap, excess > payoff_scale_noise(scale) / 100 ? deviation->gain : 0);
    if (excess <= payoff_scale_noise(scale))
        return;
    interner_draft_int(&self->deviations, deviation->player);
    interner_draft_int(&self->deviations, deviation->trigger);
    interner_draft(&self->deviations, deviation->sequences.items,
                   deviation->sequences.count * sizeof(int));
    if (is_new(&self->deviations)) {
        pricing_add_row(self->pricing, deviation);
        lp_put(self->lp, lp_add_row(self->lp, 0, INFINITY), 0, 1);
        self->added++;
    } else if (excess > payoff_scale_tolerance(scale)) {
        /* The program has this row, and its solution breaks it. */
        self->failure = NUMERICAL_FAILURE;
    }
}

/* Separation. Says whether there were any new rows. */
static bool add_deviations(struct efce *self)
{
    self->added = 0;
    self->gap = 0;
    for (int player = 0; player < self->tree->players.count; player++)
        if (player != self->options.leader)
            device_best_deviations(&self->device, player, note_deviation, self);
    for (int i = 0; self->added > 0 && i < self->device.profiles.count; i++) {
        pricing_select(self->pricing, self->device.profiles.items[i].pures);
        for (int row = self->row_count; row < self->row_count + self->added; row++)
            lp_put(self->lp, row, i + 1, pricing_entry(self->pricing, row));
    }
    self->row_count += self->added;
    if (self->added > 0)
        emit(self, "temptation", self->gap);
    return self->added > 0;
}

static double weighted_sum(const struct efce *self, const double *payoffs)
{
    double sum = 0;
    for (int player = 0; player < self->tree->players.count; player++)
        sum += self->options.weights[player] * payoffs[player];
    return sum;
}

/* Makes the device the incumbent, with payoffs from the tree and not from the program. */
static void keep_device(struct efce *self)
{
    double sums[TREE_MAX_PLAYERS] = {0};
    const bool is_first = self->best.count == 0;
    const double before = weighted_sum(self, self->payoffs);
    self->best.count = 0;
    self->best_gap = self->gap;
    for (int i = 0; i < self->device.profiles.count; i++) {
        const struct pure_profile *drawn = &self->device.profiles.items[i];
        LIST_PUSH(self->best, drawn->probability);
        if (drawn->probability == 0)
            continue;
        double *profile = device_profile(&self->device, drawn);
        profile_payoffs(self->tree, profile, self->payoffs);
        for (int player = 0; player < self->tree->players.count; player++)
            sums[player] += drawn->probability * self->payoffs[player];
        free(profile);
    }
    for (int player = 0; player < self->tree->players.count; player++)
        self->payoffs[player] = payoff_scale_tidy(&self->scales[player], sums[player]);
    if (is_first || weighted_sum(self, self->payoffs) > before)
        emit(self, "improvement", weighted_sum(self, self->payoffs));
}

/* On leaving phase one, the largest gain is fixed at what is left of it, which is rounding
 * error. */
static void set_phase_one(struct efce *self, bool phase_one)
{
    const double allowed = phase_one ? INFINITY : fmax(lp_value(self->lp, 0), 0);
    self->phase_one = phase_one;
    lp_set_cost(self->lp, 0, phase_one);
    lp_bound_column(self->lp, 0, phase_one ? 0 : allowed, allowed);
    for (int i = 0; i < self->objective.count; i++)
        lp_set_cost(self->lp, i + 1, phase_one ? 0 : -self->objective.items[i]);
}

static void begin_pricing(struct efce *self)
{
    double *weights = memory_new(self->row_count, sizeof(double));
    for (int row = 0; row < self->row_count; row++)
        weights[row] = row ? lp_dual(self->lp, row) : !self->phase_one;
    pricing_begin_round(self->pricing, weights);
    free(weights);
    self->threshold = self->objective.count ? 1e-10 - lp_dual(self->lp, 0) : -INFINITY;
    self->is_pricing = true;
    self->added = 0;
}

/* Goes on with a round of pricing, and says whether the run is over. */
static bool price(struct efce *self)
{
    long work = WORK_PER_STEP;
    while (self->added < PROFILES_PER_ROUND && work >= 0) {
        double sum = 0;
        const int_list *pures = pricing_next(self->pricing, &sum, &work);
        if (!pures)
            break;
        if (sum > self->threshold)
            add_profile(self, pures);
    }
    if (work < 0 && self->added == 0)
        return false;
    self->is_pricing = false;
    if (self->added > 0) {
        emit(self, "profile", 0);
        return false;
    }

    /* No column helps, so the master is optimal. Only a class can lack an equilibrium, and one that
     * was found cannot be lost. */
    bool has_class = false;
    for (int player = 0; player < self->tree->players.count; player++)
        has_class |= self->options.classes[player] != NULL;
    if (self->best.count > 0 ? self->phase_one : !has_class)
        self->failure = NUMERICAL_FAILURE;
    return true;
}

static void solve_master(struct efce *self)
{
    const enum lp_outcome outcome = lp_solve(self->lp, LP_PRIMAL);
    if (outcome == LP_INFEASIBLE && !self->phase_one)
        set_phase_one(self, true);
    else if (outcome == LP_INFEASIBLE || outcome == LP_FAILED)
        self->failure = NUMERICAL_FAILURE;
    if (outcome != LP_OPTIMAL)
        return;
    if (self->phase_one && lp_value(self->lp, 0) <= 1e-10) {
        set_phase_one(self, false);
        return;
    }
    for (int i = 0; i < self->device.profiles.count; i++)
        self->device.profiles.items[i].probability =
            lp_value(self->lp, i + 1) > 1e-14 ? lp_value(self->lp, i + 1) : 0;
    /* Rows come before columns, so that each round of pricing starts from an equilibrium. */
    if (!self->phase_one) {
        if (add_deviations(self))
            return;
        if (!self->failure)
            keep_device(self);
    }
    begin_pricing(self);
}

static bool step(struct run *run)
{
    struct efce *self = (struct efce *)run;
    if (!self->pricing) {
        bool wide = false;
        for (int player = 0; player < self->tree->players.count; player++) {
            self->scales[player] = payoff_scale_of(self->tree, player);
            wide |= payoff_scale_is_wide(&self->scales[player]);
        }
        self->pricing = pricing_new(self->tree, &self->options, self->scales);
        self->lp = lp_new(wide);
        lp_add_column(self->lp, 0, 0, 0);
        self->row_count = lp_add_row(self->lp, 1, 1) + 1;
        begin_pricing(self);
    }
    if (self->is_pricing)
        return price(self);
    solve_master(self);
    return self->failure != NULL;
}

static json_t *describe_device(const struct efce *self)
{
    json_t *device = json_array();
    for (int i = 0; i < self->best.count; i++) {
        if (self->best.items[i] == 0)
            continue;
        double *profile = device_profile(&self->device, &self->device.profiles.items[i]);
        json_array_append_new(device,
                              json_pack("{soso}", "probability",
                                        result_number(profile_tidy(self->best.items[i])),
                                        "strategy", profile_describe_all(self->tree, profile)));
        free(profile);
    }
    return device;
}

/* Digits are judged by the first player's payoff scale, unless all that the sum is made of is
 * finer. */
static double tidy_total(const struct efce *self, bool is_weighted)
{
    double sum = 0;
    double unit = 0;
    for (int player = 0; player < self->tree->players.count; player++) {
        const double weight = is_weighted ? self->options.weights[player] : 1;
        sum += weight * self->payoffs[player];
        if (self->payoffs[player] != 0)
            unit = fmax(unit, fabs(weight) * self->scales[player].unit);
    }
    const struct payoff_scale scale = {.unit = fmin(unit, self->scales[0].unit)};
    return sum == 0 ? 0 : payoff_scale_tidy(&scale, sum);
}

static void report(const struct run *run, json_t *result)
{
    const struct efce *self = (const struct efce *)run;
    const bool found = self->best.count > 0;
    json_t *payoffs = found ? json_object() : json_null();
    for (int player = 0; found && player < self->tree->players.count; player++)
        result_put_number(payoffs, names_at(&self->tree->agents, player), self->payoffs[player]);
    result_put_number(result, "welfare", found ? tidy_total(self, false) : NAN);
    result_put_number(result, "value", found ? tidy_total(self, true) : NAN);
    result_put(result, "payoffs", payoffs);
    result_put_number(result, "gap", found ? self->best_gap : NAN);
    result_put_text(result, "deviations", self->options.within_class ? "class" : "game");
    result_put(result, "device", describe_device(self));
    if (self->failure)
        result_put_text(result, "failure", self->failure);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    (void)run;
    const struct progress *payload = (const struct progress *)event->payload;
    const char *plural = text_plural(payload->count);
    if (text_equal(event->kind, "improvement")) {
        result_put_number(fields, "value", payload->value);
        result_put(fields, "text", json_sprintf("an equilibrium is worth %.6g", payload->value));
        return;
    }
    result_put_number(fields, "count", payload->count);
    result_put(fields, "text",
               text_equal(event->kind, "profile")
                   ? json_sprintf("%d more profile%s may help", payload->count, plural)
                   : json_sprintf("%d signal%s would be disobeyed, for up to %.6g", payload->count,
                                  plural, payload->value));
}

static void free_run(struct run *run)
{
    struct efce *self = (struct efce *)run;
    pricing_free(self->pricing);
    device_free(&self->device);
    lp_free(self->lp);
    interner_free(&self->profiles);
    interner_free(&self->deviations);
    free(self->objective.items);
    free(self->best.items);
    for (int player = 0; player < self->tree->players.count; player++)
        strategy_class_free(self->options.classes[player]);
    tree_release(self->tree);
    free(self);
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run};

struct run *efce_begin(struct tree *tree, const struct efce_options *options, struct error *error)
{
    struct efce *self = memory_new(1, sizeof(*self));
    *self = (struct efce){.run = {.type = &type},
                          .tree = tree_keep(tree),
                          .options = *options,
                          .device = {.tree = tree, .options = &self->options}};
    if (pricing_is_tractable(tree, options, error))
        return &self->run;
    free_run(&self->run);
    return NULL;
}
