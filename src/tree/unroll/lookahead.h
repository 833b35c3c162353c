/* The states within a horizon, each with its options and successors. */
#ifndef ENTENTE_UNROLL_LOOKAHEAD_H
#define ENTENTE_UNROLL_LOOKAHEAD_H

#include "entente/game/states.h"
#include "entente/game/stepper.h"

/* Places in the lookahead's lists. Both are -1 for a state that is met only at the horizon. */
struct junction {
    int options;    /* for each agent in turn: their number, and the actions */
    int successors; /* with the first agent's option as the lowest digit; -1 also at the end */
};

struct lookahead {
    struct model *model;
    struct stepper *stepper;
    struct states states; /* the starts come first */
    int start_count;
    LIST(struct junction) junctions; /* by state */
    int_list options, successors;
};

/* Fails if the tree would be too large. The caller frees the lookahead in any case. */
bool lookahead_explore(struct lookahead *self, struct model *model, int horizon,
                       struct error *error);
void lookahead_free(struct lookahead *self);

/* An agent's number of options in a state short of the horizon, followed by the actions. */
const int *lookahead_options(const struct lookahead *self, int state, int agent);

#endif
