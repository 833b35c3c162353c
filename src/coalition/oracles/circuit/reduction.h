/* A smaller circuit of the same function, whose leaves stand for groups of agents. */
#ifndef ENTENTE_CIRCUIT_REDUCTION_H
#define ENTENTE_CIRCUIT_REDUCTION_H

#include "entente/game/circuit.h"

/* An agent, or the AND or the OR of smaller groups. No agent is in two. */
struct group {
    bool needs_all;
    int_list parts; /* empty for an agent */
};

struct reduction {
    struct circuit *circuit;
    LIST(struct group) groups; /* the first are the agents of the whole circuit */
    int_list leaves;           /* the group of each of the reduced circuit's agents */
};

struct reduction reduction_of(const struct circuit *whole);
void reduction_clear(struct reduction *reduction);

#endif
