/* The regions of a proof: where a winner wins, and where the opponents of a loser hold out. They
 * are lists of positions or else, if that is quicker, diagrams with a variable for each
 * proposition. */
#ifndef ENTENTE_PROOFS_REGIONS_H
#define ENTENTE_PROOFS_REGIONS_H

#include "entente/solve/goal.h"

struct regions;

struct regions *regions_new(struct game *game, const struct formula *goal);
void regions_free(struct regions *self);

/* Does a little work, and says whether it is done. Then it has added to the proof the region of the
 * winner, which may be NULL, and to each entry of its `cores` that of the others. It also adds the
 * `facts` and `positions` that those refer to. The winner and the cores must stay the same. */
bool regions_step(struct regions *self, const struct set *winner, const set_list *cores,
                  json_t *proof);

#endif
