/* The value of a turn-based stochastic game: first what its graph decides, and then its strongly
 * connected components from the last to the first.
 *
 * A threshold is most often far from the value, so it is tried with coarse bounds first. Each
 * further pass over the components starts from the bounds of the one before. If close bounds
 * still hold the threshold it is likely to be the value, and that is worked out exactly. */
#include "entente/solve/valuation.h"

#include <assert.h>

#include "component.h"
#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "horizon.h"
#include "qualitative.h"
#include "tie.h"

enum phase { PHASE_GRAPH, PHASE_ORDER, PHASE_COMPONENTS, PHASE_HORIZON, PHASE_TIE, PHASE_OVER };

enum { EFFORT_PER_WORK = 2, WORK_PER_RELAYED_WORK = 16 };

/* The gaps of the passes towards a threshold. */
static const double PASS_GAPS[] = {1e-2, 1e-4, 1e-7, 1e-10, 1e-13};
enum { PASS_BEFORE_TIE = 2 };

/* Where fractions have failed, bounds must still clear the threshold by this share of it. */
static const double LAST_MARGIN = 1e-12;

struct solver {
    struct valuation report;
    struct bounds bounds;
    enum phase phase;
    struct qualitative *qualitative;
    struct horizon *horizon;
    struct tie *tie;

    int levels; /* the most components with cycles that one play passes through */
    int pass;
    int next; /* the component that is being solved */
    struct component *component;
    long next_relay; /* the work at which its bounds are next passed on towards the start */
};

static bool has_threshold(const struct solver *self)
{
    return !isnan(self->bounds.question.threshold);
}

/* The value of the start that is picked. If `open` is not NAN, it stands for every open state. */
static double at_start(const struct bounds *bounds, enum bound bound, double open)
{
    const int_list *starts = &bounds->graph->starts;
    double picked = NAN;
    for (int i = 0; i < starts->count; i++) {
        const int start = starts->items[i];
        const double value =
            !isnan(open) && set_has(bounds->open, start) ? open : bounds->values[bound][start];
        picked = bounds->question.start_maximizes ? fmax(picked, value) : fmin(picked, value);
    }
    return picked;
}

static void read_start(struct solver *self)
{
    self->report.lower = at_start(&self->bounds, LOWER, NAN);
    self->report.upper = at_start(&self->bounds, UPPER, NAN);
}

static enum side_of_threshold side_by_bounds(const struct solver *self, double margin)
{
    const double threshold = self->bounds.question.threshold;
    if (self->report.lower > threshold * (1 + margin))
        return SIDE_ABOVE;
    return self->report.upper < threshold * (1 - margin) ? SIDE_BELOW : SIDE_UNKNOWN;
}

static void conclude(struct solver *self, enum side_of_threshold side)
{
    self->report.side = side;
    self->phase = PHASE_OVER;
}

/* Once the open states are known. Their values lie strictly between those that the graph decides,
 * which settles a threshold at either end. */
static void judge_by_graph(struct solver *self)
{
    const struct bounds *bounds = &self->bounds;
    const double between = 0.5;
    const double value = at_start(bounds, LOWER, between);
    const double threshold = bounds->question.threshold;
    const double most = bounds->question.rewards ? INFINITY : 1;
    self->report.is_exact = value != between;
    self->report.settled = bounds->open->size - set_count(bounds->open);
    if (has_threshold(self) && (self->report.is_exact || threshold <= 0 || threshold >= most))
        conclude(self, value == threshold ? SIDE_ON : value > threshold ? SIDE_ABOVE : SIDE_BELOW);
}

/* The bounds are as close as they will get. */
static void finish(struct solver *self)
{
    struct valuation *report = &self->report;
    if (has_threshold(self)) {
        const enum side_of_threshold side = side_by_bounds(self, LAST_MARGIN);
        conclude(self, side == SIDE_UNKNOWN ? SIDE_TOO_CLOSE : side);
        return;
    }
    if (!report->is_exact &&
        report->upper - report->lower > self->bounds.question.precision * fmax(1, report->lower))
        report->failure = "rounding keeps the bounds from coming as close as the precision asks";
    conclude(self, SIDE_UNKNOWN);
}

