/* The diagram of a circuit that is a contact network, without a fixpoint. */
#ifndef ENTENTE_CIRCUIT_FRONTIER_H
#define ENTENTE_CIRCUIT_FRONTIER_H

#include "entente/bdd.h"
#include "entente/game/circuit.h"

/* NULL if the circuit is no such network. */
struct frontier_search *frontier_search_new(const struct circuit *circuit);
void frontier_search_free(struct frontier_search *self);

/* Returns how many nodes it has made, or -1 if the network has turned out too wide. */
long frontier_search_step(struct frontier_search *self);

/* From 0 to 1, which it is only at the end. */
double frontier_search_progress(const struct frontier_search *self);

/* At the end. Variable v stands for agent frontier_search_order(self)[v]. */
dd frontier_search_winners(const struct frontier_search *self);
const int *frontier_search_order(const struct frontier_search *self);

#endif
