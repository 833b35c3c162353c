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

static void learn(struct cfr_lp *self, long iterations)
{
    struct cfr *cfr = self->cfr;
    const double factor = cfr->penalty;
    for (long done = 0; done < ITERATIONS_PER_STEP && cfr->iterations < iterations &&
                        done * sequence_form_size(cfr->form) < WORK_PER_STEP;
         done++)
        cfr_iterate(cfr);
    self->upper = fmin(self->upper, factor * cfr_best(cfr, LEADER));
    self->lower = fmax(self->lower, -factor * cfr_best(cfr, FOLLOWER));
}

/* The iterations after which the linear program is the cheaper way on. */
static long enough_for(const struct sequence_form *form)
{
    return (long)fmin(MOST_ITERATIONS, 4 * sqrt((double)sequence_form_size(form)));
}

enum column_generation_outcome cfr_lp_step(struct cfr_lp *self)
{
    const long enough = enough_for(self->cfr->form);
    if (self->cfr->iterations < enough) {
        learn(self, enough);
        return COLUMN_GENERATION_BUSY;
    }
    if (!self->generation)
        self->generation =
            column_generation_new(self->cfr, self->target.count ? &self->target : NULL);
    const enum column_generation_outcome outcome = column_generation_step(self->generation);
    self->upper = fmin(self->upper, column_generation_upper_bound(self->generation));
    self->lower = fmax(self->lower, column_generation_lower_bound(self->generation));
    return outcome;
}
