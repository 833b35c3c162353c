/* One zero-sum game or one target, solved in two stages: a learner bounds it, and then guides the
 * linear program. */
#ifndef ENTENTE_TRIAL_H
#define ENTENTE_TRIAL_H

#include "saddle.h"

struct trial {
    int_list target; /* empty for the zero-sum game */
    double *bias;
    struct learner *learner;
    struct saddle *saddle;

    /* Bounds on what the first side gets. With a target, the lower one is only a guide, since it
     * lets the follower have regret at a price. */
    double lower, upper;
};

/* The target may be NULL. */
struct trial *trial_new(const struct duel *duel, const int_list *target);
void trial_free(struct trial *trial);

/* Learns for a short while, up to so many iterations in all. */
void trial_learn(struct trial *trial, long iterations);

/* The iterations after which the linear program is the cheaper way on. */
long trial_enough(const struct duel *duel);

/* Learns until that is enough, and then works on the program. */
enum saddle_outcome trial_step(struct trial *trial);

/* The follower's plan that gives the upper bound for the target. The caller frees it. */
double *trial_rebuttal(const struct trial *trial);

#endif