static void begin_pass(struct solver *self)
{
    self->phase = PHASE_COMPONENTS;
    self->next = 0;
    self->report.settled = self->bounds.open->size - set_count(self->bounds.open);
}

static void next_pass(struct solver *self)
{
    if (self->levels > 0 && ++self->pass < COUNT_OF(PASS_GAPS))
        begin_pass(self);
    else
        finish(self);
}

static void end_pass(struct solver *self)
{
    read_start(self);
    const bool has_tried_tie = self->pass > PASS_BEFORE_TIE;
    if (!has_threshold(self) ||
        side_by_bounds(self, has_tried_tie ? LAST_MARGIN : TIE_MARGIN) != SIDE_UNKNOWN)
        finish(self);
    else if (self->levels == 0 || self->pass == PASS_BEFORE_TIE)
        self->phase = PHASE_TIE;
    else
        next_pass(self);
}

static void break_tie(struct solver *self)
{
    self->report.stage = "comparing exactly";
    if (!self->tie)
        self->tie = tie_new(&self->bounds);
    const enum side_of_threshold side = tie_step(self->tie);
    if (side == SIDE_UNKNOWN)
        return;
    DISCARD(tie_free, self->tie);
    if (side == SIDE_TOO_CLOSE)
        next_pass(self);
    else
        conclude(self, side);
}

/* Gaps add up along a play, so each component with cycles gets its share. A gap is relative to the
 * value plus 1, which is up to twice what the precision is relative to. */
static double tolerance(const struct solver *self)
{
    const double gap =
        has_threshold(self) ? PASS_GAPS[self->pass] : self->bounds.question.precision * 0.45;
    return gap / self->levels;
}

/* Now and then one sweep over the components that have not had their turn lets the start follow the
 * one that is being solved. That may decide a threshold long before. */
static void relay_bounds(struct solver *self)
{
    struct bounds *bounds = &self->bounds;
    const int *first = bounds->components.first;
    const long before = bounds->work;
    if (before < self->next_relay)
        return;
    for (int place = first[self->next + 1]; place < first[bounds->open->size]; place++)
        bounds_update(bounds, bounds->components.items[place]);
    self->next_relay = bounds->work + WORK_PER_RELAYED_WORK * (bounds->work - before);
}

static void solve_components(struct solver *self)
{
    struct bounds *bounds = &self->bounds;
    const int *first = bounds->components.first;
    const long enough = bounds->work + WORK_PER_STEP;
    self->report.stage = "working backwards";
    for (; self->next < bounds->open->size; self->next++) {
        const int size = first[self->next + 1] - first[self->next];
        if (bounds->work >= enough)
            return;
        if (size == 1) {
            bounds_update(bounds, bounds->components.items[first[self->next]]);
        } else if (size > 1) {
            if (!self->component)
                self->component = component_new(bounds, self->next, tolerance(self));
            if (!component_step(self->component, &self->report)) {
                relay_bounds(self);
                return;
            }
            DISCARD(component_free, self->component);
        }
        self->report.settled += size;
    }
    self->report.sweeps++;
    end_pass(self);
}

static void search_graph(struct solver *self)
{
    self->report.stage = "searching the graph";
    if (!self->qualitative)
        self->qualitative = qualitative_new(&self->bounds);
    if (!qualitative_step(self->qualitative))
        return;
    DISCARD(qualitative_free, self->qualitative);
    self->phase = PHASE_ORDER;
    judge_by_graph(self);
}

static void count_steps(struct solver *self)
{
    self->report.stage = "adding steps";
    if (!self->horizon)
        self->horizon = horizon_new(&self->bounds);
    if (!horizon_step(self->horizon)) {
        self->report.sweeps++;
        return;
    }
    judge_by_graph(self);
    self->report.settled = self->bounds.open->size;
    if (self->phase != PHASE_OVER)
        end_pass(self);
}

/* Strategies are whole only once the graph has been searched, or all the steps are counted. */
static void stop_if_decided(struct solver *self)
{
    if (self->phase == PHASE_OVER || !has_threshold(self))
        return;
    if (self->bounds.question.keeps_strategies &&
        (self->phase == PHASE_GRAPH || self->phase == PHASE_HORIZON))
        return;
    const enum side_of_threshold side = side_by_bounds(self, TIE_MARGIN);
    if (side == SIDE_UNKNOWN)
        return;
    self->report.is_exact |= self->report.upper == 0 || isinf(self->report.lower) ||
                             (!self->bounds.question.rewards && self->report.lower == 1);
    conclude(self, side);
}

