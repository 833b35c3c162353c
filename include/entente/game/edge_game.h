/* A game given as its graph, as in Definition 1 of the thesis. A position is a node, and is the
 * only fact that holds there. A move is an edge. formats/network.h builds such games. */
#ifndef ENTENTE_GAME_EDGE_GAME_H
#define ENTENTE_GAME_EDGE_GAME_H

#include "entente/base/adjacency.h"
#include "entente/game/game.h"

enum { NO_OWNER = -1 };

/* The file's own edges come first, then the ways back along those that are undirected, and then the
 * refusals, each of which is a loop. */
struct edge_game {
    struct game game;
    struct names agents, nodes, edges;
    int_list owners;           /* of each node; NO_OWNER only where no edge leaves */
    int_list sources, targets; /* of each edge */
    LIST(double) prices, wages;
    int written_count, refusal_count; /* of edges */
    struct adjacency edges_of;
    int_list starts;
    struct set *goals;
    bool nodes_are_agents; /* each node owns itself */

    /* What `load` reports. */
    int unreachable;       /* how many nodes no path leads to from a start */
    struct names ignored;  /* headings or attributes */
    text_list roles, used; /* what was read, and the heading or attribute that gave it */
    char *warning;         /* or NULL */
};

/* An empty one, to be filled. */
struct edge_game *edge_game_new(void);

/* NULL for any other kind of game. */
const struct edge_game *edge_game_of(const struct game *game);

#endif
