/* The strong Stackelberg equilibrium (Definition 4.3 of the machines paper) as a run: it chooses a
 * method, steps it, and reports the incumbent. */
#include <math.h>

#include "cfr_lp.h"
#include "entente/tree/machine_player.h"
#include "entente/tree/profile.h"
#include "stackelberg.h"

enum { FEW_STRATEGIES = 2000 };

static const char *const EVENT_KINDS[] = {"bound", "machine", "improvement", NULL};

static void *begin_minimax(struct stackelberg *solver)
{
    return cfr_lp_new(solver->form, NULL, 1);
}

static bool step_minimax(struct stackelberg *solver, void *state)
{
    struct cfr_lp *subproblem = state;
    const enum column_generation_outcome outcome = cfr_lp_step(subproblem);
    if (outcome == COLUMN_GENERATION_BUSY)
        return false;
    if (outcome == COLUMN_GENERATION_SOLVED)
        stackelberg_offer_plan(solver, column_generation_plan(subproblem->generation, LEADER));
    const struct payoff_scale *scale = &solver->form->sides[FOLLOWER].scale;
    /* A best response on the tree must get no more than the program held it to. */
    if (outcome != COLUMN_GENERATION_SOLVED ||
        !payoff_scale_accepts(scale, solver->payoffs[1 - solver->options.leader],
                              payoff_scale_out(scale, -subproblem->upper)))
        solver->failure = NUMERICAL_FAILURE;
    return true;
}

static void free_minimax(void *state)
{
    cfr_lp_free(state);
}

/* With a constant sum, the best commitment is the minimax strategy. */
static const struct stackelberg_ops by_minimax = {
    .name = "minimax", .begin = begin_minimax, .step = step_minimax, .free = free_minimax};

static bool is_exact(const struct stackelberg *self)
{
    return !self->options.followers || self->options.followers->kind == STRATEGY_CLASS_ALL;
}

static bool step(struct run *run)
{
    struct stackelberg *self = (struct stackelberg *)run;
    const struct strategy_class *followers = self->options.followers;
    if (followers && followers->count == 0)
        return true;
    if (!self->form) {
        self->form = sequence_form_new(self->tree, self->options.leader, NULL,
                                       self->options.within_class ? followers : NULL);
        if (!self->form)
            return false;
        self->upper = self->form->sides[LEADER].scale.most;
        self->state = self->method->begin(self);
        return false;
    }
    const bool is_proven = self->method->step(self, self->state);
    if (self->failure)
        return true;
    if (!is_proven)
        return false;
    self->upper = self->best;
    stackelberg_emit(self, "bound", -1, NAN);
    /* Only a class can lack a best response. */
    if (is_exact(self) && self->profile)
        self->cache->exact[self->options.leader] = self->payoffs[self->options.leader];
    else if (is_exact(self))
        self->failure = NUMERICAL_FAILURE;
    return true;
}

static double payoff_of(const struct stackelberg *self, double value)
{
    const struct payoff_scale *scale = &self->form->sides[LEADER].scale;
    return payoff_scale_tidy(scale, payoff_scale_out(scale, value));
}

static void report_best(const struct stackelberg *self, json_t *result)
{
    const struct payoff_scale *scale = &self->form->sides[LEADER].scale;
    const double value = self->payoffs[self->options.leader];
    const double exact = self->cache->exact[self->options.leader];
    json_t *payoffs = json_object();
    for (int player = 0; player < 2; player++)
        result_put_number(payoffs, names_at(&self->tree->agents, player),
                          payoff_scale_tidy(&self->form->sides[player ^ self->options.leader].scale,
                                            self->payoffs[player]));
    result_put(result, "payoffs", payoffs);
    result_put_number(result, "exploitability", payoff_scale_tidy(scale, self->exploitability));
    /* The deviation error of Definition 4.5, if some run has found the exact value. */
    if (!isnan(exact)) {
        const double distance = fabs(exact - value);
        const double deviation =
            distance > payoff_scale_tolerance(scale) * scale->unit ? distance : 0;
        result_put_number(result, "deviation", payoff_scale_tidy(scale, deviation));
        result_put_number(result, "relative_deviation",
                          deviation == 0 ? 0 : deviation / fabs(exact));
    }
    result_put(result, "strategy", profile_describe_all(self->tree, self->profile));
    const int follower = 1 - self->options.leader;
    int_list pure = {0};
    profile_get_pure(self->tree, self->profile, follower, &pure);
    char *machine = self->member >= 0
                        ? strategy_class_machine(self->options.followers, self->member)
                        : strategy_machine(self->tree, follower, &pure, true);
    result_put_text(result, "machine", machine);
    if (self->member >= 0 && !is_exact(self))
        result_put_number(result, "member", self->member + 1);
    free(machine);
    free(pure.items);
}

