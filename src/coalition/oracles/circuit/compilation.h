/* A circuit's whole winning family, as a decision diagram. */
#ifndef ENTENTE_CIRCUIT_COMPILATION_H
#define ENTENTE_CIRCUIT_COMPILATION_H

#include "entente/coalition/oracle.h"
#include "entente/game/circuit.h"

struct compilation *compilation_new(const struct circuit *circuit);
void compilation_free(struct compilation *self);

/* With a positive limit, it gives up once it has made so many nodes in all. It can go on from there
 * with a higher one. */
enum family_state compilation_step(struct compilation *self, long node_limit);

/* About how much of it is done. */
int compilation_percent(const struct compilation *self);

/* Once it is complete: stores the family, and returns the agent of each variable. */
const int *compilation_result(const struct compilation *self, dd *winners);

/* A compilation of the goal itself, even with negation. Its variables stand for the leaves of its
 * reduction, in place of agents. */
struct compilation *compilation_of_goal(const struct circuit *circuit);
const struct reduction *compilation_reduction(const struct compilation *self);

/* How many ways there are to order a circuit's agents, and a new list of them in one such order. */
enum { VARIABLE_ORDER_DEPTH_FIRST = 2 };
int variable_order_count(const struct circuit *circuit);
int *variable_order(const struct circuit *circuit, int heuristic);

#endif
