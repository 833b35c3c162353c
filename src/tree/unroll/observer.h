/* An agent's observation function: which states it cannot tell apart, and how to write what it
 * sees. Only states that have successors count. */
#ifndef ENTENTE_UNROLL_OBSERVER_H
#define ENTENTE_UNROLL_OBSERVER_H

#include "lookahead.h"

struct observer {
    const struct lookahead *lookahead;
    int agent;
    int_list variables; /* those that it sees, unless they never change */
    int_list revealing; /* the actions whose being possible says more than those do */
    int *observations;  /* by state: the same number for states that look alike */
    bool tells_starts_apart;
};

struct observer observer_new(const struct lookahead *lookahead, int agent);
void observer_free(struct observer *self);

/* Writes an observation as features, which a machine's guards may name; or only those that differ
 * from an earlier state's, if that is not -1. Says whether there were any. */
bool observer_write(FILE *out, const struct observer *self, int state, int earlier);

#endif
