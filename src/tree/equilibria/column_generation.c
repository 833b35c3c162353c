/* Row and column generation for the sequence-form linear program (Koller, Megiddo and von Stengel
 * 1996). As in a double-oracle method, best responses to the restricted solution say what to add.
 *
 * Each information set has a default action. A plan is the default strategy plus some weight on
 * *detours*: a detour takes another action at one set, and the defaults from there on. So the flow
 * equations need no rows. Only the detours that best responses have asked for are in the program,
 * the leader's as columns and the follower's as rows. A set with detours has a *guard*, which keeps
 * its default's probability from falling below zero: a row for the leader, and by duality a column
 * for the follower.
 *
 * The default strategy itself counts as the detour of the empty sequence. The follower's row for it
 * gives what a best response gets, or with a target, what it gains over that: its regret. */
#include "column_generation.h"

#include <assert.h>
#include <string.h>

#include "accumulator.h"
#include "entente/lp.h"

const double COLUMN_GENERATION_PENALTY = 10;

/* A sequence is there from the start if the guide gives it this share of its set and of all. */
static const double SEED_SHARE = 0.02;
static const double SEED_REACH = 1e-4;

/* The target's regret is first charged for, then if need be minimised, and then forbidden. */
enum stage { CHARGING, MINIMIZING, FORBIDDING };

struct restricted_side {
    const struct treeplex *treeplex;
    int *defaults; /* by set */
    int *detours;  /* by sequence: its line in the program, or -1 */
    int *guards;   /* by set, likewise */
    double *plan, *values;
    struct accumulator by_sequence, by_detour; /* a new line's coefficients; empty between lines */
};

struct column_generation {
    const struct sequence_form *form;
    struct lp *lp;
    struct restricted_side sides[2];
    bool has_target;
    enum stage stage;
    enum lp_method method;
    double *gains;             /* of the leader's sequences against the target */
    LIST(double) column_gains; /* the same for the program's columns */
    int regret_column;
    int_list pending;
};

static int add_column(struct column_generation *self, double gain, double least, double most)
{
    LIST_PUSH(self->column_gains, gain);
    return lp_add_column(self->lp, self->stage == MINIMIZING ? 0 : -gain, least, most);
}

/* Puts a value where a line of a side's kind of detour meets a line of the other kind. */
static void put(const struct column_generation *self, int side, int mine, int other, double value)
{
    lp_put(self->lp, side == LEADER ? other : mine, side == LEADER ? mine : other, value);
}

/* Turns a coefficient of one sequence into those of the detours that change its probability. While
 * the path up to it is one of defaults, each detour at a set on it takes probability away; the
 * detour where that path begins brings it. */
static void project(struct restricted_side *own, int sequence, double value)
{
    const struct treeplex *treeplex = own->treeplex;
    for (; sequence > 0 && own->defaults[treeplex->owner[sequence]] == sequence;
         sequence = treeplex->parent[treeplex->owner[sequence]]) {
        if (own->guards[treeplex->owner[sequence]] < 0)
            continue;
        TREEPLEX_SEQUENCES(sibling, treeplex, treeplex->owner[sequence])
            if (own->detours[sibling] >= 0)
                accumulator_add(&own->by_detour, sibling, -value);
    }
    if (own->detours[sequence] >= 0)
        accumulator_add(&own->by_detour, sequence, value);
}

static double guard_sign(int side)
{
    return side == LEADER ? -1 : 1;
}

/* Follows the defaults from a sequence, for the detour on `line`. It meets the guards on the way,
 * and collects the payoffs by the other side's sequences. Returns the leader's gain against the
 * target. */
