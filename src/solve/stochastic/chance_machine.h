/* Strategies in a game of chance as machines, whose guards speak of its variables and labels. */
#ifndef ENTENTE_CHANCE_MACHINE_H
#define ENTENTE_CHANCE_MACHINE_H

#include "entente/solve/chance.h"

/* An action as its agent names it. */
const char *chance_action_name(const struct game *game, int label);

struct chance_machine;

/* The appraiser must have kept the coalition's strategy. Both must outlive it. */
struct chance_machine *chance_machine_new(const struct appraiser *appraiser,
                                          const struct set *coalition);
void chance_machine_free(struct chance_machine *self);

/* Does a little work, and says whether it is over. */
bool chance_machine_step(struct chance_machine *self);

/* Then: a new text of the machine, with its size in the result; or NULL, and `no_machine` says why.
 */
json_t *chance_machine_finish(struct chance_machine *self, json_t *result);

#endif
