/* A game of reachability in its barest form, an AND-OR graph: a node is won if all its successors
 * are, or if its owner is hired and one is. A cycle wins nothing. Listed games and circuits of ANDs
 * and ORs both come to this, which takes a few words for each node.
 *
 * If there is no cycle, the dual problem has the same graph with the two sinks exchanged, and the
 * ally with the foe. */
#ifndef ENTENTE_GAME_AND_OR_H
#define ENTENTE_GAME_AND_OR_H

#include "entente/game/circuit.h"
#include "entente/game/graph.h"

enum { AND_OR_WON, AND_OR_LOST, AND_OR_SINKS };

/* It never changes, and is shared by counting. Every node but the sinks can be reached from the
 * root, is won by some coalition but not by all, and has distinct successors other than itself.
 * Those come before it, unless they share a cycle with it. */
struct and_or {
    int references;
    int agent_count, count, root;
    int *owners;  /* an agent, the ally or the foe */
    int *origins; /* the position that each node stands for, or -1 */
    struct adjacency successors, predecessors;
    bool has_cycles;
};

/* The owner of an OR, who is always hired, and that of an AND, who never is. */
static inline int and_or_ally(const struct and_or *self, bool in_dual)
{
    return self->agent_count + in_dual;
}

static inline int and_or_foe(const struct and_or *self, bool in_dual)
{
    return and_or_ally(self, !in_dual);
}

static inline int and_or_goal(bool in_dual)
{
    return in_dual ? AND_OR_LOST : AND_OR_WON;
}

static inline int and_or_degree(const struct and_or *self, int node)
{
    return self->successors.first[node + 1] - self->successors.first[node];
}

/* Of the complete graph of a turn-based game. */
struct and_or *and_or_of_graph(const struct graph *graph);

/* NULL if the circuit has negation, or a gate that is neither an AND nor an OR. */
struct and_or *and_or_of_circuit(const struct circuit *circuit);

struct and_or *and_or_keep(struct and_or *self);
void and_or_release(struct and_or *self);

#endif
