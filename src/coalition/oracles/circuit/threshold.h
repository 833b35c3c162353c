/* The diagram of a threshold gate, from those of its inputs. */
#ifndef ENTENTE_CIRCUIT_THRESHOLD_H
#define ENTENTE_CIRCUIT_THRESHOLD_H

#include "entente/bdd.h"
#include "entente/game/circuit.h"

/* Stores it in a slot. `values` has the diagram of each node that the gate reads. Returns false if
 * it was cut short, by the watchdog or after so many nodes. */
bool threshold_diagram(dd *slot, const struct circuit_node *gate, const dd *values, long nodes);

#endif
