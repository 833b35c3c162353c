/* Reachability within a bound on steps, by backward induction.
 *
 * There is one value for each state and number of steps. It is 0 or 1 only if the true one is, and
 * otherwise its relative error grows by at most that of one mean for each step. */
#include "horizon.h"

#include <assert.h>

struct horizon {
    struct bounds *bounds;
    long steps;
    double error;          /* of one step */
    LIST(double *) layers; /* the values by steps left; without strategies, only the last */
    double *next;
    struct set *stale; /* states of which a successor changed in the last step */
    int_list changed;
};

static double worth_of(const struct chance_graph *graph, int choice, const double *values)
{
    double sum = 0;
    double total = 0;
    bool is_possible = false;
    bool is_sure = true;
    for (int i = graph->first_outcome.items[choice]; i < graph->first_outcome.items[choice + 1];
         i++) {
        const double value = values[graph->targets.items[i]];
        sum += graph->chances.items[i] * value;
        total += graph->chances.items[i];
        is_possible |= value > 0;
        is_sure &= value == 1;
    }
    if (is_sure || !is_possible)
        return is_sure;
    const double mean = sum / total;
    return mean < NEGLIGIBLE ? NEGLIGIBLE : mean < 1 ? mean : 1 - DBL_EPSILON / 2;
}

static int best_choice(const struct bounds *bounds, int state, const double *values, double *best)
{
    const int *first_choice = bounds->graph->first_choice.items;
    const enum bound own = bounds_own(bounds, state);
    int chosen = first_choice[state];
    *best = worth_of(bounds->graph, chosen, values);
    for (int choice = chosen + 1; choice < first_choice[state + 1]; choice++) {
        const double worth = worth_of(bounds->graph, choice, values);
        if (bound_is_tighter(own, worth, *best)) {
            *best = worth;
            chosen = choice;
        }
    }
    return chosen;
}

static double widen(const struct horizon *self, enum bound bound, double value, long steps)
{
    if (value == 0 || value == 1)
        return value;
    const double error = expm1(self->error * (double)steps);
    const double lost = NEGLIGIBLE * (double)steps;
    return bound == LOWER ? fmax(0, value * (1 - error) - lost)
                          : fmin(1, value * (1 + error) + lost);
}

static void tighten(struct horizon *self, enum bound bound, int state, double value, long steps)
{
    const double wide = widen(self, bound, value, steps);
    if (bound_is_tighter(bound, wide, self->bounds->values[bound][state]))
        self->bounds->values[bound][state] = wide;
}

static void finish(struct horizon *self, const double *values)
{
    struct bounds *bounds = self->bounds;
    for (int state = 0; state < bounds->open->size; state++) {
        tighten(self, LOWER, state, values[state], self->steps);
        tighten(self, UPPER, state, values[state], bounds->question.steps);
        if (values[state] == 0 || values[state] == 1)
            set_remove(bounds->open, state);
    }
    bounds->work += 8L * bounds->open->size;
}

/* Finds the states that one more step changes, and puts their new values into `next`. */
static void look_ahead(struct horizon *self, const double *values)
{
    struct bounds *bounds = self->bounds;
    const int *first_choice = bounds->graph->first_choice.items;
    const int *first_outcome = bounds->graph->first_outcome.items;
    self->changed.count = 0;
    set_intersect(self->stale, bounds->open);
    SET_EACH(state, self->stale) {
        best_choice(bounds, state, values, &self->next[state]);
        if (bounds->question.is_next ? self->next[state] != values[state]
                                     : self->next[state] > values[state])
            LIST_PUSH(self->changed, state);
        bounds->work +=
            2L * (first_outcome[first_choice[state + 1]] - first_outcome[first_choice[state]]);
    }
    bounds->work += self->stale->word_count;
}

/* Where much has changed, it is cheaper to look at every state again than to find those in need. */
static void mark_stale(struct horizon *self)
{
    if (self->changed.count > self->stale->size / 8) {
        set_assign(self->stale, self->bounds->open);
        return;
    }
    const struct chance_index *index = chance_graph_index(self->bounds->graph);
    set_clear(self->stale);
    for (int i = 0; i < self->changed.count; i++) {
        const int state = self->changed.items[i];
        set_add(self->stale, state);
        for (int j = index->arrivals.first[state]; j < index->arrivals.first[state + 1]; j++)
            set_add(self->stale, index->choosers[index->arrivals.items[j]]);
    }
}

bool horizon_step(struct horizon *self)
{
    struct bounds *bounds = self->bounds;
    double *values = self->layers.items[self->layers.count - 1];
    self->changed.count = 0;
    if (self->steps < bounds->question.steps)
        look_ahead(self, values);
    if (self->changed.count == 0) {
        finish(self, values);
        return true;
    }

    if (bounds->question.keeps_strategies) {
        LIST_RESERVE(self->layers, self->layers.count + 1);
        values = memory_copy(values, bounds->open->size, sizeof(*values));
        self->layers.items[self->layers.count++] = values;
    }
    for (int i = 0; i < self->changed.count; i++)
        values[self->changed.items[i]] = self->next[self->changed.items[i]];
    self->steps++;
    mark_stale(self);

    /* More steps never lower a value. */
    for (int i = 0; i < bounds->graph->starts.count; i++) {
        const int start = bounds->graph->starts.items[i];
        tighten(self, LOWER, start, values[start], self->steps);
    }
    return false;
}

static const double *layer(const struct horizon *self, long steps_left)
{
    assert(self->bounds->question.keeps_strategies);
    const long last = self->layers.count - 1;
    return self->layers.items[steps_left < 0 ? 0 : steps_left < last ? steps_left : last];
}

double horizon_value(const struct horizon *self, int state, long steps_left)
{
    return layer(self, steps_left)[state];
}

/* Past the last layer the values no longer change, and a maximiser that went by them could idle for
 * ever. So it hurries: it acts as if it had just the steps in which its value is attained. */
int horizon_choice(const struct horizon *self, int state, long steps_left)
{
    long steps = steps_left < self->layers.count ? steps_left : self->layers.count;
    if (bounds_own(self->bounds, state) == LOWER)
        while (steps > 1 && layer(self, steps - 1)[state] == layer(self, steps)[state])
            steps--;
    double worth;
    return best_choice(self->bounds, state, layer(self, steps - 1), &worth);
}

struct horizon *horizon_new(struct bounds *bounds)
{
    const struct chance_graph *graph = bounds->graph;
    const struct valuation_question *question = &bounds->question;
    int widest = 1;
    for (int choice = 0; choice < graph->labels.count; choice++) {
        const int *first = &graph->first_outcome.items[choice];
        widest = first[1] - first[0] > widest ? first[1] - first[0] : widest;
    }
    if (question->safe)
        set_intersect(bounds->open, question->safe);
    if (!question->is_next)
        set_subtract(bounds->open, question->target);

    struct horizon self = {.bounds = bounds,
                           .error = rounding_error(widest),
                           .next = memory_new(graph->states.count, sizeof(double)),
                           .stale = set_copy(bounds->open)};
    double *values = memory_new(graph->states.count, sizeof(*values));
    SET_EACH(state, question->target)
        values[state] = 1;
    LIST_PUSH(self.layers, values);
    return memory_copy(&self, 1, sizeof(self));
}

void horizon_free(struct horizon *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->layers.count; i++)
        free(self->layers.items[i]);
    free(self->layers.items);
    free(self->next);
    free(self->stale);
    free(self->changed.items);
    free(self);
}
