/* The exact value of a stochastic game, on the fractions that its chances stand for.
 *
 * Only those states are valued that a play can reach by choices which the bounds do not show to be
 * worse than the best. With a bound on steps, they are those that it can reach in time. */
#include "tie.h"

#include <assert.h>

#include "entente/base/guard.h"
#include "improvement.h"

enum { MOST_WORK = 1 << 30 };

struct tie {
    struct bounds *bounds;
    struct arithmetic arithmetic;
    struct fractions fractions;
    union number *values; /* of each state that is open */
    int next;             /* the component or the state that is being valued */

    struct set *needed;
    struct subgame *game;
    struct improvement *solver;

    union number *later; /* the values with one step less */
    long steps;          /* that are left in `values` */
    int *depths;         /* the fewest steps to each state */
};

static bool has_horizon(const struct tie *self)
{
    return self->bounds->question.steps >= 0;
}

/* Whether a choice of a state that is a component by itself may be the best. */
static bool is_contender(const struct bounds *bounds, int state, int choice)
{
    double worth[2];
    if (!bounds_of_choice(bounds, state, choice, worth))
        return false;
    if (bounds_own(bounds, state) == LOWER)
        return worth[UPPER] >= bounds->values[LOWER][state] * (1 - TIE_MARGIN);
    return isfinite(worth[UPPER]) &&
           worth[LOWER] <= bounds->values[UPPER][state] * (1 + TIE_MARGIN);
}

static struct set *needed_states(struct bounds *bounds)
{
    const struct chance_graph *graph = bounds->graph;
    const struct adjacency *components = &bounds->components;
    struct set *needed = set_new(graph->states.count);
    for (int i = 0; i < graph->starts.count; i++)
        set_add(needed, graph->starts.items[i]);
    for (int component = graph->states.count - 1; component >= 0; component--) {
        const int *members = components->items + components->first[component];
        const int size = components->first[component + 1] - components->first[component];
        bool is_needed = false;
        for (int i = 0; i < size; i++)
            is_needed |= set_has(needed, members[i]);
        for (int i = 0; is_needed && i < size; i++)
            for (int choice = graph->first_choice.items[members[i]];
                 choice < graph->first_choice.items[members[i] + 1]; choice++) {
                const int *first = &graph->first_outcome.items[choice];
                if (size > 1 || is_contender(bounds, members[i], choice))
                    for (int outcome = first[0]; outcome < first[1]; outcome++)
                        set_add(needed, graph->targets.items[outcome]);
                bounds->work += 4L * (first[1] - first[0]);
            }
    }
    return needed;
}

/* States are numbered breadth first, so the first arrival at one is the earliest. */
static int *depths_of(const struct chance_graph *graph)
{
    int *depths = memory_new(graph->states.count, sizeof(*depths));
    int found = 0;
    for (int i = 0; i < graph->starts.count; i++)
        found += graph->starts.items[i] == found;
    for (int state = 0; state < graph->states.count; state++)
        for (int i = graph->first_outcome.items[graph->first_choice.items[state]];
             i < graph->first_outcome.items[graph->first_choice.items[state + 1]]; i++)
            if (graph->targets.items[i] == found)
                depths[found++] = depths[state] + 1;
    return depths;
}

/* With a bound on steps a state that is not open may have less than its value when few are left, so
 * then all have theirs among the values. */
static const union number *value_of(struct tie *self, const union number *values, int state)
{
    if (has_horizon(self) || set_has(self->bounds->open, state))
        return &values[state];
    return fractions_of(&self->fractions, self->bounds->values[LOWER][state]);
}

/* Sets `worth`, which is 0. Without a bound on steps, the choice is repeated until it leaves its
 * state. */
static void value_choice(struct tie *self, int state, int choice, const union number *values,
                         union number *worth)
{
    struct arithmetic *arithmetic = &self->arithmetic;
    const struct chance_graph *graph = self->bounds->graph;
    union number total = {0};
    union number leaving = {0};
    for (int i = graph->first_outcome.items[choice]; i < graph->first_outcome.items[choice + 1];
         i++) {
        const union number chance = *fractions_of(&self->fractions, graph->chances.items[i]);
        const int target = graph->targets.items[i];
        number_add(arithmetic, &total, &chance);
        if (target == state && !has_horizon(self))
            continue;
        number_add(arithmetic, &leaving, &chance);
        number_add_product(arithmetic, worth, &chance, value_of(self, values, target));
    }
    fractions_check_total(&self->fractions, &total);
    if (self->bounds->question.rewards)
        number_add_product(arithmetic, worth, &total,
                           fractions_of(&self->fractions, self->bounds->question.rewards[choice]));
    number_divide(arithmetic, worth, &leaving);
    number_clear(arithmetic, &total);
    number_clear(arithmetic, &leaving);
}

static void value_state(struct tie *self, int state, const union number *successors)
{
    const struct bounds *bounds = self->bounds;
    const int *first_choice = bounds->graph->first_choice.items;
    const int better = bounds_own(bounds, state) == LOWER ? 1 : -1;
    union number *best = &self->values[state];
    bool is_first = true;
    for (int choice = first_choice[state]; choice < first_choice[state + 1]; choice++) {
        if (!has_horizon(self) && !is_contender(bounds, state, choice))
            continue;
        union number worth = {0};
        value_choice(self, state, choice, successors, &worth);
        if (is_first || number_compare(&self->arithmetic, &worth, best) == better) {
            number_clear(&self->arithmetic, best);
            *best = worth;
        } else {
            number_clear(&self->arithmetic, &worth);
        }
        is_first = false;
    }
    assert(!is_first);
}

