/* A listed game of reachability as a circuit, which has a gate for each position. */
#ifndef ENTENTE_GAME_GAME_CIRCUIT_H
#define ENTENTE_GAME_GAME_CIRCUIT_H

#include "entente/game/circuit.h"
#include "entente/game/graph.h"

/* Each takes a complete graph, and returns a new circuit, or NULL if that would be too large.
 * Whatever cannot bear on the goal is left out, but keeps its leaf. */

/* The leaves are the agents of a turn-based game, and the same coalitions win. */
struct circuit *circuit_of_agents(const struct graph *graph);

/* The same for a projection. What is hidden favours the coalition, so whoever wins the real game
 * wins the circuit. */
struct circuit *circuit_of_projection(const struct graph *graph);

/* The leaves are the actions, and a set of them wins if everyone together can win by those alone.
 */
struct circuit *circuit_of_moves(const struct graph *graph);

#endif
