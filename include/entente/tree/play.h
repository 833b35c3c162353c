/* A play of a tree. A choice is the position of an action in its information set, and what chance
 * decides is the outcome. */
#ifndef ENTENTE_TREE_PLAY_H
#define ENTENTE_TREE_PLAY_H

#include "entente/base/play.h"
#include "entente/tree/machine_player.h"

/* Those whom the user does not move follow the machine, or else draw from the `strategies`, which
 * are as in subtree.h. Both may be NULL. They and the tree must outlive the play. Returns NULL if
 * the machine is not a player of the tree. */
struct play *tree_play_new(const struct tree *tree, const json_t *strategies,
                           const struct machine *machine, uint64_t seed, struct error *error);

/* NULL if it has no machine. */
const struct machine_player *tree_play_machine(const struct play *play);

#endif
