/* Counterfactual regret minimisation, as CFR+, on a sequence form. The second side seeks its own
 * payoff, and the first seeks a bias of its own less that payoff. Without a bias this is the
 * zero-sum game.
 *
 * A target, which is a pure strategy of the follower, gives a bias with which the game is worth,
 * times the penalty, the most that the leader gets against the target if it pays for the follower's
 * regret. */
#ifndef ENTENTE_EQUILIBRIA_CFR_H
#define ENTENTE_EQUILIBRIA_CFR_H

#include "sequence_form.h"
#include "sparse.h"

struct cfr_side {
    double *regrets;
    double *plan;            /* each action's probability at its set; if all are zero, the first */
    double *plan_sum;        /* of the weighted plans */
    struct sparse values;    /* zero between iterations */
    struct sparse value_sum; /* of what its sequences gave against those of the other side */
    bool responds;           /* as in CFR-BR: plays a best response, and keeps no regrets */
};

struct reach {
    int sequence;
    double probability;
};

struct cfr {
    const struct sequence_form *form;
    double penalty; /* what each unit of regret costs the leader; 1 without a target */
    struct sparse bias;
    struct cfr_side sides[2];
    bool predictive; /* expects the last regrets again, which is mostly faster */
    long iterations;
    double weight_sum, bias_sum;
    LIST(struct reach) reached;
};

/* The target may be NULL. */
struct cfr *cfr_new(const struct sequence_form *form, const int_list *target, double penalty);
void cfr_free(struct cfr *cfr);
void cfr_iterate(struct cfr *cfr);

/* A warm start from most of the regrets of another on the same sequence form. */
void cfr_inherit(struct cfr *cfr, const struct cfr *previous);

/* The most that a side could get against the other's average plan. The first side's is an upper
 * bound on the value of the game, and the negative of the second's a lower bound. */
double cfr_best(struct cfr *cfr, int side);

/* A side's average plan. The caller frees it. */
double *cfr_average(const struct cfr *cfr, int side);

#endif
