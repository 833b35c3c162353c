/* The first steps of a model, as a game in extensive form.
 *
 * In each step the players that have a choice move in their order, and none sees another's move. A
 * player recalls all that it has observed, what it could do and what it did. Chance draws the
 * start, and after each step's choices the next state, for which the other agents act with even
 * odds. */
#ifndef ENTENTE_TREE_UNROLL_H
#define ENTENTE_TREE_UNROLL_H

#include "entente/game/model.h"

enum { UNROLL_MAX_HORIZON = 1000, UNROLL_MAX_NODES = 5000000 };

struct unrolling {
    struct model *model;
    const struct set *players;
    int horizon;
    const char *title;
};

/* The text of an .efg file, or NULL. The error stays unset if the watchdog stopped the work. */
char *unroll(const struct unrolling *request, struct error *error);

#endif
