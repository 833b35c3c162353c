/* The order in which the states of a stochastic game are solved, and the value of one that lies on
 * no cycle but its own loops (topological value iteration). */
#include "bounds.h"

#include <assert.h>

#include "entente/base/components.h"

bool bounds_of_choice(const struct bounds *self, int state, int choice, double worth[2])
{
    const struct chance_graph *graph = self->graph;
    const int *targets = graph->targets.items;
    const double *chances = graph->chances.items;
    const int first = graph->first_outcome.items[choice];
    const int end = graph->first_outcome.items[choice + 1];

    /* The other chances are added up, since 1 less the loop's would lose its digits. */
    double leaving = 0;
    double staying = 0;
    for (int i = first; i < end; i++)
        *(targets[i] == state ? &staying : &leaving) += chances[i];
    if (leaving == 0)
        return false;

    const double reward = self->question.rewards ? self->question.rewards[choice] : 0;
    double lower = reward > 0 ? reward * (1 + staying / leaving) : 0;
    double upper = lower;
    for (int i = first; i < end; i++) {
        if (targets[i] == state)
            continue;
        const double weight = chances[i] / leaving;
        lower += weight * self->values[LOWER][targets[i]];
        upper += weight * self->values[UPPER][targets[i]];
    }
    worth[LOWER] = bound_widen(LOWER, lower, rounding_error(end - first));
    worth[UPPER] = bound_widen(UPPER, upper, rounding_error(end - first));
    return true;
}

void bounds_update(struct bounds *self, int state)
{
    const int first = self->graph->first_choice.items[state];
    const int end = self->graph->first_choice.items[state + 1];
    const enum bound own = bounds_own(self, state);
    const enum bound other = bound_opposite(own);
    double best = own == LOWER ? 0 : INFINITY; /* by the other bound */
    for (int choice = first; choice < end; choice++) {
        double worth[2];
        if (!bounds_of_choice(self, state, choice, worth)) {
            assert(own == self->inner); /* or else the graph would have decided the state */
            continue;
        }
        if (bound_is_tighter(own, worth[own], self->values[own][state])) {
            self->values[own][state] = worth[own];
            self->choices[state] = choice;
        }
        if (bound_is_tighter(own, worth[other], best))
            best = worth[other];
    }
    if (bound_is_tighter(other, best, self->values[other][state]))
        self->values[other][state] = best;
    self->work +=
        4L * (1 + self->graph->first_outcome.items[end] - self->graph->first_outcome.items[first]);
}

static int count_levels(const struct bounds *self, const int *components, const int *first,
                        const int *targets)
{
    const int count = self->graph->states.count;
    const struct adjacency *members = &self->components;
    int *levels = memory_new(count, sizeof(*levels));
    int most = 0;
    for (int component = 0; component < count; component++) {
        int level = 0;
        for (int i = members->first[component]; i < members->first[component + 1]; i++)
            for (int edge = first[members->items[i]]; edge < first[members->items[i] + 1]; edge++)
                if (levels[components[targets[edge]]] > level)
                    level = levels[components[targets[edge]]];
        levels[component] = level + (members->first[component + 1] - members->first[component] > 1);
        most = levels[component] > most ? levels[component] : most;
    }
    free(levels);
    return most;
}

int bounds_order(struct bounds *self)
{
    const struct chance_graph *graph = self->graph;
    const int count = graph->states.count;
    const int *first_choice = graph->first_choice.items;
    const int *first_outcome = graph->first_outcome.items;
    int *first = memory_new(count + 1, sizeof(*first));
    int *targets = memory_new(graph->targets.count, sizeof(*targets));
    int edges = 0;
    for (int state = 0; state < count; state++) {
        const int end = set_has(self->open, state) ? first_outcome[first_choice[state + 1]] : 0;
        for (int i = first_outcome[first_choice[state]]; i < end; i++)
            if (set_has(self->open, graph->targets.items[i]))
                targets[edges++] = graph->targets.items[i];
        first[state + 1] = edges;
    }

    int *components = components_find(count, first, targets);
    for (int state = 0; state < count; state++)
        if (!set_has(self->open, state))
            components[state] = -1;
    self->components = adjacency_group(count, components, NULL, count);
    const int levels = count_levels(self, components, first, targets);
    free(first);
    free(targets);

    self->places = components;
    for (int place = 0; place < self->components.first[count]; place++)
        self->places[self->components.items[place]] = place;
    self->work += 8L * count + 6L * edges;
    return levels;
}
