#include "trial.h"

#include <math.h>

enum { WORK_PER_STEP = 2000000, ITERATIONS_PER_STEP = 8, MOST_ITERATIONS = 400 };

struct trial *trial_new(const struct duel *duel, const int_list *target)
{
    struct trial *trial = memory_new(1, sizeof(*trial));
    *trial = (struct trial){.lower = -INFINITY, .upper = INFINITY};
    for (int i = 0; target && i < target->count; i++)
        LIST_PUSH(trial->target, target->items[i]);
    trial->bias = target ? saddle_bias(duel, target) : NULL;
    trial->learner = learner_new(duel, trial->bias);
    trial->learner->predicts = true;
    return trial;
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    saddle_free(trial->saddle);
    learner_free(trial->learner);
    free(trial->bias);
    free(trial->target.items);
    free(trial);
}

void trial_learn(struct trial *trial, long iterations)
{
    struct learner *learner = trial->learner;
    const double factor = trial->bias ? SADDLE_PENALTY : 1;
    for (long done = 0; done < ITERATIONS_PER_STEP && learner->iterations < iterations &&
                        done * duel_size(learner->duel) < WORK_PER_STEP;
         done++)
        learner_iterate(learner);
    trial->upper = fmin(trial->upper, factor * learner_best(learner, LEADER));
    trial->lower = fmax(trial->lower, -factor * learner_best(learner, FOLLOWER));
}

long trial_enough(const struct duel *duel)
{
    return (long)fmin(MOST_ITERATIONS, 4 * sqrt((double)duel_size(duel)));
}

enum saddle_outcome trial_step(struct trial *trial)
{
    const long enough = trial_enough(trial->learner->duel);
    if (trial->learner->iterations < enough) {
        trial_learn(trial, enough);
        return SADDLE_BUSY;
    }
    if (!trial->saddle)
        trial->saddle = saddle_new(trial->learner, trial->bias ? &trial->target : NULL);
    const enum saddle_outcome outcome = saddle_step(trial->saddle);
    trial->upper = fmin(trial->upper, saddle_upper_bound(trial->saddle));
    trial->lower = fmax(trial->lower, saddle_lower_bound(trial->saddle));
    return outcome;
}

double *trial_rebuttal(const struct trial *trial)
{
    double *plan = trial->saddle ? saddle_rebuttal(trial->saddle, &trial->target) : NULL;
    return plan ? plan : learner_average(trial->learner, FOLLOWER);
}
