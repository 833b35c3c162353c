/* The run of `stackelberg`. */
#include <math.h>

#include "contest.h"
#include "entente/tree/machine_player.h"
#include "entente/tree/profile.h"
#include "trial.h"

enum { FEW_STRATEGIES = 2000 };

static const char *const EVENT_KINDS[] = {"bound", "machine", "improvement", NULL};

static void *begin_minimax(struct contest *contest)
{
    return trial_new(contest->duel, NULL, 1);
}

static bool step_minimax(struct contest *contest, void *state)
{
    struct trial *trial = state;
    const enum saddle_outcome outcome = trial_step(trial);
    if (outcome == SADDLE_BUSY)
        return false;
    if (outcome == SADDLE_SOLVED)
        contest_offer_plan(contest, saddle_plan(trial->saddle, LEADER));
    const struct gauge *gauge = &contest->duel->sides[FOLLOWER].gauge;
    if (outcome != SADDLE_SOLVED ||
        !gauge_accepts(gauge, contest->payoffs[1 - contest->options.leader],
                       gauge_out(gauge, -trial->upper)))
        contest->failure = NUMERICAL_FAILURE;
    return true;
}

static void free_minimax(void *state)
{
    trial_free(state);
}

/* With a constant sum, the best commitment is the minimax strategy. */
static const struct contest_method by_minimax = {"minimax", begin_minimax, step_minimax,
                                                 free_minimax};

static bool is_exact(const struct contest *self)
{
    return !self->options.followers || self->options.followers->kind == ROSTER_ALL;
}

static bool step(struct run *run)
{
    struct contest *self = (struct contest *)run;
    const struct roster *followers = self->options.followers;
    if (followers && followers->count == 0)
        return true;
    if (!self->duel) {
        self->duel = duel_new(self->tree, self->options.leader, NULL,
                              self->options.within_class ? followers : NULL);
        self->upper = self->duel ? self->duel->sides[LEADER].gauge.most : INFINITY;
        self->state = self->duel ? self->method->begin(self) : NULL;
        return false;
    }
    if (!self->method->step(self, self->state) || self->failure)
        return self->failure != NULL;
    self->upper = self->best;
    contest_tell(self, "bound", -1, NAN);
    if (is_exact(self) && self->profile)
        self->ledger->exact[self->options.leader] = self->payoffs[self->options.leader];
    self->failure = is_exact(self) && !self->profile ? NUMERICAL_FAILURE : NULL;
    return true;
}

static double payoff_of(const struct contest *self, double value)
{
    const struct gauge *gauge = &self->duel->sides[LEADER].gauge;
    return gauge_tidy(gauge, gauge_out(gauge, value));
}

static void report_response(const struct contest *self, json_t *result)
{
    const int follower = 1 - self->options.leader;
    int_list pure = {0};
    profile_get_pure(self->tree, self->profile, follower, &pure);
    char *machine = self->member >= 0 ? roster_machine(self->options.followers, self->member)
                                      : strategy_machine(self->tree, follower, &pure, true);
    result_put_text(result, "machine", machine);
    if (self->member >= 0 && !is_exact(self))
        result_put_number(result, "member", self->member + 1);
    free(machine);
    free(pure.items);
}

static void report_best(const struct contest *self, json_t *result)
{
    const struct gauge *gauge = &self->duel->sides[LEADER].gauge;
    const double value = self->payoffs[self->options.leader];
    const double exact = self->ledger->exact[self->options.leader];
    json_t *payoffs = json_object();
    for (int player = 0; player < 2; player++)
        result_put_number(payoffs, names_at(&self->tree->agents, player),
                          gauge_tidy(&self->duel->sides[player ^ self->options.leader].gauge,
                                     self->payoffs[player]));
    result_put(result, "payoffs", payoffs);
    result_put_number(result, "exploitability", gauge_tidy(gauge, self->exploitability));
    if (!isnan(exact)) {
        const double shortfall =
            fabs(exact - value) > gauge_tolerance(gauge) * gauge->scale ? exact - value : 0;
        result_put_number(result, "deviation", gauge_tidy(gauge, shortfall));
        result_put_number(result, "relative_deviation",
                          shortfall == 0 ? 0 : shortfall / fabs(exact));
    }
    result_put(result, "strategy", profile_describe_all(self->tree, self->profile));
    report_response(self, result);
}

