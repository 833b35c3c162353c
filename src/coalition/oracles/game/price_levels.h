/* The winning family of a turn-based game, by what the plays may cost. */
#ifndef ENTENTE_GAME_PRICE_LEVELS_H
#define ENTENTE_GAME_PRICE_LEVELS_H

#include "entente/solve/arena_state.h"

/* It borrows the arena and the prices. */
struct price_levels *price_levels_new(struct arena *arena, const int64_t *prices);
void price_levels_free(struct price_levels *self);

/* After a round, `winners` has the coalitions whose plays cost at most `price`, which rises from
 * one round to the next. At the end there is nothing new. */
enum family_state price_levels_step(struct price_levels *self, int64_t *price, dd *winners);

#endif
