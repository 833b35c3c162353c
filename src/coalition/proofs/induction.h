/* The regions of a proof about a model: where the winner wins, and the pairs of a state and a
 * coalition that lose; for a block, the other way round. The pairs bound the cost, so that such a
 * proof needs no cores. */
#ifndef ENTENTE_PROOFS_INDUCTION_H
#define ENTENTE_PROOFS_INDUCTION_H

#include "entente/coalition/proof.h"

struct induction;

/* The claim must outlive it. */
struct induction *induction_new(const struct claim *claim);
void induction_free(struct induction *self);

/* Does a little work, and says whether it is done. Then it has added to the proof its `layout` and
 * `states`, the family, and the region of the answer's players. Those may be NULL, and must stay
 * the same. */
bool induction_step(struct induction *self, const struct set *players, json_t *proof);

#endif
