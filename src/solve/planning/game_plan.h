/* A path to the goal of a STRIPS game, found by the search for plans. */
#ifndef ENTENTE_GAME_PLAN_H
#define ENTENTE_GAME_PLAN_H

#include "entente/coalition/oracle.h"
#include "entente/game/game.h"

struct game_plan;

/* The wages are of the agents, or `by_moves` of the moves. Where one is negative, those moves are
 * left out. */
struct game_plan *game_plan_new(struct game *game, const int64_t *wages, bool by_moves);
void game_plan_free(struct game_plan *self);

/* After a win, it has appended the labels of the path. It gives up if there is none, or after a
 * ration of work. */
enum verdict game_plan_step(struct game_plan *self, int_list *labels);

#endif
