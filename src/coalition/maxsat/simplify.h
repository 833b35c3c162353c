/* A circuit with the same winners and fewer gates. */
#ifndef ENTENTE_MAXSAT_SIMPLIFY_H
#define ENTENTE_MAXSAT_SIMPLIFY_H

#include "entente/game/circuit.h"

/* Returns a new reference: to the circuit itself, if that has cycles, negation or weights. */
struct circuit *circuit_simplified(struct circuit *circuit);

#endif
