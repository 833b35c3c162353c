/* The sides take turns. Values are summed along with the plans that they answer, so the bounds need
 * no further pass over the payoffs. */
#include "learner.h"

#include <string.h>

/* Plays each set's actions in proportion to `urges`, which may be the plan itself. */
static void match_regrets(const struct plex *plex, const double *urges, double *plan)
{
    plan[0] = 1;
    for (int set = 0; set < plex->set_count; set++) {
        double total = 0;
        PLEX_SEQUENCES(sequence, plex, set)
            total += urges[sequence];
        const double share =
            total > 0 ? 1 / total : 1.0 / (plex->first[set + 1] - plex->first[set]);
        PLEX_SEQUENCES(sequence, plex, set)
            plan[sequence] = total > 0 ? urges[sequence] * share : share;
    }
}

struct learner *learner_new(const struct duel *duel, const double *bias)
{
    struct learner *learner = memory_new(1, sizeof(*learner));
    *learner = (struct learner){duel, bias};
    for (int side = 0; side < 2; side++) {
        const struct plex *plex = duel->sides[side].plex;
        learner->sides[side] = (struct learner_side){
            plex_vector(plex), plex_vector(plex), plex_vector(plex),
            plex_vector(plex), plex_vector(plex), memory_new(plex->set_count, sizeof(int))};
        match_regrets(plex, learner->sides[side].regrets, learner->sides[side].plan);
    }
    return learner;
}

void learner_free(struct learner *learner)
{
    for (int side = 0; learner && side < 2; side++) {
        const struct learner_side *self = &learner->sides[side];
        free(self->regrets);
        free(self->plan);
        free(self->values);
        free(self->plan_sum);
        free(self->value_sum);
        free(self->choices);
    }
    free(learner);
}

/* Leaves in `plan` the probability of each action at its set. */
static void learn(const struct plex *plex, const struct learner_side *self, bool predicts)
{
    for (int set = plex->set_count - 1; set >= 0; set--) {
        double expected = 0;
        PLEX_SEQUENCES(sequence, plex, set)
            expected += self->plan[sequence] * self->values[sequence];
        self->values[plex->parent[set]] += expected;
        PLEX_SEQUENCES(sequence, plex, set) {
            const double regret = self->values[sequence] - expected;
            const double sum = self->regrets[sequence] + regret;
            self->regrets[sequence] = sum > 0 ? sum : 0;
            const double urge = self->regrets[sequence] + (predicts ? regret : 0);
            self->plan[sequence] = urge > 0 ? urge : 0;
        }
    }
    match_regrets(plex, self->plan, self->plan);
}

static void respond(const struct plex *plex, const struct learner_side *self)
{
    plex_best(plex, self->values, self->choices);
    memset(self->plan, 0, plex->sequence_count * sizeof(double));
    for (int set = 0; set < plex->set_count; set++)
        self->plan[self->choices[set]] = 1;
}

/* Sets a side's values from the other side's present strategy, and adds both to their sums. */
static void face(struct learner *learner, int side, double weight)
{
    const struct learner_side *self = &learner->sides[side];
    const struct learner_side *other = &learner->sides[1 - side];
    const struct plex *plex = learner->duel->sides[side].plex;
    const struct plex *other_plex = learner->duel->sides[1 - side].plex;
    double *reach = other->values;
    reach[0] = 1;
    other->plan_sum[0] += weight;
    for (int set = 0; set < other_plex->set_count; set++) {
        const double above = reach[other_plex->parent[set]];
        PLEX_SEQUENCES(sequence, other_plex, set) {
            reach[sequence] = above * other->plan[sequence];
            other->plan_sum[sequence] += weight * reach[sequence];
        }
    }
    if (side == 0 && learner->bias)
        memcpy(self->values, learner->bias, plex->sequence_count * sizeof(double));
    else
        memset(self->values, 0, plex->sequence_count * sizeof(double));
    duel_push(learner->duel, 1 - side, FOLLOWER, reach, side ? 1 : -1, self->values);
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        self->value_sum[sequence] += weight * self->values[sequence];
}

void learner_iterate(struct learner *learner)
{
    const double count = (double)++learner->iterations;
    const double weight = learner->predicts ? count * count : count;
    learner->weight_sum += weight;
    for (int turn = 0; turn < 2; turn++) {
        const int side = learner->sides[1].responds ? 1 - turn : turn;
        face(learner, side, weight);
        if (learner->sides[side].responds)
            respond(learner->duel->sides[side].plex, &learner->sides[side]);
        else
            learn(learner->duel->sides[side].plex, &learner->sides[side], learner->predicts);
    }
}

double learner_best(struct learner *learner, int side)
{
    const struct learner_side *self = &learner->sides[side];
    const struct plex *plex = learner->duel->sides[side].plex;
    memcpy(self->values, self->value_sum, plex->sequence_count * sizeof(double));
    double best = plex_best(plex, self->values, NULL);
    for (int i = 0; side == 1 && learner->bias && i < learner->duel->sides[0].plex->sequence_count;
         i++)
        best -= learner->bias[i] * learner->sides[0].plan_sum[i];
    return best / learner->weight_sum;
}

double *learner_average(const struct learner *learner, int side)
{
    const struct plex *plex = learner->duel->sides[side].plex;
    double *plan = plex_vector(plex);
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        plan[sequence] = learner->sides[side].plan_sum[sequence] / learner->weight_sum;
    return plan;
}
