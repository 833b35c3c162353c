/* The two engines. Each makes a space that has yet to be explored. */
#ifndef ENTENTE_SPACE_ENGINES_H
#define ENTENTE_SPACE_ENGINES_H

#include "entente/game/space.h"

struct space *listed_space_new(struct model *model);
struct space *diagram_space_new(struct model *model);

/* Takes some random walks if they are worth their cost, and says whether it did. */
bool listed_take_census(struct space *space);

/* At least about this much, given that there are at least so many states. */
double listed_effort_left(const struct space *space, double states_known);

#endif
