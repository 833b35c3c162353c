/* CFR+ on a duel. The second side seeks its own payoff, and the first seeks a bias of its own less
 * that payoff. Without a bias this is the zero-sum game. */
#ifndef ENTENTE_LEARNER_H
#define ENTENTE_LEARNER_H

#include "duel.h"

struct learner_side {
    double *regrets, *plan, *values;
    double *plan_sum;  /* of the weighted plans */
    double *value_sum; /* of what its sequences gave against those of the other side */
    int *choices;
    bool responds; /* with a best response each time, and does not learn */
};

struct learner {
    const struct duel *duel;
    const double *bias; /* for each of the first side's sequences, or NULL */
    struct learner_side sides[2];
    bool predicts; /* takes the last regrets to come again, which is mostly faster */
    long iterations;
    double weight_sum;
};

struct learner *learner_new(const struct duel *duel, const double *bias);
void learner_free(struct learner *learner);
void learner_iterate(struct learner *learner);

/* The most that a side could get against the other's average plan. The first side's is an upper
 * bound on the value of the game, and the negative of the second's a lower bound. */
double learner_best(struct learner *learner, int side);

/* A side's average plan. The caller frees it. */
double *learner_average(const struct learner *learner, int side);

#endif
