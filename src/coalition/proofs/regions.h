/* The regions of a proof: where a winner wins, and where the opponents of a loser hold out. They
 * are lists of positions or else, if that is quicker, diagrams with a variable for each
 * proposition. */
#ifndef ENTENTE_PROOFS_REGIONS_H
#define ENTENTE_PROOFS_REGIONS_H

#include "entente/coalition/proof.h"

struct regions;

/* What a region is to show of those who play for the goal, or of the moves that everyone may make.
 */
struct lemma {
    struct set *players;
    bool wins;
};

typedef LIST(struct lemma) lemma_list;

/* For a claim of a turn-based game. */
struct regions *regions_new(const struct claim *claim);
void regions_free(struct regions *self);

/* Does a little work. At the end it lends a list with the region of each lemma, and has added to
 * the proof the `facts` and `positions` that those refer to. The lemmas must stay the same. */
const json_t *regions_step(struct regions *self, const lemma_list *lemmas, json_t *proof);

#endif
