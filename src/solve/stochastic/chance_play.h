/* The moves of a game of chance, as the rows of results. */
#ifndef ENTENTE_CHANCE_PLAY_H
#define ENTENTE_CHANCE_PLAY_H

#include "entente/game/chance_graph.h"

/* A new row for a choice in a state and one of its outcomes: the `agent` if anyone had a choice,
 * the `move`, and what has changed as the `outcome`, with its `chance`. */
json_t *chance_describe_move(const struct chance_graph *graph, int state, int choice, int outcome);

#endif
