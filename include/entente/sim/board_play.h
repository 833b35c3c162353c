/* A Tileworld played by hand, one agent's move at a time. */
#ifndef ENTENTE_SIM_BOARD_PLAY_H
#define ENTENTE_SIM_BOARD_PLAY_H

#include "entente/base/play.h"
#include "entente/sim/board.h"

/* Only the team is on the board, which must outlive the play. Returns NULL if the team is empty. */
struct play *board_play_new(const struct board *board, const struct set *team, struct error *error);

#endif
