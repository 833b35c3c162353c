/* What GraphML and DOT have in common: nodes with ids, and named attributes on nodes and edges. */
#ifndef ENTENTE_NETWORKS_ATTRIBUTES_H
#define ENTENTE_NETWORKS_ATTRIBUTES_H

#include "entente/formats/network.h"

/* The attributes that a file gives to some node or edge. The others are set by the next function,
 * to a number in those tables or to -1. */
struct attributes {
    struct names of_nodes, of_edges;
    int label, owner, wage; /* of nodes */
    int cost, direction;    /* of edges */
};

/* Finds the attributes that have a meaning, and notes them and the ignored ones in the network.
 * `label` and `direction` are what the format calls those; the second may be NULL. */
bool attributes_assign(struct attributes *self, const char *label, const char *direction,
                       struct network *network, struct error *error);
void attributes_free(struct attributes *self);

/* What labels are called in a file: `label`, unless there is none and the ids merely count from 0
 * after a prefix. Then it is `name`, where igraph keeps what the user calls a node. */
const char *attributes_label_name(const struct attributes *self, const struct names *ids,
                                  const char *prefix);

/* An edge without a cost is free. */
bool attributes_read_cost(const char *text, double *cost, struct error *error);

/* A label, an owner or a wage is "" if there is none. */
struct labelled_node {
    const char *id, *label, *owner, *wage;
};

/* Adds nodes with distinct ids to an empty network, in order. Each is known by its label, or by its
 * id if the label would not tell it from another. Returns how many were added before any error. */
int attributes_add_nodes(struct network *network, const struct labelled_node *nodes, int count,
                         struct error *error);

#endif