static double follow_defaults(struct column_generation *self, int side, int line, int from,
                              double sign)
{
    const struct restricted_side *own = &self->sides[side];
    const struct payoff_matrix *matrix = &self->form->sides[side].matrix;
    double gain = 0;
    LIST_PUSH(self->pending, from);
    while (self->pending.count > 0) {
        const int sequence = self->pending.items[--self->pending.count];
        const int set = own->treeplex->owner[sequence];
        if (set >= 0 && own->defaults[set] == sequence && own->guards[set] >= 0)
            put(self, side, line, own->guards[set], sign * guard_sign(side));
        if (side == LEADER)
            gain += sign * self->gains[sequence];
        SEQUENCE_FORM_ENTRIES(entry, matrix, sequence)
            accumulator_add(&self->sides[1 - side].by_sequence, matrix->others[entry],
                            sign * matrix->layers[FOLLOWER][entry]);
        TREEPLEX_BELOW(below, own->treeplex, sequence)
            LIST_PUSH(self->pending, own->defaults[below]);
    }
    return gain;
}

static void add_detour(struct column_generation *self, int side, int sequence)
{
    struct restricted_side *own = &self->sides[side];
    struct restricted_side *other = &self->sides[1 - side];
    const int set = own->treeplex->owner[sequence];
    double value = 0;
    assert(own->detours[sequence] < 0);

    /* A set's first detour brings its guard, which meets the detours above that are there. */
    if (set >= 0 && own->guards[set] < 0) {
        project(own, own->defaults[set], guard_sign(side));
        own->guards[set] =
            side == LEADER ? lp_add_row(self->lp, -INFINITY, 0) : add_column(self, 0, 0, INFINITY);
        for (int met = 0; accumulator_take(&own->by_detour, &met, &value);)
            put(self, side, own->detours[met], own->guards[set], value);
    }

    /* The detour is what follows its action, less what follows the default. The leader's default
     * strategy has the fixed weight 1. */
    const int line = side == LEADER ? add_column(self, 0, set < 0, set < 0 ? 1 : INFINITY)
                                    : lp_add_row(self->lp, -INFINITY, 0);
    own->detours[sequence] = line;
    double gain = follow_defaults(self, side, line, sequence, 1);
    if (set >= 0)
        gain += follow_defaults(self, side, line, own->defaults[set], -1);
    if (side == LEADER) {
        self->column_gains.items[line] = gain;
        lp_set_cost(self->lp, line, self->stage == MINIMIZING ? 0 : -gain);
    }

    /* Its payoffs against the other side's detours. Regret is counted from the target, so the row
     * of the target itself gets none. */
    for (int met = 0; accumulator_take(&other->by_sequence, &met, &value);)
        project(other, met, value);
    for (int met = 0; accumulator_take(&other->by_detour, &met, &value);)
        if (!self->has_target || (side == LEADER ? met : sequence) > 0)
            put(self, side, line, other->detours[met], value);
}

static bool is_present(const struct restricted_side *own, int sequence)
{
    return own->detours[sequence] >= 0 || own->defaults[own->treeplex->owner[sequence]] == sequence;
}

static int *absent_lines(int count)
{
    return memset(memory_new(count, sizeof(int)), -1, count * sizeof(int));
}

static struct restricted_side restricted_side_new(const struct cfr *guide, int side)
{
    const struct treeplex *treeplex = guide->form->sides[side].treeplex;
    const struct restricted_side own = {.treeplex = treeplex,
                                        .defaults = memory_new(treeplex->set_count, sizeof(int)),
                                        .detours = absent_lines(treeplex->sequence_count),
                                        .guards = absent_lines(treeplex->set_count),
                                        .plan = cfr_average(guide, side),
                                        .values = treeplex_vector(treeplex),
                                        .by_sequence = accumulator_new(treeplex->sequence_count),
                                        .by_detour = accumulator_new(treeplex->sequence_count)};
    treeplex_round(treeplex, own.plan, own.defaults);
    return own;
}

