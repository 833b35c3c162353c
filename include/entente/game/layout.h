/* Where a model's variables and actions are among the variables of diagrams. Both are *items*: the
 * variables by their numbers, and then each agent's action. */
#ifndef ENTENTE_GAME_LAYOUT_H
#define ENTENTE_GAME_LAYOUT_H

#include "entente/game/model.h"

/* Each bit has a twin in the diagram variable after it. That of a state's bit is its next value,
 * and that of an action's bit is what the agent would choose if it were hired. */
struct layout {
    int_list *bits;       /* by item, from the lowest bit */
    int *hired;           /* by agent: the variable that says so */
    int_list agent_order; /* as those variables come */
    int item_count, end;
};

struct layout layout_new(const struct model *model);
void layout_free(struct layout *layout);

#endif
