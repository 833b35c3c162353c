/* A maximum preflow, which brings as much to the sink as a maximum flow and shows the same cut. */
#ifndef ENTENTE_DIRECT_PREFLOW_H
#define ENTENTE_DIRECT_PREFLOW_H

#include "network.h"

struct preflow;

/* It borrows the network and the room of each arc, which it uses up. The source has so much to
 * give. */
struct preflow *preflow_new(const struct arc_network *network, int64_t *room, int64_t supply);
void preflow_free(struct preflow *self);

/* Does a little work, and adds what arrives at the sink. Returns whether no more can. */
bool preflow_step(struct preflow *self, int64_t *arrived);

/* At the end: whether a path from a vertex to the sink still has room. */
bool preflow_reaches_sink(const struct preflow *self, int vertex);

#endif
