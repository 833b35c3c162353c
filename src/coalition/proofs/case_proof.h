/* A proof by cases that nothing is cheaper, for a game that is given as its graph. */
#ifndef ENTENTE_PROOFS_CASE_PROOF_H
#define ENTENTE_PROOFS_CASE_PROOF_H

#include "entente/coalition/oracle.h"
#include "entente/coalition/proof.h"
#include "entente/coalition/terms.h"

struct case_proof;

/* What is to be shown: with all of `in` and none of `out`, an answer has wages of at least `least`
 * beyond those of `in`. Amounts are written in multiples of `unit`. */
struct case_claim {
    const struct claim *claim;
    const struct terms *terms;
    const struct set *in, *out;
    int64_t least, unit;
};

/* It borrows all that. NULL unless the claim is of the agents of such a game. */
struct case_proof *case_proof_new(struct case_claim goal);
void case_proof_free(struct case_proof *self);

/* Does a little work. A win has put the `cases` into the proof, and counted their cores. It gives
 * up if they are too large, or the graph does not suit. */
enum verdict case_proof_step(struct case_proof *self, json_t *proof, int *core_count);

#endif