static void report(const struct run *run, json_t *result)
{
    const struct contest *self = (const struct contest *)run;
    result_put_text(result, "leader", names_at(&self->tree->agents, self->options.leader));
    result_put_text(result, "follower", names_at(&self->tree->agents, 1 - self->options.leader));
    result_put_text(result, "method", self->method->name);
    result_put_number(result, "value", self->duel ? payoff_of(self, self->best) : NAN);
    result_put_number(result, "upper_bound",
                      self->duel ? payoff_of(self, fmax(self->upper, self->best)) : NAN);
    result_put_number(result, "exploitability", NAN);
    result_put_number(result, "deviation", NAN);
    result_put(result, "strategy", json_null());
    if (!is_exact(self))
        result_put_number(result, "count", self->options.followers->count);
    result_put_number(result, "solved", self->solved);
    result_put_number(result, "reused", self->reused);
    if (self->failure)
        result_put_text(result, "failure", self->failure);
    if (self->duel && self->profile)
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
    const struct contest *self = (const struct contest *)run;
    const struct contest_news *news = (const struct contest_news *)event->payload;
    if (news->member >= 0)
        result_put_number(fields, "member", news->member + 1);
    result_put_number(fields, "value", payoff_of(self, news->value));
    result_put_number(fields, "lower_bound", payoff_of(self, news->best));
    result_put_number(fields, "upper_bound", payoff_of(self, news->upper));
    result_put(fields, "text", sentence(event->kind, news->member, payoff_of(self, news->value)));
}

static void free_run(struct run *run)
{
    struct contest *self = (struct contest *)run;
    if (self->state)
        self->method->free(self->state);
    duel_free(self->duel);
    roster_free(self->options.followers);
    ledger_release(self->ledger);
    tree_release(self->tree);
    free(self->profile);
    free(self);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct contest *self = (const struct contest *)run;
    result_put_text(scene, "shows", "commitment");
    result_put_text(scene, "measure", "value");
    if (self->options.followers)
        result_put_number(scene, "count", self->options.followers->count);
}

/* The events depend on the ledger, which is not saved. So a restored run begins again in the open.
 */
static void save(const struct run *run, json_t *saved)
{
    (void)run, (void)saved;
}

static bool restore(struct run *run, const json_t *saved)
{
    (void)run, (void)saved;
    return true;
}

static const struct run_type type = {EVENT_KINDS, step,      report, describe,
                                     free_run,    set_scene, save,   restore};

static const struct contest_method *method_for(const struct tree *tree,
                                               const struct stackelberg_options *options)
{
    static const struct contest_method *const methods[] = {NULL, &by_bounds, &by_programs, &by_milp,
                                                           &by_correlation};
    if (options->method != STACKELBERG_AUTO)
        return methods[options->method];
    return options->followers ? &by_bounds : tree->constant_sum ? &by_minimax : &by_correlation;
}

/* Few strategies are tried faster than the relaxation is solved. */
static struct roster *all_if_few(const struct tree *tree, int player)
{
    struct error ignored = {0};
    struct roster *all = roster_of_all(tree, player, &ignored);
    error_clear(&ignored);
    if (!all || all->count <= FEW_STRATEGIES)
        return all;
    roster_free(all);
    return NULL;
}

struct run *stackelberg_begin(struct tree *tree, struct ledger *ledger,
                              const struct stackelberg_options *options)
{
    struct contest *self = memory_new(1, sizeof(*self));
    struct stackelberg_options own = *options;
    if (own.method == STACKELBERG_AUTO && !own.followers && !tree->constant_sum)
        own.followers = all_if_few(tree, 1 - own.leader);
    *self = (struct contest){{.type = &type},
                             tree_keep(tree),
                             ledger_keep(ledger),
                             own,
                             .method = method_for(tree, &own),
                             .best = -INFINITY,
                             .upper = INFINITY,
                             .member = -1};
    return &self->run;
}
