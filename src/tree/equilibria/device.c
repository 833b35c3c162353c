/* The separation oracle for the incentive constraints of an extensive-form correlated equilibrium
 * (von Stengel and Forges 2008). For each recommendation, it finds a best response to the profiles
 * that make it, from that information set on, and compares that with obeying. */
#include "device.h"

#include <math.h>

#include "entente/tree/profile.h"

void device_add(struct device *device, const int_list *pures)
{
    const int players = device->tree->players.count;
    const struct pure_profile drawn = {.pures = memory_new(players, sizeof(int_list)),
                                       .values = memory_new(players, sizeof(double *))};
    for (int player = 0; player < players; player++)
        for (int i = 0; i < pures[player].count; i++)
            LIST_PUSH(drawn.pures[player], pures[player].items[i]);
    LIST_PUSH(device->profiles, drawn);
}

void device_free(struct device *device)
{
    for (int i = 0; i < device->profiles.count; i++) {
        const struct pure_profile *drawn = &device->profiles.items[i];
        for (int player = 0; player < device->tree->players.count; player++) {
            free(drawn->pures[player].items);
            free(drawn->values[player]);
        }
        free(drawn->pures);
        free(drawn->values);
    }
    free(device->profiles.items);
}

double *device_profile(const struct device *device, const struct pure_profile *drawn)
{
    double *profile = profile_new(device->tree);
    for (int player = 0; player < device->tree->players.count; player++)
        profile_set_pure(device->tree, profile, player, &drawn->pures[player]);
    return profile;
}

/* Sequences are numbered breadth first, so those below a range are a range on each level. */
void sequences_below(const struct treeplex *treeplex, int first, int end, int_list *sequences)
{
    sequences->count = 0;
    for (; first < end; first = treeplex->first[treeplex->below[first]],
                        end = treeplex->first[treeplex->below[end]])
        for (int sequence = first; sequence < end; sequence++)
            LIST_PUSH(*sequences, sequence);
}

/* One player's part of the work. Its vectors are zero between triggers. */
struct separation {
    const struct treeplex *treeplex;
    const struct strategy_class *strategies; /* what a deviation must be part of, or NULL */
    int_list *holders;                       /* by sequence: the profiles that play it */
    double *values,
        *in_subtree; /* of the sequences from the trigger's set on; 1 for each of them */
    int *choices;
    int_list below, pure;
    struct deviation deviation;
};

/* A best response from the set on, by backward induction. Returns its value. */
static double deviate_freely(struct separation *self, int set)
{
    const struct treeplex *treeplex = self->treeplex;
    for (int i = self->below.count - 1; i >= 0; i--) {
        const int sequence = self->below.items[i];
        const int owner = treeplex->owner[sequence];
        /* A set's sequences come last to first, and among equals the first wins. */
        if (sequence + 1 == treeplex->first[owner + 1] ||
            self->values[sequence] >= self->values[self->choices[owner]])
            self->choices[owner] = sequence;
        if (sequence == treeplex->first[owner] && owner != set)
            self->values[treeplex->parent[owner]] += self->values[self->choices[owner]];
    }
    int_list *sequences = &self->deviation.sequences;
    sequences->count = 0;
    LIST_PUSH(*sequences, self->choices[set]);
    for (int i = 0; i < sequences->count; i++)
        TREEPLEX_BELOW(below, treeplex, sequences->items[i])
            LIST_PUSH(*sequences, self->choices[below]);
    return self->values[self->choices[set]];
}

/* The best of the members that get to the trigger's set. */
static double deviate_within_class(struct separation *self)
{
    int_list *sequences = &self->deviation.sequences;
    double best = -INFINITY;
    for (int member = 0; member < self->strategies->count; member++) {
        strategy_class_member(self->strategies, member, &self->pure);
        if (treeplex_sum(&self->pure, self->in_subtree) == 0)
            continue;
        const double value = treeplex_sum(&self->pure, self->values);
        if (value <= best)
            continue;
        best = value;
        sequences->count = 0;
        for (int i = 0; i < self->pure.count; i++)
            if (self->in_subtree[self->pure.items[i]] > 0)
                LIST_PUSH(*sequences, self->pure.items[i]);
    }
    return best;
}

static void find_deviation(const struct device *device, struct separation *self, int trigger)
{
    const int player = self->deviation.player;
    const int set = self->treeplex->owner[trigger];
    double obedient = 0;
    sequences_below(self->treeplex, self->treeplex->first[set], self->treeplex->first[set + 1],
                    &self->below);
    for (int i = 0; i < self->below.count; i++)
        self->in_subtree[self->below.items[i]] = 1;
    /* The values are weighted by the profiles' probabilities, and not conditioned on the trigger,
     * as in the program's rows. */
    for (int held = 0; held < self->holders[trigger].count; held++) {
        const struct pure_profile *drawn =
            &device->profiles.items[self->holders[trigger].items[held]];
        const int_list *pure = &drawn->pures[player];
        for (int i = 0; i < self->below.count; i++)
            self->values[self->below.items[i]] +=
                drawn->probability * drawn->values[player][self->below.items[i]];
        for (int i = 0; i < pure->count; i++)
            obedient += drawn->probability * self->in_subtree[pure->items[i]] *
                        drawn->values[player][pure->items[i]];
    }
    self->deviation.trigger = trigger;
    self->deviation.gain =
        (self->strategies ? deviate_within_class(self) : deviate_freely(self, set)) - obedient;
    for (int i = 0; i < self->below.count; i++)
        self->values[self->below.items[i]] = self->in_subtree[self->below.items[i]] = 0;
}

void device_best_deviations(struct device *device, int player,
                            void (*visit)(void *context, const struct deviation *deviation),
                            void *context)
{
    const struct treeplex *treeplex = &device->tree->players.items[player].treeplex;
    struct separation self = {
        .treeplex = treeplex,
        .strategies = device->options->within_class ? device->options->classes[player] : NULL,
        .holders = memory_new(treeplex->sequence_count, sizeof(int_list)),
        .values = treeplex_vector(treeplex),
        .in_subtree = treeplex_vector(treeplex),
        .choices = memory_new(treeplex->set_count, sizeof(int)),
        .deviation.player = player};
    for (int number = 0; number < device->profiles.count; number++) {
        const struct pure_profile *drawn = &device->profiles.items[number];
        if (drawn->probability <= 0)
            continue;
        if (!drawn->values[player]) {
            double *profile = device_profile(device, drawn);
            drawn->values[player] = profile_counterfactual_values(device->tree, profile, player);
            free(profile);
        }
        for (int i = 1; i < drawn->pures[player].count; i++)
            LIST_PUSH(self.holders[drawn->pures[player].items[i]], number);
    }
    for (int trigger = 1; trigger < treeplex->sequence_count; trigger++) {
        if (self.holders[trigger].count > 0) {
            find_deviation(device, &self, trigger);
            visit(context, &self.deviation);
        }
        free(self.holders[trigger].items);
    }
    free(self.holders);
    free(self.values);
    free(self.in_subtree);
    free(self.choices);
    free(self.below.items);
    free(self.pure.items);
    free(self.deviation.sequences.items);
}
