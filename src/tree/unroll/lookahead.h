/* The states within a horizon, each with its options and successors. */
#ifndef ENTENTE_UNROLL_LOOKAHEAD_H
#define ENTENTE_UNROLL_LOOKAHEAD_H

#include "entente/game/graph.h"
#include "entente/game/stepper.h"

/* Of a state short of the horizon. */
struct menu {
    int first;    /* in `options` */
    bool goes_on; /* the game has not ended there */
};

/* The graph is explored only as far as the horizon. Its starts come first, and a state's moves have
 * the first agent's option as the lowest digit. */
struct lookahead {
    struct model *model;
    struct stepper *stepper;
    struct graph *graph;
    LIST(struct menu) menus;
    int_list options; /* for each such state and each agent: their number, and the actions */
};

static inline bool lookahead_goes_on(const struct lookahead *self, int state)
{
    return state < self->menus.count && self->menus.items[state].goes_on;
}

/* Fails if the tree would be too large. The caller frees the lookahead in any case. */
bool lookahead_explore(struct lookahead *self, struct model *model, int horizon,
                       struct error *error);
void lookahead_free(struct lookahead *self);

/* An agent's number of options in a state short of the horizon, followed by the actions. */
const int *lookahead_options(const struct lookahead *self, int state, int agent);

#endif