/* Adds the sequences that the guide plays much, from the root down. */
static void seed_detours(struct column_generation *self, int side)
{
    const struct restricted_side *own = &self->sides[side];
    int_list open = {0};
    LIST_PUSH(open, 0);
    for (int i = 0; i < open.count; i++) {
        TREEPLEX_BELOW(set, own->treeplex, open.items[i]) {
            TREEPLEX_SEQUENCES(sequence, own->treeplex, set) {
                if (!is_present(own, sequence) && own->plan[sequence] > SEED_REACH &&
                    own->plan[sequence] > SEED_SHARE * own->plan[open.items[i]])
                    add_detour(self, side, sequence);
                if (is_present(own, sequence))
                    LIST_PUSH(open, sequence);
            }
        }
    }
    free(open.items);
}

struct column_generation *column_generation_new(const struct cfr *guide, const int_list *target)
{
    const struct sequence_form *form = guide->form;
    struct column_generation *self = memory_new(1, sizeof(*self));
    *self = (struct column_generation){
        .form = form,
        .lp = lp_new(sequence_form_is_wide(form)),
        .sides = {restricted_side_new(guide, LEADER), restricted_side_new(guide, FOLLOWER)},
        .has_target = target != NULL,
        .gains = treeplex_vector(form->sides[LEADER].treeplex)};
    struct restricted_side *follower = &self->sides[FOLLOWER];
    /* The target becomes the follower's default strategy. */
    for (int i = 1; target && i < target->count; i++)
        follower->defaults[follower->treeplex->owner[target->items[i]]] = target->items[i];
    if (target)
        sequence_form_multiply_pure(form, FOLLOWER, LEADER, target, 1, self->gains);
    add_detour(self, LEADER, 0);
    add_detour(self, FOLLOWER, 0);
    self->regret_column =
        add_column(self, target ? -COLUMN_GENERATION_PENALTY : -1, -INFINITY, INFINITY);
    lp_put(self->lp, follower->detours[0], self->regret_column, -1);
    seed_detours(self, LEADER);
    seed_detours(self, FOLLOWER);
    return self;
}

void column_generation_free(struct column_generation *self)
{
    if (!self)
        return;
    for (int side = 0; side < 2; side++) {
        struct restricted_side *own = &self->sides[side];
        free(own->defaults);
        free(own->detours);
        free(own->guards);
        free(own->plan);
        free(own->values);
        accumulator_free(&own->by_sequence);
        accumulator_free(&own->by_detour);
    }
    lp_free(self->lp);
    free(self->gains);
    free(self->column_gains.items);
    free(self->pending.items);
    free(self);
}

/* The leader's weights are the primal solution, and the follower's the dual. With a target, the
 * follower's plan is the difference from the target, times the price of regret. */
static void read_plan(const struct column_generation *self, int side)
{
    const struct restricted_side *own = &self->sides[side];
    own->plan[0] = side == LEADER || !self->has_target;
    for (int set = 0; set < own->treeplex->set_count; set++) {
        double rest = own->plan[own->treeplex->parent[set]];
        TREEPLEX_SEQUENCES(sequence, own->treeplex, set) {
            const int line = own->detours[sequence];
            own->plan[sequence] = 0;
            if (line >= 0)
                own->plan[sequence] =
                    side == LEADER ? lp_value(self->lp, line) : -lp_dual(self->lp, line);
            rest -= own->plan[sequence];
        }
        own->plan[own->defaults[set]] = fabs(rest) < 1e-15 ? 0 : rest;
    }
}

/* Returns what a side's best response gets, and leaves each sequence's share in its values. */
static double best_response(const struct column_generation *self, int side)
{
    const struct restricted_side *own = &self->sides[side];
    const size_t size = own->treeplex->sequence_count * sizeof(double);
    if (side == LEADER && self->stage != MINIMIZING)
        memcpy(own->values, self->gains, size);
    else
        memset(own->values, 0, size);
    sequence_form_multiply(self->form, 1 - side, FOLLOWER, self->sides[1 - side].plan,
                           guard_sign(side), own->values);
    return treeplex_best(own->treeplex, own->values, NULL);
}

