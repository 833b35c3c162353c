/* Upper bounds on the leader's best commitment to each pure strategy of the follower, so that a
 * larger class does not solve it again. Values are in the units of the leader's payoff scale. */
#ifndef ENTENTE_EQUILIBRIA_BOUND_CACHE_H
#define ENTENTE_EQUILIBRIA_BOUND_CACHE_H

#include "entente/base/interner.h"
#include "entente/tree/equilibrium.h"

struct plan_entry {
    int sequence;
    double probability;
};

struct cached_bound {
    double bound; /* once solved, the value: minus infinity if it is never a best response */
    bool solved;
    LIST(struct plan_entry) plan;
};

struct bound_cache {
    int references;
    struct interner numbers;
    LIST(struct cached_bound) records;
    double exact[2]; /* by leader, in the game's units; NAN until it is known */
};

/* The number of a strategy's record, which is made if it is new. */
int bound_cache_find(struct bound_cache *cache, int leader, const int_list *pure);

/* The plan is NULL for a strategy that is never a best response. */
void cached_bound_solve(struct cached_bound *record, double value, const struct treeplex *treeplex,
                        const double *plan);

/* The caller frees the plan. */
double *cached_bound_plan(const struct cached_bound *record, const struct treeplex *treeplex);

#endif
