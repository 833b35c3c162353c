/* The inside of a game that was read from an edge list. */
#ifndef ENTENTE_EDGE_GAME_H
#define ENTENTE_EDGE_GAME_H

#include "entente/adjacency.h"
#include "entente/edge_list.h"

enum { NO_OWNER = -1 };

struct edge_game {
    struct game game;
    struct names agents, nodes, edges;
    int_list owners;           /* of each node */
    int_list sources, targets; /* of each edge */
    LIST(double) prices;
    struct adjacency edges_of;
    int start;
    struct set *goals;
    char *warning; /* or NULL */
};

/* An empty one, for the reader to fill. */
struct edge_game *edge_game_new(void);

#endif
