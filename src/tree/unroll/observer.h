/* An agent's observation function: which states it cannot tell apart, and how to write what it
 * sees. Only states that have successors count.
 *
 * What it has been through is a number, from a table of the number before and what has been added.
 * A *past* is 0, or a history and an action. A *history* is a past and an observation. */
#ifndef ENTENTE_UNROLL_OBSERVER_H
#define ENTENTE_UNROLL_OBSERVER_H

#include "lookahead.h"

struct observer {
    const struct lookahead *lookahead;
    int agent;
    int_list variables;    /* those that it sees, unless they never change */
    int_list revealing;    /* the actions whose being possible says more than those do */
    int *observations;     /* by state: the same number for states that look alike */
    struct map records;    /* the table of pasts and histories */
    struct map unforeseen; /* the pairs of a past and a feature that it leaves open */
};

struct observer observer_new(const struct lookahead *lookahead, int agent, int horizon);
void observer_free(struct observer *self);

int observer_history(struct observer *self, int past, int state);
int observer_past(struct observer *self, int history, int action);

/* Whether a past can be followed by several observations. */
bool observer_is_unsure(const struct observer *self, int past);

/* Writes an observation as features, which a machine's guards may name. Says whether there were
 * any. */
bool observer_write(FILE *out, const struct observer *self, int state);

/* The same for the features that a past leaves open, and that differ from an earlier state's unless
 * that is -1. A prefix comes before the first. */
bool observer_write_news(FILE *out, const struct observer *self, const char *prefix, int past,
                         int state, int earlier);

#endif