/* Pricing for the leader, and separation for the follower: wherever the side's plan or its best
 * response goes, adds the best action if it beats all that are there. Returns how many it added. */
static int generate(struct column_generation *self, int side)
{
    const struct restricted_side *own = &self->sides[side];
    int added = 0;
    int_list open = {0};
    LIST_PUSH(open, 0);
    for (int i = 0; i < open.count; i++) {
        TREEPLEX_BELOW(set, own->treeplex, open.items[i]) {
            int best = own->defaults[set];
            int best_present = best;
            TREEPLEX_SEQUENCES(sequence, own->treeplex, set) {
                best = own->values[sequence] > own->values[best] ? sequence : best;
                if (is_present(own, sequence) && own->values[sequence] > own->values[best_present])
                    best_present = sequence;
            }
            if (own->values[best] > own->values[best_present] + 1e-12) {
                add_detour(self, side, best);
                best_present = best;
                added++;
            }
            TREEPLEX_SEQUENCES(sequence, own->treeplex, set)
                if (sequence == best_present ||
                    (own->plan[sequence] != 0 && is_present(own, sequence)))
                    LIST_PUSH(open, sequence);
        }
    }
    free(open.items);
    return added;
}

/* For when no line is left to add. */
static enum column_generation_outcome conclude_stage(struct column_generation *self)
{
    const double regret = lp_value(self->lp, self->regret_column);
    const double noise = payoff_scale_noise(&self->form->sides[FOLLOWER].scale);
    /* A penalty that leaves no regret was exact. */
    if (!self->has_target || self->stage == FORBIDDING ||
        (self->stage == CHARGING && regret <= noise / 1000))
        return COLUMN_GENERATION_SOLVED;
    if (self->stage == MINIMIZING && regret > noise)
        return COLUMN_GENERATION_INFEASIBLE;

    self->stage++;
    self->method = LP_PRIMAL;
    const bool minimizing = self->stage == MINIMIZING;
    for (int column = 0; column < self->column_gains.count; column++)
        lp_set_cost(self->lp, column, minimizing ? 0 : -self->column_gains.items[column]);
    lp_set_cost(self->lp, self->regret_column, minimizing);
    /* The least regret may be rounding error, and to fix it at zero would then be infeasible. */
    if (!minimizing)
        lp_bound_column(self->lp, self->regret_column, fmax(regret, 0), fmax(regret, 0));
    return COLUMN_GENERATION_BUSY;
}

enum column_generation_outcome column_generation_step(struct column_generation *self, double *lower,
                                                      double *upper)
{
    const enum lp_outcome outcome = lp_solve(self->lp, self->method);
    if (outcome != LP_OPTIMAL)
        return outcome == LP_STOPPED ? COLUMN_GENERATION_BUSY : COLUMN_GENERATION_FAILED;
    read_plan(self, LEADER);
    read_plan(self, FOLLOWER);

    /* A best response in the whole game bounds the whole program: the Lagrangian bound. */
    const double most = best_response(self, LEADER);
    const double held = best_response(self, FOLLOWER);
    if (self->stage != MINIMIZING)
        *upper = fmin(*upper, most);
    else if (-most > payoff_scale_tolerance(&self->form->sides[FOLLOWER].scale))
        return COLUMN_GENERATION_INFEASIBLE;
    if (!self->has_target)
        *lower = fmax(*lower, -held);

    const int columns = most > -lp_cost(self->lp) + 1e-11 ? generate(self, LEADER) : 0;
    const int rows = generate(self, FOLLOWER);
    self->method = columns > 0 ? LP_PRIMAL : LP_DUAL;
    return columns + rows > 0 ? COLUMN_GENERATION_BUSY : conclude_stage(self);
}

double column_generation_value(const struct column_generation *self)
{
    return -lp_cost(self->lp);
}

const double *column_generation_plan(const struct column_generation *self, int side)
{
    return self->sides[side].plan;
}
