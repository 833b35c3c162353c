/* The reachable positions of a game, spelt out. Exploration is breadth first and can be resumed. */
#ifndef ENTENTE_GAME_GRAPH_H
#define ENTENTE_GAME_GRAPH_H

#include "entente/base/adjacency.h"
#include "entente/game/census.h"
#include "entente/game/game.h"
#include "entente/game/states.h"

enum { GRAPH_MAX_MOVES = 500000000 };

/* Positions are numbered as they are found. Goals have no moves, since play ends there. */
struct graph {
    struct game *game;
    bool passes_goals; /* set this at once if play is to go on there */
    struct states states;
    int_list starts, goals;
    int_list movers;          /* of each position that has been expanded */
    int_list first_move;      /* position p has the moves first_move[p] to first_move[p + 1] - 1 */
    int_list targets, labels; /* of each move */

    /* These are there once the graph is complete. */
    bool complete;
    struct adjacency sources;   /* for each position, the source of each move into it */
    struct adjacency positions; /* for each agent, where it moves alone */

    int *arrivals; /* the moves that go with `sources`; NULL until `graph_index_arrivals` */

    long effort;          /* of the listing so far */
    struct census census; /* until it is complete */
};

struct graph *graph_new(struct game *game);
void graph_free(struct graph *graph);

/* Lists the moves of the first position that has none listed yet, into the graph and into `moves`.
 * Returns false, and leaves the graph as it was, if the watchdog objects. */
bool graph_expand(struct graph *graph, struct moves *moves);

/* Expands some more positions, unless the watchdog objects. Returns whether the graph is complete.
 */
bool graph_explore(struct graph *graph);

/* The same, or else a random walk if that is worth more: it shows how much is left to list. */
bool graph_explore_warily(struct graph *graph);

/* Estimates, which err on the low side, of the positions and of the effort that is still needed. */
double graph_positions_foreseen(const struct graph *graph);
double graph_effort_left(const struct graph *graph);

/* The effort of looking something up by position, which is more in a larger graph. */
long graph_effort_per_access(const struct graph *graph);

void graph_index_arrivals(struct graph *graph);

/* A new set of the positions of a complete graph from which some play reaches the goal. */
struct set *graph_hopeful_positions(const struct graph *graph);

/* The whole graph of a game with at most so many positions, or else NULL. */
struct graph *graph_of_small_game(struct game *game, int most, struct error *error);

static inline const uint64_t *graph_state(const struct graph *graph, int position)
{
    return states_at(&graph->states, position);
}

static inline int graph_degree(const struct graph *graph, int position)
{
    return graph->first_move.items[position + 1] - graph->first_move.items[position];
}

/* Writes the search for a smallest winning coalition of a turn-based game as a program for clingo.
 */
bool graph_write_asp(FILE *out, struct game *game, struct error *error);

#endif
