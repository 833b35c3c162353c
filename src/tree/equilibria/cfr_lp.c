/* CFR+ as a warm start for the sequence-form linear program. Its bounds often settle the question,
 * and then no program is built. */
#include "cfr_lp.h"

#include <math.h>

enum { WORK_PER_STEP = 2000000, ITERATIONS_PER_STEP = 8, MOST_ITERATIONS = 400 };

struct cfr_lp *cfr_lp_new(const struct sequence_form *form, const int_list *target, double penalty)
{
    struct cfr_lp *self = memory_new(1, sizeof(*self));
    *self = (struct cfr_lp){.lower = -INFINITY, .upper = INFINITY};
    for (int i = 0; target && i < target->count; i++)
        LIST_PUSH(self->target, target->items[i]);
    self->cfr = cfr_new(form, target, penalty);
    self->cfr->predictive = true;
    return self;
}

void cfr_lp_free(struct cfr_lp *self)
{
    if (!self)
        return;
    column_generation_free(self->generation);
    cfr_free(self->cfr);
    free(self->target.items);
    free(self);
}

enum column_generation_outcome cfr_lp_step(struct cfr_lp *self)
{
    struct cfr *cfr = self->cfr;
    const long size = sequence_form_size(cfr->form);
    /* After so many iterations the linear program is the cheaper way on. */
    const long enough = (long)fmin(MOST_ITERATIONS, 4 * sqrt((double)size));
    if (cfr->iterations < enough) {
        for (long done = 0;
             done < ITERATIONS_PER_STEP && cfr->iterations < enough && done * size < WORK_PER_STEP;
             done++)
            cfr_iterate(cfr);
        self->upper = fmin(self->upper, cfr->penalty * cfr_best(cfr, LEADER));
        self->lower = fmax(self->lower, -cfr->penalty * cfr_best(cfr, FOLLOWER));
        return COLUMN_GENERATION_BUSY;
    }
    if (!self->generation)
        self->generation = column_generation_new(cfr, self->target.count ? &self->target : NULL);
    return column_generation_step(self->generation, &self->lower, &self->upper);
}
