/* Where a model's variables and actions are among the variables of diagrams. Both are *items*: the
 * variables by their numbers, and then each agent's action. */
#ifndef ENTENTE_GAME_LAYOUT_H
#define ENTENTE_GAME_LAYOUT_H

#include "entente/game/model.h"

/* The next value of a state's bit is in the diagram variable after it. */
struct layout {
    int_list *bits; /* by item, from the lowest bit */
    int item_count, end;
};

struct layout layout_new(const struct model *model);
void layout_free(struct layout *layout);

#endif
