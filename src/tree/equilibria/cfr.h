/* CFR+ on a duel. The second side seeks its own payoff, and the first seeks a bias of its own less
 * that payoff. Without a bias this is the zero-sum game.
 *
 * A target, which is a pure strategy of the follower, gives a bias with which the game is worth,
 * times the penalty, the most that the leader gets against the target if it pays for the follower's
 * regret. */
#ifndef ENTENTE_EQUILIBRIA_CFR_H
#define ENTENTE_EQUILIBRIA_CFR_H

#include "sequence_form.h"
#include "sparse.h"

struct learner_side {
    double *regrets;
    double *plan;            /* each action's probability at its set; if all are zero, the first */
    double *plan_sum;        /* of the weighted plans */
    struct sparse values;    /* zero between iterations */
    struct sparse value_sum; /* of what its sequences gave against those of the other side */
    bool responds;           /* with a best response each time, and does not learn */
};

struct reach {
    int sequence;
    double probability;
};

struct learner {
    const struct duel *duel;
    double penalty; /* what each unit of regret costs the leader; 1 without a target */
    struct sparse bias;
    struct learner_side sides[2];
    bool predicts; /* takes the last regrets to come again, which is mostly faster */
    long iterations;
    double weight_sum, bias_sum;
    LIST(struct reach) reached;
};

/* The target may be NULL. */
struct learner *learner_new(const struct duel *duel, const int_list *target, double penalty);
void learner_free(struct learner *learner);
void learner_iterate(struct learner *learner);

/* Begins from most of the regrets of another on the same duel. */
void learner_inherit(struct learner *learner, const struct learner *elder);

/* The most that a side could get against the other's average plan. The first side's is an upper
 * bound on the value of the game, and the negative of the second's a lower bound. */
double learner_best(struct learner *learner, int side);

/* A side's average plan. The caller frees it. */
double *learner_average(const struct learner *learner, int side);

#endif
