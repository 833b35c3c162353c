/* A model through the interface of game.h.
 *
 * The mover of a state is the one agent that has a choice there, or else one that does not wait.
 * A move is labelled by that agent's action. Where several have a choice the mover is
 * GAME_EVERYONE, and the joint actions are numbered as by a stepper, after all the other labels. */
#ifndef ENTENTE_GAME_MODEL_GAME_H
#define ENTENTE_GAME_MODEL_GAME_H

#include "entente/game/model.h"

/* The operations of a model's own `game`, but for `describe` and `free`. */
extern const struct game_ops model_game_ops;

/* Finds the starts, unless they are known. Fails if there are none or more than `most`, or if the
 * search is too long. */
bool model_list_starts(struct model *model, int most);

/* Frees what those operations have worked out and can work out again. */
void model_shed(struct model *model);

/* A *view* is a new game with a model's moves, and with features as its facts. The first of those
 * are the conditions given, and the very first is its goal. The starts must have been listed.
 *
 * A view that is made `turn_based` is only assumed to be so, unless the model `takes_turns`. */
struct game *model_view(struct model *model, const int_list *conditions, bool turn_based);

/* What the moves listed so far have shown against that assumption, as a constant; or NULL. */
const char *model_view_obstacle(const struct game *view);

#endif
