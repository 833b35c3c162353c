/* The states within a horizon, each with its options and successors, and what agents make of them.
 */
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

/* What an agent can tell of the states that have successors. */
struct sight {
    const struct outlook *outlook;
    int agent;
    int_list variables; /* those that it sees, unless they never change */
    int_list telling;   /* the actions whose being possible says more than those do */
    int *observations;  /* by state: the same number for states that look alike */
    bool tells_starts_apart;
};

struct sight sight_new(const struct outlook *outlook, int agent);
void sight_free(struct sight *self);

/* Writes an observation as features, which a machine's guards may name; or only those that differ
 * from an earlier state's, if that is not -1. Says whether there were any. */
bool sight_write(FILE *out, const struct sight *self, int state, int earlier);

#endif
