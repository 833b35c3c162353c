/* Clauses that keep the gates on a cycle from supporting each other. */
#ifndef ENTENTE_MAXSAT_LOOPS_H
#define ENTENTE_MAXSAT_LOOPS_H

#include "entente/game/circuit.h"
#include "entente/sat.h"

/* For a circuit with cycles whose goal has been encoded. It takes over the encoding's literals. */
struct loops *loops_new(struct circuit *circuit, int *literals);
void loops_free(struct loops *self);

/* If the agents of the solver's model do not derive the goal, adds clauses that the model breaks
 * and that lose no winner. Returns how many loops those rule out. */
int loops_refute(struct loops *self, struct sat *sat, const struct set *agents, long *work);

#endif