/* Works on the next component, which has several states. */
static enum outcome value_cycles(struct tie *self)
{
    if (!self->game)
        self->game = subgame_new(self->bounds, self->next);
    if (!self->solver)
        self->solver = improvement_new(self->game, true);
    struct improvement *solver = self->solver;
    enum outcome outcome = OUTCOME_PENDING;
    if (improvement_load_exactly(solver, &self->fractions, self->values, LOWER))
        outcome = improvement_step(solver);
    self->arithmetic.work += solver->arithmetic.work;
    solver->arithmetic.work = 0;
    if (outcome != OUTCOME_SOLVED)
        return outcome;
    for (int state = 0; state < self->game->count; state++) {
        self->values[self->game->states[state]] = solver->values[state];
        solver->values[state].fraction = NULL;
    }
    DISCARD(improvement_free, self->solver);
    DISCARD(subgame_free, self->game);
    return outcome;
}

static enum outcome advance_in_components(struct tie *self)
{
    const struct adjacency *components = &self->bounds->components;
    if (self->next == self->needed->size)
        return OUTCOME_SOLVED;
    const int first = components->first[self->next];
    const int size = components->first[self->next + 1] - first;
    if (size > 0 && set_has(self->needed, components->items[first])) {
        if (size == 1)
            value_state(self, components->items[first], self->values);
        const enum outcome outcome = size == 1 ? OUTCOME_SOLVED : value_cycles(self);
        if (outcome != OUTCOME_SOLVED)
            return outcome;
    }
    self->next++;
    return OUTCOME_PENDING;
}

static enum outcome advance_in_steps(struct tie *self)
{
    const struct bounds *bounds = self->bounds;
    const int state = self->next++;
    if (state == bounds->open->size || self->depths[state] > bounds->question.steps - self->steps) {
        if (self->steps == bounds->question.steps)
            return OUTCOME_SOLVED;
        union number *spare = self->later;
        self->later = self->values;
        self->values = spare;
        self->steps++;
        self->next = 0;
    } else if (set_has(bounds->question.target, state) &&
               (!bounds->question.is_next || self->steps == 0)) {
        if (!self->values[state].fraction)
            number_add_double(&self->arithmetic, &self->values[state], 1);
    } else if (self->steps > 0 && bounds->values[UPPER][state] > 0) {
        value_state(self, state, self->later);
    }
    return OUTCOME_PENDING;
}

/* The side of the start that is picked. An infinite value is above any threshold that gets here. */
static enum side_of_threshold judge(struct tie *self)
{
    const struct bounds *bounds = self->bounds;
    const int_list *starts = &bounds->graph->starts;
    mpq_t fraction;
    mpq_init(fraction);
    fraction_of_threshold(fraction, bounds->question.threshold);
    const union number threshold = {.fraction = fraction};
    int picked = 0;
    for (int i = 0; i < starts->count; i++) {
        const int start = starts->items[i];
        int order = 1;
        if (isfinite(bounds->values[LOWER][start]))
            order =
                number_compare(&self->arithmetic, value_of(self, self->values, start), &threshold);
        if (i == 0 || (order > picked) == bounds->question.start_maximizes)
            picked = order;
    }
    mpq_clear(fraction);
    return picked == 0 ? SIDE_ON : picked > 0 ? SIDE_ABOVE : SIDE_BELOW;
}

enum side_of_threshold tie_step(struct tie *self)
{
    struct arithmetic *arithmetic = &self->arithmetic;
    const long before = arithmetic->work;
    enum outcome outcome = OUTCOME_PENDING;
    while (outcome == OUTCOME_PENDING && arithmetic->work++ < before + WORK_PER_STEP)
        outcome = has_horizon(self) ? advance_in_steps(self) : advance_in_components(self);
    self->bounds->work += arithmetic->work - before;
    if (outcome == OUTCOME_FAILED || self->fractions.has_missed)
        return SIDE_TOO_CLOSE;
    if (outcome == OUTCOME_SOLVED)
        return judge(self);
    return arithmetic->is_exhausted || arithmetic->work > MOST_WORK ? SIDE_TOO_CLOSE : SIDE_UNKNOWN;
}

struct tie *tie_new(struct bounds *bounds)
{
    const int count = bounds->graph->states.count;
    struct tie self = {.bounds = bounds,
                       .arithmetic = {.is_exact = true},
                       .fractions = {.allows_cancellation = true},
                       .values = memory_new(count, sizeof(union number))};
    if (has_horizon(&self)) {
        self.later = memory_new(count, sizeof(union number));
        self.depths = depths_of(bounds->graph);
    } else {
        self.needed = needed_states(bounds);
    }
    return memory_copy(&self, 1, sizeof(self));
}

void tie_free(struct tie *self)
{
    if (!self)
        return;
    improvement_free(self->solver);
    subgame_free(self->game);
    numbers_free(&self->arithmetic, self->values, self->bounds->open->size);
    numbers_free(&self->arithmetic, self->later, self->bounds->open->size);
    fractions_free(&self->fractions);
    free(self->needed);
    free(self->depths);
    free(self);
}
