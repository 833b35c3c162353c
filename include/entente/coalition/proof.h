/* Proofs that a coalition or a block is the cheapest, for wages and a goal to reach or to keep.
 * doc/formats.md has the format. The two sides share only this header: `certify` belongs to the
 * checkers, and `audit` to nobody.
 *
 * A block is a winner of the dual problem, whose cores are attacks. So the two kinds of proof have
 * one shape, and the regions of winners and of losers trade places. */
#ifndef ENTENTE_COALITION_PROOF_H
#define ENTENTE_COALITION_PROOF_H

#include "entente/base/run.h"
#include "entente/game/circuit.h"
#include "entente/game/game.h"
#include "entente/game/sentence.h"
#include "entente/syntax/formula.h"

#define PROOF_FORMAT "entente proof"

#define PROOF_TOO_LARGE "the proof's regions need more than 10,000,000 numbers"

/* A block has a version of its own, so that no older reader takes it for a winner. */
enum { PROOF_VERSION = 1, PROOF_VERSION_OF_BLOCKS = 2, PROOF_MOST_NUMBERS = 10000000 };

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
    bool is_block;
    bool of_moves; /* the `agents` are moves, and everyone plays together by those of a set */
    struct set *always, *never; /* the attackers whom no block changes; empty unless it is one */
    bool wants_model; /* set beforehand, for the audit of a proof that took the game as one */

    /* It is of a circuit, of a model, or else of a turn-based game. */
    struct circuit *circuit;
    struct model_claim of_model;
    struct game *game;
    struct formula *goal; /* NULL for the game's own; else `formula_is_reachability` must hold */
};

/* Fills an empty claim, unless the problem is beyond proofs. The caller clears it in any case. */
bool claim_of_problem(struct claim *claim, const struct problem *problem, struct error *error);

/* Makes it a claim of a turn-based game, with the text of a goal to reach or else NULL. */
bool claim_of_game(struct claim *claim, struct game *game, const char *goal, struct error *error);

/* Makes it a claim of a model, and frees the goal. That may be NULL, with the error set. */
bool claim_of_model(struct claim *claim, struct model *model, struct sentence *goal,
                    struct error *error);

/* NULL for a circuit's or a turn-based game's own goal. */
static inline const char *claim_goal_text(const struct claim *claim)
{
    return claim->goal ? claim->goal->text : claim->of_model.text;
}

/* What the proof is `for`, and the fields that have the answer's region, the cores and the family.
 */
struct proof_form {
    int version;
    const char *aim, *region, *cores, *family;
};

static inline struct proof_form claim_form(const struct claim *claim)
{
    if (!claim->is_block)
        return (struct proof_form){.version = PROOF_VERSION,
                                   .aim = "winning",
                                   .region = "winner",
                                   .cores = "cores",
                                   .family = "losers"};
    return (struct proof_form){.version = PROOF_VERSION_OF_BLOCKS,
                               .aim = claim->of_moves ? "moves" : "block",
                               .region = "trap",
                               .cores = "attacks",
                               .family = "winners"};
}

/* A new set of those who play for the goal, if this is the answer. */
static inline struct set *claim_players(const struct claim *claim, const struct set *answer)
{
    struct set *players = claim->is_block ? set_complement(answer) : set_copy(answer);
    set_subtract(players, claim->never);
    set_unite(players, claim->always);
    return players;
}

/* The same, if the answer is everyone outside a set. */
static inline struct set *claim_players_without(const struct claim *claim, const struct set *core)
{
    struct set *others = set_complement(core);
    struct set *players = claim_players(claim, others);
    free(others);
    return players;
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
    free(claim->always);
    free(claim->never);
    *claim = (struct claim){0};
}

/* The proof is the run's product. Returns NULL if the problem is beyond proofs. */
struct run *certify_start(const struct problem *problem, struct error *error);

/* Takes over the proof and the claim. Reports `valid` and, if it is not, the `flaw`. */
struct run *audit_start(json_t *proof, struct claim claim);

#endif
