/* What only the symbolic engine offers: games for all coalitions at once. Each agent has a diagram
 * variable that says whether it is hired, and a region that depends on those is a set of pairs of a
 * state and a coalition. Such a region can be mixed and spoiled, but not counted or picked from. */
#ifndef ENTENTE_GAME_DIAGRAM_SPACE_H
#define ENTENTE_GAME_DIAGRAM_SPACE_H

#include "entente/game/layout.h"
#include "entente/game/space.h"

/* The hired agents, and then the others. */
move_order move_order_of_hired(const struct model *model);

const struct layout *diagram_space_layout(const struct space *space);

/* The coalitions with which every start is in a region, or some start if the model lets them pick.
 * In this temporary, variable v stands for the layout's `agent_order[v]`. */
dd diagram_space_coalitions(struct space *space, region starts, region won);

#endif
