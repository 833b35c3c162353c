#include "trial.h"

#include <math.h>

enum { WORK_PER_STEP = 2000000, ITERATIONS_PER_STEP = 8, MOST_ITERATIONS = 400 };

struct trial *trial_new(const struct sequence_form *form, const int_list *target, double penalty)
{
    struct trial *trial = memory_new(1, sizeof(*trial));
    *trial = (struct trial){.lower = -INFINITY, .upper = INFINITY};
    for (int i = 0; target && i < target->count; i++)
        LIST_PUSH(trial->target, target->items[i]);
    trial->cfr = cfr_new(form, target, penalty);
    trial->cfr->predicts = true;
    return trial;
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    column_generation_free(trial->generation);
    cfr_free(trial->cfr);
    free(trial->target.items);
    free(trial);
}

static void learn(struct trial *trial, long iterations)
{
    struct cfr *cfr = trial->cfr;
    const double factor = cfr->penalty;
    for (long done = 0; done < ITERATIONS_PER_STEP && cfr->iterations < iterations &&
                        done * sequence_form_size(cfr->form) < WORK_PER_STEP;
         done++)
        cfr_iterate(cfr);
    trial->upper = fmin(trial->upper, factor * cfr_best(cfr, LEADER));
    trial->lower = fmax(trial->lower, -factor * cfr_best(cfr, FOLLOWER));
}

/* The iterations after which the linear program is the cheaper way on. */
static long enough_for(const struct sequence_form *form)
{
    return (long)fmin(MOST_ITERATIONS, 4 * sqrt((double)sequence_form_size(form)));
}

enum column_generation_outcome trial_step(struct trial *trial)
{
    const long enough = enough_for(trial->cfr->form);
    if (trial->cfr->iterations < enough) {
        learn(trial, enough);
        return COLUMN_GENERATION_BUSY;
    }
    if (!trial->generation)
        trial->generation =
            column_generation_new(trial->cfr, trial->target.count ? &trial->target : NULL);
    const enum column_generation_outcome outcome = column_generation_step(trial->generation);
    trial->upper = fmin(trial->upper, column_generation_upper_bound(trial->generation));
    trial->lower = fmax(trial->lower, column_generation_lower_bound(trial->generation));
    return outcome;
}
