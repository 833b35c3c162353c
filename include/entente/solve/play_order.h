/* The order in which the members of a winning coalition first take part in a winning play. */
#ifndef ENTENTE_SOLVE_PLAY_ORDER_H
#define ENTENTE_SOLVE_PLAY_ORDER_H

#include "entente/base/names.h"

struct circuit;
struct edge_game;
struct task;

/* These give a new list of the members that take part, which is empty if no way to win is found.
 * They add the work that they have done to `work`, and give up once that is past `most`. */
int_list edge_game_play_order(const struct edge_game *game, const struct set *coalition, long *work,
                              long most);
int_list task_play_order(struct task *task, const struct set *coalition, long *work, long most);

/* The same for the steps of an attack, in a circuit that has no negation. */
int_list circuit_play_order(const struct circuit *circuit, const struct set *coalition, long *work,
                            long most);

/* A new list of some edges in the order in which they are met from the starts, or an empty one
 * unless all of them are. */
int_list edge_game_route_order(const struct edge_game *game, const struct set *edges);

#endif
