/* A game in which offers are agents. After a move that is on offer, play passes a gate for each
 * such offer, where that offer decides. Two more agents stand for the coalition and for its
 * opponents. */
#ifndef ENTENTE_GAME_GATES_H
#define ENTENTE_GAME_GATES_H

#include "entente/coalition/offers.h"

/* The offers are the first agents, and these follow. */
enum { GATED_SYSTEM, GATED_ENVIRONMENT, GATED_SIDES };

struct game *gated_game(struct game *base, const struct set *coalition, const struct offer *offers,
                        int count);

#endif
