/* The states within a horizon, each with its options and successors. */
#ifndef ENTENTE_UNROLL_OUTLOOK_H
#define ENTENTE_UNROLL_OUTLOOK_H

#include "entente/game/states.h"
#include "entente/game/stepper.h"

/* Places in the outlook's lists. Both are -1 for a state that is met only at the horizon. */
struct junction {
    int options;    /* for each agent in turn: their number, and the actions */
    int successors; /* with the first agent's option as the lowest digit; -1 also at the end */
};

struct outlook {
    struct model *model;
    struct stepper *stepper;
    struct states states; /* the starts come first */
    int start_count;
    LIST(struct junction) junctions; /* by state */
    int_list options, successors;
};

/* Fails if the tree would be too large. The caller frees the outlook in any case. */
bool outlook_explore(struct outlook *self, struct model *model, int horizon, struct error *error);
void outlook_free(struct outlook *self);

/* An agent's number of options in a state short of the horizon, followed by the actions. */
const int *outlook_options(const struct outlook *self, int state, int agent);

#endif
