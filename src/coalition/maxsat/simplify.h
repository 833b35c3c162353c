/* Circuits that make simpler clauses. */
#ifndef ENTENTE_MAXSAT_SIMPLIFY_H
#define ENTENTE_MAXSAT_SIMPLIFY_H

#include "entente/game/circuit.h"

/* Returns a new reference: to the circuit itself, if that has cycles, negation or weights. */
struct circuit *circuit_simplified(struct circuit *circuit);

/* A new circuit without negation, in which every negated agent holds. Whoever wins the original
 * wins it. */
struct circuit *circuit_without_negation(const struct circuit *circuit);

#endif
