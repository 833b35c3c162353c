/* The Stackelberg extensive-form correlated equilibrium (SEFCE), as a relaxation: the leader may
 * send the follower signals, one at each of its sets, which it must have reason to obey. If each
 * set only ever gets one signal, nothing is relaxed. */
#ifndef ENTENTE_EQUILIBRIA_RELAXATION_H
#define ENTENTE_EQUILIBRIA_RELAXATION_H

#include "entente/lp.h"
#include "sequence_form.h"

/* The leader's sequences are the first columns. Each of the follower's sets has blocks of columns,
 * with one column for each of its actions. */
struct relaxation {
    const struct sequence_form *form;
    struct lp *lp;
    int_list *blocks; /* by set: the first column of each */
};

/* The cost is the leader's loss. NULL if the watchdog stops it. */
struct relaxation *relaxation_new(const struct sequence_form *form);
void relaxation_free(struct relaxation *self);

/* Allows or forbids the signal for a sequence of the follower. */
void relaxation_allow(const struct relaxation *self, int sequence, bool allowed);

/* A new array of how often each signal is sent, by a measure that is zero if never. */
double *relaxation_signals(const struct relaxation *self);

#endif
