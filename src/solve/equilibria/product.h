/* A deterministic game together with the automata of its players' goals, as a graph. A node is a
 * packed state followed by a word for each automaton's state, which may be one of the two ends. */
#ifndef ENTENTE_EQUILIBRIA_PRODUCT_H
#define ENTENTE_EQUILIBRIA_PRODUCT_H

#include "../logic/parity_solver.h"
#include "entente/game/graph.h"

struct player {
    int agent;
    move_order others_first;
    struct objective *defeat;         /* the opposite of its goal */
    struct parity_solver *punishment; /* where the others can force that */
};

/* Zero it, and set the space. */
struct product {
    struct game game;
    struct space *space;
    LIST(struct player *) players;
    struct stepper *stepper;
    struct graph *graph; /* NULL at first. A node's moves are in the stepper's order */
    int_list priorities; /* by node and player: of its defeat */
    int_list tempted;    /* by move, as bits: the players who could deviate unpunished */
    bool is_complete;
};

void product_free(struct product *self);

/* Takes over the objective. Fails if that is NULL, or the watchdog stops it. A play stays for
 * ever at the `ends`. */
bool product_add_player(struct product *product, int agent, struct objective *defeat, region ends);

/* Does a little of the work. Returns what is wrong with the game, or NULL. */
const char *product_explore(struct product *self);

/* A new description of an equilibrium in which just these players win, or NULL. */
json_t *product_find_lasso(struct product *product, unsigned winners);

#endif
