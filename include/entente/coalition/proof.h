/* Proofs that a coalition is the cheapest, for reachability with wages. doc/formats.md has the
 * format. The two sides share only this header: `certify` belongs to the checkers, and `audit` to
 * nobody. */
#ifndef ENTENTE_COALITION_PROOF_H
#define ENTENTE_COALITION_PROOF_H

#include "entente/base/run.h"
#include "entente/game/circuit.h"
#include "entente/game/game.h"
#include "entente/syntax/formula.h"

#define PROOF_FORMAT "entente proof"

enum { PROOF_VERSION = 1 };

struct problem;

/* What is claimed of. A zeroed claim is empty. */
struct claim {
    const struct names *agents;
    double *wages;
    struct set *demanded, *barred;

    /* It is of a circuit, or else of a game. */
    struct circuit *circuit;
    struct game *game;
    struct formula *goal; /* NULL for the game's own; else `formula_is_reachability` must hold */
};

/* Fills an empty claim, unless the problem is beyond proofs. The caller clears it in any case. */
bool claim_of_problem(struct claim *claim, const struct problem *problem, struct error *error);

/* Says what keeps a problem from having a proof, and returns false. */
bool claim_refuse(struct error *error, const char *obstacle);

static inline void claim_clear(struct claim *claim)
{
    circuit_release(claim->circuit);
    game_release(claim->game);
    formula_free(claim->goal);
    free(claim->wages);
    free(claim->demanded);
    free(claim->barred);
    *claim = (struct claim){0};
}

/* The proof is the run's product. Returns NULL if the problem is beyond proofs. */
struct run *certify_start(const struct problem *problem, struct error *error);

/* Takes over the proof and the claim. Reports `valid` and, if it is not, the `flaw`. */
struct run *audit_start(json_t *proof, struct claim claim);

#endif