static void report(const struct run *run, json_t *result)
{
    const struct stackelberg *self = (const struct stackelberg *)run;
    result_put_text(result, "leader", names_at(&self->tree->agents, self->options.leader));
    result_put_text(result, "follower", names_at(&self->tree->agents, 1 - self->options.leader));
    result_put_text(result, "method", self->method->name);
    result_put_number(result, "value", self->form ? payoff_of(self, self->best) : NAN);
    result_put_number(result, "upper_bound",
                      self->form ? payoff_of(self, fmax(self->upper, self->best)) : NAN);
    result_put_number(result, "exploitability", NAN);
    result_put_number(result, "deviation", NAN);
    result_put(result, "strategy", json_null());
    if (!is_exact(self))
        result_put_number(result, "count", self->options.followers->count);
    result_put_number(result, "solved", self->solved);
    result_put_number(result, "reused", self->reused);
    if (self->failure)
        result_put_text(result, "failure", self->failure);
    if (self->form && self->profile)
        report_best(self, result);
}

static json_t *sentence(const char *kind, int member, double value)
{
    if (text_equal(kind, "improvement"))
        return json_sprintf("the best commitment so far gets %.6g", value);
    if (member < 0 && isnan(value))
        return json_string("nothing better is left");
    if (member < 0)
        return isinf(value) ? json_string("a branch has nothing better")
                            : json_sprintf("the relaxation gets %.6g", value);
    if (isinf(value))
        return json_sprintf("machine %d is never a best response", member + 1);
    return json_sprintf("machine %d gives the leader %s%.6g", member + 1,
                        text_equal(kind, "bound") ? "at most " : "", value);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct stackelberg *self = (const struct stackelberg *)run;
    const struct stackelberg_event *payload = (const struct stackelberg_event *)event->payload;
    if (payload->member >= 0)
        result_put_number(fields, "member", payload->member + 1);
    result_put_number(fields, "value", payoff_of(self, payload->value));
    result_put_number(fields, "lower_bound", payoff_of(self, payload->best));
    result_put_number(fields, "upper_bound", payoff_of(self, payload->upper));
    result_put(fields, "text",
               sentence(event->kind, payload->member, payoff_of(self, payload->value)));
}

static void free_run(struct run *run)
{
    struct stackelberg *self = (struct stackelberg *)run;
    if (self->state)
        self->method->free(self->state);
    sequence_form_free(self->form);
    strategy_class_free(self->options.followers);
    bound_cache_release(self->cache);
    tree_release(self->tree);
    free(self->profile);
    free(self);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct stackelberg *self = (const struct stackelberg *)run;
    result_put_text(scene, "shows", "commitment");
    result_put_text(scene, "measure", "value");
    if (self->options.followers)
        result_put_number(scene, "count", self->options.followers->count);
}

/* The events depend on the bound cache, which is not saved. So a restored run is not replayed, but
 * begins again. */
static void save(const struct run *run, json_t *saved)
{
    (void)run, (void)saved;
}

static bool restore(struct run *run, const json_t *saved)
{
    (void)run, (void)saved;
    return true;
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run,
                                     .set_scene = set_scene,
                                     .save = save,
                                     .restore = restore};

struct run *stackelberg_begin(struct tree *tree, struct bound_cache *cache,
                              const struct stackelberg_options *options)
{
    static const struct stackelberg_ops *const methods[] = {
        [STACKELBERG_AUTO] = &stackelberg_by_bounds,
        [STACKELBERG_BOUND] = &stackelberg_by_bounds,
        [STACKELBERG_LP] = &stackelberg_by_programs,
        [STACKELBERG_MILP] = &stackelberg_by_milp,
        [STACKELBERG_CORRELATION] = &stackelberg_by_correlation,
    };
    struct stackelberg *self = memory_new(1, sizeof(*self));
    struct stackelberg_options own = *options;
    const struct stackelberg_ops *method = methods[own.method];
    const bool is_free_choice = own.method == STACKELBERG_AUTO && !own.followers;
    if (is_free_choice && tree->constant_sum) {
        method = &by_minimax;
    } else if (is_free_choice) {
        /* Few strategies are tried faster than the relaxation is solved. */
        own.followers = strategy_class_of_few(tree, 1 - own.leader, FEW_STRATEGIES);
        method = own.followers ? &stackelberg_by_bounds : &stackelberg_by_correlation;
    }
    *self = (struct stackelberg){.run = {.type = &type},
                                 .tree = tree_keep(tree),
                                 .cache = bound_cache_keep(cache),
                                 .options = own,
                                 .method = method,
                                 .best = -INFINITY,
                                 .upper = INFINITY,
                                 .member = -1};
    return &self->run;
}
