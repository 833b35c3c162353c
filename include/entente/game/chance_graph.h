/* The reachable states of a game with chance, spelt out once for all questions and coalitions. In
 * each state one agent has the choices, and each choice is a distribution over successors. A state
 * without a move has one choice, which stays there. */
#ifndef ENTENTE_GAME_CHANCE_GRAPH_H
#define ENTENTE_GAME_CHANCE_GRAPH_H

#include "entente/base/adjacency.h"
#include "entente/game/game.h"
#include "entente/game/states.h"

enum { CHANCE_STAYS = -1 }; /* the label of that choice */

/* The graph read backwards. */
struct chance_index {
    int *choosers;             /* the state of each choice */
    struct adjacency arrivals; /* for each state, the choices of other states that may lead to it */
};

struct chance_graph {
    struct game *game;
    struct states states; /* numbered as they are found, breadth first */
    int_list starts;
    int_list owners;        /* of each state; GAME_NOBODY where there is only one choice */
    int_list first_choice;  /* state s has the choices first_choice[s] to first_choice[s + 1] - 1 */
    int_list labels;        /* of each choice */
    int_list first_outcome; /* and likewise each choice its outcomes */
    int_list targets;       /* of each outcome; those of a choice are distinct */
    LIST(double) chances;   /* of each outcome, all positive */

    bool complete;

    /* Set if the game has a fault, if several agents have a choice in one state, or if a move has
     * outcomes without probabilities. The exploration is then over, and not complete. */
    struct error failure;

    struct chance_index *index; /* what solvers work out once and share, or NULL */
};

struct chance_graph *chance_graph_new(struct game *game);
void chance_graph_free(struct chance_graph *self);

/* Expands some more states, unless the watchdog objects. Returns whether it is complete or has
 * failed.
 */
bool chance_graph_explore(struct chance_graph *self);

/* The index of a complete graph, which is made when it is first wanted. */
const struct chance_index *chance_graph_index(struct chance_graph *self);

/* Of a complete graph: a new set of the states where a condition of the game holds, and a new array
 * of what each choice earns. NULL with an error if that has no value somewhere. */
struct set *chance_graph_where(const struct chance_graph *self, int condition, struct error *error);
double *chance_graph_rewards(const struct chance_graph *self, int reward, struct error *error);

#endif
