/* One zero-sum game, or the best commitment to one target, solved in two stages: CFR+ bounds it,
 * and its supports then seed row and column generation. */
#ifndef ENTENTE_EQUILIBRIA_CFR_LP_H
#define ENTENTE_EQUILIBRIA_CFR_LP_H

#include "column_generation.h"

struct cfr_lp {
    int_list target; /* empty for the zero-sum game */
    struct cfr *cfr;
    struct column_generation *generation; /* NULL in the first stage */

    /* Bounds on what the first side gets. With a target, the lower one is only a guide, since it
     * lets the follower have regret at a price. */
    double lower, upper;
};

/* The target may be NULL. */
struct cfr_lp *cfr_lp_new(const struct sequence_form *form, const int_list *target, double penalty);
void cfr_lp_free(struct cfr_lp *self);

/* A few iterations of CFR+, or once there have been enough, a round of generation. */
enum column_generation_outcome cfr_lp_step(struct cfr_lp *self);

#endif
