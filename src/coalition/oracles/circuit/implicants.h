/* For a circuit with negation: whether some part of a coalition meets the goal when it acts alone.
 * That is satisfiability, with everyone else assumed false. */
#ifndef ENTENTE_CIRCUIT_IMPLICANTS_H
#define ENTENTE_CIRCUIT_IMPLICANTS_H

#include "entente/coalition/oracle.h"
#include "entente/game/circuit.h"

struct implicants *implicants_new(const struct circuit *circuit);
void implicants_free(struct implicants *self);

/* Searches a little, and is called again while the verdict is pending. After a win `agents` is such
 * a part, and after a loss a core. */
enum verdict implicants_search(struct implicants *self, const struct set *coalition,
                               struct set *agents);

#endif
