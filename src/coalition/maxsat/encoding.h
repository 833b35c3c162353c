/* A circuit without weights as clauses. */
#ifndef ENTENTE_MAXSAT_ENCODING_H
#define ENTENTE_MAXSAT_ENCODING_H

#include "entente/game/circuit.h"
#include "entente/sat.h"

/* Whether the clauses would be few enough. */
bool circuit_can_be_encoded(const struct circuit *circuit);

/* Adds clauses by which a literal of the circuit holds, and returns a new array of the solver's
 * literal for each of the circuit's. Those of the `agents` are new unless they are given. Gates on
 * a cycle may support each other. That is right for a negated goal, and otherwise allows more than
 * the circuit does. */
int *circuit_encode(struct sat *sat, const struct circuit *circuit, int goal, const int *agents);

#endif
