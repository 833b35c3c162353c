/* An AND-OR graph as a directed graph in which each agent has at most one arc, such that a
 * coalition wins if there is a path from the source to the sink on its members' arcs and those of
 * nobody. */
#ifndef ENTENTE_DIRECT_NETWORK_H
#define ENTENTE_DIRECT_NETWORK_H

#include "entente/game/and_or.h"

enum { ARC_OF_NOBODY = -1 };

/* Arcs come in pairs: an even one, and then its reverse, which only a flow uses. */
struct arc_network {
    int vertex_count, source, sink;
    int_list heads;
    int_list agents; /* of each pair */
    struct adjacency arcs_from;

    /* Those whose arc overstates them: without one of these, its node can still be won. */
    struct set *overstated;
};

/* Of the graph or of its dual. Returns false, with nothing to clear, unless that has the shape, but
 * for at most so many agents who are overstated. */
bool arc_network_of(struct arc_network *self, const struct and_or *graph, bool in_dual,
                    int most_overstated);
void arc_network_clear(struct arc_network *self);

static inline bool arc_is_reverse(int arc)
{
    return arc % 2 == 1;
}

static inline int arc_tail(const struct arc_network *self, int arc)
{
    return self->heads.items[arc ^ 1];
}

static inline int arc_agent(const struct arc_network *self, int arc)
{
    return self->agents.items[arc / 2];
}

#endif
