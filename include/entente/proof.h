/* Proofs that a coalition is the cheapest, for reachability with wages. doc/formats.md has the
 * format. The two sides share only this header: `certify` belongs to the checkers, and `audit` to
 * nobody. */
#ifndef ENTENTE_PROOF_H
#define ENTENTE_PROOF_H

#include "entente/formula.h"
#include "entente/game.h"
#include "entente/run.h"

#define PROOF_FORMAT "entente proof"

enum { PROOF_VERSION = 1 };

struct arena;

/* What is claimed of. A run takes it all over. */
struct claim {
    struct game *game;
    struct formula *goal; /* NULL for the game's own; else `formula_is_reachability` must hold */
    double *wages;
};

/* The proof is the run's product. The arena is that of the claim's game and goal. */
struct run *certify_start(struct arena *arena, struct claim claim, struct error *error);

/* Takes over the proof. Reports `valid` and, if it is not, the `flaw`. */
struct run *audit_start(json_t *proof, struct claim claim);

#endif
