/* Which of a model's items, as layout.h numbers them, should be close in the order of the diagrams.
 *
 * Items that one assignment or one condition speaks of make an edge. A sum of many terms binds them
 * only *loosely*: a diagram carries the sum so far past whatever lies between them. *Hubs* are the
 * items that most others depend on tightly, such as the turn or the only mover's action. */
#ifndef ENTENTE_SPACE_HYPERGRAPH_H
#define ENTENTE_SPACE_HYPERGRAPH_H

#include "entente/game/model.h"

enum { NARROW = 5 }; /* a variable of more bits is *wide* */
enum { NOBODY = -1, SEVERAL = -2 };

/* A wide variable that is assigned from a loose edge. */
struct total {
    int variable, edge;
};

struct hypergraph {
    const struct model *model;
    int count;              /* of the items */
    int_list members, ends; /* of the edges, one after another */
    LIST(bool) loose;       /* by edge */
    LIST(struct total) totals;
    bool *is_hub;
    int *only_readers; /* by item: the one agent whose protocol reads it tightly */
    int *partners;     /* a forest of the wide variables whose bits are best interleaved */

    /* For the building. */
    struct interner edges_seen;
    struct map parts_seen;
    int_list inputs;
    int loose_members;
};

struct hypergraph hypergraph_new(const struct model *model);
void hypergraph_free(struct hypergraph *self);

/* The same item for all partners. */
int hypergraph_partner(const struct hypergraph *self, int item);

/* Where an edge's members begin. */
static inline int hypergraph_start(const struct hypergraph *self, int edge)
{
    return edge ? self->ends.items[edge - 1] : 0;
}

static inline int item_width(const struct model *model, int item)
{
    return item < model->variables.count
               ? model->variables.items[item].width
               : model_width(model_action_count(model, item - model->variables.count) - 1);
}

/* Each is an agent, NOBODY or SEVERAL. */
static inline int join_owners(int owner, int other)
{
    if (owner == NOBODY || owner == other)
        return other;
    return other == NOBODY ? owner : SEVERAL;
}

#endif
