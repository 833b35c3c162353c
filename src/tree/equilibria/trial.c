#include "trial.h"

#include <math.h>

enum { WORK_PER_STEP = 2000000, ITERATIONS_PER_STEP = 8, MOST_ITERATIONS = 400 };

struct trial *trial_new(const struct duel *duel, const int_list *target, double penalty)
{
    struct trial *trial = memory_new(1, sizeof(*trial));
    *trial = (struct trial){.lower = -INFINITY, .upper = INFINITY};
    for (int i = 0; target && i < target->count; i++)
        LIST_PUSH(trial->target, target->items[i]);
    trial->learner = learner_new(duel, target, penalty);
    trial->learner->predicts = true;
    return trial;
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    saddle_free(trial->saddle);
    learner_free(trial->learner);
    free(trial->target.items);
    free(trial);
}

static void learn(struct trial *trial, long iterations)
{
    struct learner *learner = trial->learner;
    const double factor = learner->penalty;
    for (long done = 0; done < ITERATIONS_PER_STEP && learner->iterations < iterations &&
                        done * duel_size(learner->duel) < WORK_PER_STEP;
         done++)
        learner_iterate(learner);
    trial->upper = fmin(trial->upper, factor * learner_best(learner, LEADER));
    trial->lower = fmax(trial->lower, -factor * learner_best(learner, FOLLOWER));
}

/* The iterations after which the linear program is the cheaper way on. */
static long enough_for(const struct duel *duel)
{
    return (long)fmin(MOST_ITERATIONS, 4 * sqrt((double)duel_size(duel)));
}

enum saddle_outcome trial_step(struct trial *trial)
{
    const long enough = enough_for(trial->learner->duel);
    if (trial->learner->iterations < enough) {
        learn(trial, enough);
        return SADDLE_BUSY;
    }
    if (!trial->saddle)
        trial->saddle = saddle_new(trial->learner, trial->target.count ? &trial->target : NULL);
    const enum saddle_outcome outcome = saddle_step(trial->saddle);
    trial->upper = fmin(trial->upper, saddle_upper_bound(trial->saddle));
    trial->lower = fmax(trial->lower, saddle_lower_bound(trial->saddle));
    return outcome;
}
