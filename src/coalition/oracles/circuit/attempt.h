/* An attempt at a circuit's winning family, in one order of its agents. */
#ifndef ENTENTE_CIRCUIT_ATTEMPT_H
#define ENTENTE_CIRCUIT_ATTEMPT_H

#include "entente/bdd.h"
#include "entente/game/circuit.h"

/* It borrows the circuit, and takes over the order. With `is_literal`, the winners are just those
 * who make the goal true, and not all that contain them. */
struct attempt *attempt_new(const struct circuit *circuit, int *order, bool is_literal);
void attempt_free(struct attempt *self);

/* Does one thing, unless that takes more than so many nodes or the watchdog cuts in. */
void attempt_step(struct attempt *self, long nodes);

/* From 0 to 1, which it is only at the end. */
double attempt_progress(const struct attempt *self);

/* At the end. Variable v stands for agent attempt_order(self)[v]. */
dd attempt_winners(const struct attempt *self);
const int *attempt_order(const struct attempt *self);

#endif