bool valuation_step(struct valuation *self)
{
    struct solver *solver = (struct solver *)self;
    stop_if_decided(solver);
    switch (solver->phase) {
    case PHASE_GRAPH:
        search_graph(solver);
        break;
    case PHASE_ORDER:
        self->stage = "ordering the components";
        solver->levels = bounds_order(&solver->bounds);
        begin_pass(solver);
        break;
    case PHASE_COMPONENTS:
        solve_components(solver);
        break;
    case PHASE_HORIZON:
        count_steps(solver);
        break;
    case PHASE_TIE:
        break_tie(solver);
        break;
    case PHASE_OVER:
        return true;
    }
    read_start(solver);
    stop_if_decided(solver);
    watchdog_count(EFFORT_PER_WORK * (solver->bounds.work - self->work));
    self->work = solver->bounds.work;
    return solver->phase == PHASE_OVER;
}

static struct bounds first_bounds(struct chance_graph *graph,
                                  const struct valuation_question *question)
{
    const int count = graph->states.count;
    const struct bounds bounds = {
        .graph = graph,
        .question = *question,
        .inner = question->rewards ? UPPER : LOWER,
        .maximizing = set_new(count),
        .open = set_new_full(count),
        .values = {memory_new(count, sizeof(double)), memory_new(count, sizeof(double))},
        .choices = memory_copy(graph->first_choice.items, count, sizeof(int)),
        .progress = memory_new(count, sizeof(int)),
        .floor = question->threshold > 0 ? fmin(question->threshold, 1) : 1,
        .work = 2L * count};
    const double *lower = question->keeps_strategies ? NULL : question->known_lower;
    const double *upper = question->keeps_strategies ? NULL : question->known_upper;
    const double most = question->rewards ? INFINITY : 1;
    for (int state = 0; state < count; state++) {
        const int owner = graph->owners.items[state];
        if (owner == GAME_NOBODY || set_has(question->maximizers, owner))
            set_add(bounds.maximizing, state);
        bounds.values[LOWER][state] = lower ? lower[state] : 0;
        bounds.values[UPPER][state] = upper ? upper[state] : most;
    }
    return bounds;
}

struct valuation *valuation_new(struct chance_graph *graph,
                                const struct valuation_question *question)
{
    assert(graph->complete && question->target->size == graph->states.count);
    assert(question->steps < 0 || !question->rewards);
    struct solver self = {.bounds = first_bounds(graph, question),
                          .phase = question->steps < 0 ? PHASE_GRAPH : PHASE_HORIZON};
    self.report = (struct valuation){.state_lower = self.bounds.values[LOWER],
                                     .state_upper = self.bounds.values[UPPER],
                                     .stage = "starting"};
    read_start(&self);
    return memory_copy(&self, 1, sizeof(self));
}

void valuation_free(struct valuation *self)
{
    struct solver *solver = (struct solver *)self;
    if (!solver)
        return;
    qualitative_free(solver->qualitative);
    horizon_free(solver->horizon);
    component_free(solver->component);
    tie_free(solver->tie);
    free(solver->bounds.maximizing);
    free(solver->bounds.open);
    free(solver->bounds.values[LOWER]);
    free(solver->bounds.values[UPPER]);
    free(solver->bounds.choices);
    free(solver->bounds.progress);
    adjacency_free(&solver->bounds.components);
    free(solver->bounds.places);
    free(solver);
}

int valuation_choice(const struct valuation *self, int state, long steps_left)
{
    const struct solver *solver = (const struct solver *)self;
    assert(solver->phase == PHASE_OVER && solver->bounds.question.keeps_strategies);
    if (solver->horizon)
        return horizon_choice(solver->horizon, state, steps_left);
    return solver->bounds.choices[state];
}

double valuation_value(const struct valuation *self, int state, long steps_left)
{
    const struct solver *solver = (const struct solver *)self;
    assert(solver->phase == PHASE_OVER);
    if (solver->horizon)
        return horizon_value(solver->horizon, state, steps_left);
    return self->state_lower[state] / 2 + self->state_upper[state] / 2;
}
