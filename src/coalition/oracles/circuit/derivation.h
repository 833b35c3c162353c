/* What a set of agents derives in a circuit: forward chaining, with a counter for each gate. */
#ifndef ENTENTE_CIRCUIT_DERIVATION_H
#define ENTENTE_CIRCUIT_DERIVATION_H

#include "entente/base/adjacency.h"
#include "entente/game/circuit.h"

/* A gate and its negation are derived apart, each from its own literals. Arrays are by literal. */
struct derivation {
    const struct circuit *circuit;
    struct adjacency users; /* the wires that read each literal, as places in `wires` */
    struct wire *wires;     /* each with the literal that it feeds */
    int_list gates;         /* the gates' literals that bear on the goal */
    int64_t *lacking;       /* the weight that a gate has yet to gain */
    int *times;             /* places on the trail; -1 for a literal that is not derived */
    int_list trail;
    int head; /* the literals before it on the trail have been passed on */
    long work;
};

void derivation_init(struct derivation *self, const struct circuit *circuit);
void derivation_clear(struct derivation *self);

/* Begins again from a coalition. If it is `exact`, a negated agent holds unless it is a member.
 * Otherwise every negated agent holds, so that all that any part of it derives is derived. */
void derivation_begin(struct derivation *self, const struct set *coalition, bool exact);

/* Passes on the literals that are waiting: those that wait now, or all until the goal holds. */
void derivation_advance_layer(struct derivation *self);
bool derivation_reaches_goal(struct derivation *self);

void derivation_hire(struct derivation *self, int agent);

/* Adds an agent to a loser that has been passed on in full, unless that would make it win. */
bool derivation_try_hiring(struct derivation *self, int agent);

/* For such a loser, a new core: the leaves at the rim of an unfounded set around the goal. */
struct set *derivation_frontier(struct derivation *self);

/* Once the goal is derived: replaces a set by the agents on whom one derivation of it rests. */
void derivation_support(struct derivation *self, struct set *agents);

/* The same for the agents on whose absence it rests. */
void derivation_absentees(struct derivation *self, struct set *agents);

/* A new list of the gates of a circuit without negation, as everyone together derives them. */
int_list derivation_sequence(const struct circuit *circuit);

static inline bool derivation_has(const struct derivation *self, int literal)
{
    return self->times[literal] >= 0;
}

static inline int derivation_fan_out(const struct derivation *self, int literal)
{
    return self->users.first[literal + 1] - self->users.first[literal];
}

#endif
