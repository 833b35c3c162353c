/* A circuit as a contact network: its goal holds if closed switches lead from a source to a sink.
 */
#ifndef ENTENTE_CIRCUIT_SWITCHES_H
#define ENTENTE_CIRCUIT_SWITCHES_H

#include "entente/base/adjacency.h"
#include "entente/game/circuit.h"

/* Switch 0 is the source at the start of a wire, and the sink at its end. */
enum { TERMINAL = 0 };

struct switches {
    int agent_count;
    int_list owners;   /* the agent that closes each switch; -1 for the terminal */
    int_list from, to; /* of each wire */
};

/* NULL if the circuit has other gates than ORs, and ANDs of agents and at most one gate; or if a
 * switch would lead to very many. */
struct switches *switches_of(const struct circuit *circuit);
void switches_free(struct switches *self);

/* An order of the agents in which few that are still to come are wired to those that are past. */
struct layout_of_switches {
    int *order;
    double cost; /* a guess at the size of the diagram */
};

/* A wider beam finds a better one. The order is NULL if the watchdog cut in. */
struct layout_of_switches switches_lay_out(const struct switches *switches, int beam);

#endif
