/* Proofs that a coalition is the cheapest, for wages and a goal to reach or to keep. doc/formats.md
 * has the format. The two sides share only this header: `certify` belongs to the checkers, and
 * `audit` to nobody. */
#ifndef ENTENTE_COALITION_PROOF_H
#define ENTENTE_COALITION_PROOF_H

#include "entente/base/run.h"
#include "entente/game/circuit.h"
#include "entente/game/game.h"
#include "entente/game/sentence.h"
#include "entente/syntax/formula.h"

#define PROOF_FORMAT "entente proof"

#define PROOF_TOO_LARGE "the proof's regions need more than 10,000,000 numbers"

enum { PROOF_VERSION = 1, PROOF_MOST_NUMBERS = 10000000 };

struct problem;

/* A goal on a model, as conditions. A play wins once it is `met`, if it was `safe` until then. With
 * a safety goal it also wins by being safe for ever. */
struct model_claim {
    struct model *model;
    char *text;
    int met, safe;
    int hazard; /* where the goal has no meaning */
    bool is_safety;
};

/* What is claimed of. A zeroed claim is empty. */
struct claim {
    const struct names *agents;
    double *wages;
    struct set *demanded, *barred;
    bool wants_model; /* set beforehand, for the audit of a proof that took the game as one */

    /* It is of a circuit, of a model, or else of a turn-based game. */
    struct circuit *circuit;
    struct model_claim of_model;
    struct game *game;
    struct formula *goal; /* NULL for the game's own; else `formula_is_reachability` must hold */
};

/* Fills an empty claim, unless the problem is beyond proofs. The caller clears it in any case. */
bool claim_of_problem(struct claim *claim, const struct problem *problem, struct error *error);

/* Makes it a claim of a model, and frees the goal. That may be NULL, with the error set. */
bool claim_of_model(struct claim *claim, struct model *model, struct sentence *goal,
                    struct error *error);

/* NULL for a circuit's or a turn-based game's own goal. */
static inline const char *claim_goal_text(const struct claim *claim)
{
    return claim->goal ? claim->goal->text : claim->of_model.text;
}

/* Says what keeps a problem from having a proof, and returns false. */
bool claim_refuse(struct error *error, const char *obstacle);

static inline void claim_clear(struct claim *claim)
{
    circuit_release(claim->circuit);
    if (claim->of_model.model)
        game_release(&claim->of_model.model->game);
    free(claim->of_model.text);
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
