#include "device.h"

#include <math.h>

#include "entente/tree/profile.h"

void device_add(struct device *device, const int_list *pures)
{
    const int players = device->tree->players.count;
    const struct ticket ticket = {.pures = memory_new(players, sizeof(int_list)),
                                  .harvests = memory_new(players, sizeof(double *))};
    for (int player = 0; player < players; player++)
        for (int i = 0; i < pures[player].count; i++)
            LIST_PUSH(ticket.pures[player], pures[player].items[i]);
    LIST_PUSH(device->tickets, ticket);
}

void device_free(struct device *device)
{
    for (int i = 0; i < device->tickets.count; i++) {
        const struct ticket *ticket = &device->tickets.items[i];
        for (int player = 0; player < device->tree->players.count; player++) {
            free(ticket->pures[player].items);
            free(ticket->harvests[player]);
        }
        free(ticket->pures);
        free(ticket->harvests);
    }
    free(device->tickets.items);
}

double *ticket_profile(const struct device *device, const struct ticket *ticket)
{
    double *profile = profile_new(device->tree);
    for (int player = 0; player < device->tree->players.count; player++)
        profile_set_pure(device->tree, profile, player, &ticket->pures[player]);
    return profile;
}

void list_below(const struct treeplex *treeplex, int first, int end, int_list *sequences)
{
    sequences->count = 0;
    for (; first < end; first = treeplex->first[treeplex->below[first]],
                        end = treeplex->first[treeplex->below[end]])
        for (int sequence = first; sequence < end; sequence++)
            LIST_PUSH(*sequences, sequence);
}

/* One player's part of the work. Its vectors are zero between triggers. */
struct tempter {
    const struct treeplex *treeplex;
    const struct strategy_class *strategy_class; /* what a deviation must be part of, or NULL */
    int_list *holders;                           /* by sequence: the tickets that play it */
    double *values, *members; /* of the sequences from the trigger's set on; 1 for each of them */
    int *choices;
    int_list below, pure;
    struct temptation temptation;
};

static double deviate_freely(struct tempter *self, int set)
{
    const struct treeplex *treeplex = self->treeplex;
    for (int i = self->below.count - 1; i >= 0; i--) {
        const int sequence = self->below.items[i];
        const int owner = treeplex->owner[sequence];
        if (sequence + 1 == treeplex->first[owner + 1] ||
            self->values[sequence] >= self->values[self->choices[owner]])
            self->choices[owner] = sequence;
        if (sequence == treeplex->first[owner] && owner != set)
            self->values[treeplex->parent[owner]] += self->values[self->choices[owner]];
    }
    int_list *sequences = &self->temptation.sequences;
    sequences->count = 0;
    LIST_PUSH(*sequences, self->choices[set]);
    for (int i = 0; i < sequences->count; i++)
        TREEPLEX_BELOW(below, treeplex, sequences->items[i])
            LIST_PUSH(*sequences, self->choices[below]);
    return self->values[self->choices[set]];
}

static double deviate_within_class(struct tempter *self)
{
    int_list *sequences = &self->temptation.sequences;
    double best = -INFINITY;
    for (int member = 0; member < self->strategy_class->count; member++) {
        strategy_class_member(self->strategy_class, member, &self->pure);
        if (treeplex_sum(&self->pure, self->members) == 0 ||
            treeplex_sum(&self->pure, self->values) <= best)
            continue;
        best = treeplex_sum(&self->pure, self->values);
        sequences->count = 0;
        for (int i = 0; i < self->pure.count; i++)
            if (self->members[self->pure.items[i]] > 0)
                LIST_PUSH(*sequences, self->pure.items[i]);
    }
    return best;
}

static void tempt(const struct device *device, struct tempter *self, int trigger)
{
    const int player = self->temptation.player;
    const int set = self->treeplex->owner[trigger];
    double obedient = 0;
    list_below(self->treeplex, self->treeplex->first[set], self->treeplex->first[set + 1],
               &self->below);
    for (int i = 0; i < self->below.count; i++)
        self->members[self->below.items[i]] = 1;
    for (int held = 0; held < self->holders[trigger].count; held++) {
        const struct ticket *ticket = &device->tickets.items[self->holders[trigger].items[held]];
        const int_list *pure = &ticket->pures[player];
        for (int i = 0; i < self->below.count; i++)
            self->values[self->below.items[i]] +=
                ticket->probability * ticket->harvests[player][self->below.items[i]];
        for (int i = 0; i < pure->count; i++)
            obedient += ticket->probability * self->members[pure->items[i]] *
                        ticket->harvests[player][pure->items[i]];
    }
    self->temptation.trigger = trigger;
    self->temptation.gain =
        (self->strategy_class ? deviate_within_class(self) : deviate_freely(self, set)) - obedient;
    for (int i = 0; i < self->below.count; i++)
        self->values[self->below.items[i]] = self->members[self->below.items[i]] = 0;
}

static void note_holders(const struct device *device, int player, int_list *holders)
{
    for (int number = 0; number < device->tickets.count; number++) {
        const struct ticket *ticket = &device->tickets.items[number];
        if (ticket->probability > 0 && !ticket->harvests[player]) {
            double *profile = ticket_profile(device, ticket);
            ticket->harvests[player] = profile_harvest(device->tree, profile, player);
            free(profile);
        }
        for (int i = 1; ticket->probability > 0 && i < ticket->pures[player].count; i++)
            LIST_PUSH(holders[ticket->pures[player].items[i]], number);
    }
}

void device_tempt(struct device *device, int player,
                  void (*visit)(void *context, const struct temptation *temptation), void *context)
{
    const struct treeplex *treeplex = &device->tree->players.items[player].treeplex;
    struct tempter self = {
        .treeplex = treeplex,
        .strategy_class = device->options->within_class ? device->options->classes[player] : NULL,
        .holders = memory_new(treeplex->sequence_count, sizeof(int_list)),
        .values = treeplex_vector(treeplex),
        .members = treeplex_vector(treeplex),
        .choices = memory_new(treeplex->set_count, sizeof(int)),
        .temptation.player = player};
    note_holders(device, player, self.holders);
    for (int trigger = 1; trigger < treeplex->sequence_count; trigger++) {
        if (self.holders[trigger].count > 0) {
            tempt(device, &self, trigger);
            visit(context, &self.temptation);
        }
        free(self.holders[trigger].items);
    }
    free(self.holders);
    free(self.values);
    free(self.members);
    free(self.choices);
    free(self.below.items);
    free(self.pure.items);
    free(self.temptation.sequences.items);
}
