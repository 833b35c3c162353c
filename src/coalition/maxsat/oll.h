/* The least total weight of true literals in a model of a solver's clauses. More clauses may be
 * added between any two steps. */
#ifndef ENTENTE_MAXSAT_OLL_H
#define ENTENTE_MAXSAT_OLL_H

#include <stdint.h>

#include "entente/sat.h"

/* It borrows the solver. */
struct oll *oll_new(struct sat *sat, const int *literals, const int64_t *weights, int count);
void oll_free(struct oll *self);

/* For clauses that lack much, which only their models can show. */
void oll_want_early_models(struct oll *self);

enum oll_event {
    OLL_WORKING,
    OLL_CORE,        /* the bound has risen */
    OLL_MODEL,       /* the solver holds one; it is the cheapest if its weight is the bound */
    OLL_OTHER_MODEL, /* the solver holds one that was met on the way, and needs no reply */
    OLL_UNSATISFIABLE
};

enum oll_event oll_step(struct oll *self);

/* After a model that is not the cheapest, and that no new clause rules out: asks for a better. */
void oll_accept_model(struct oll *self);

/* No model weighs less. */
int64_t oll_bound(const struct oll *self);

/* Literals with less weight left than this are free for now. */
int64_t oll_stratum(const struct oll *self);

/* Of the last OLL_CORE: the places of its literals among those given, and -1 for each that counts
 * the literals of an earlier core. */
const int_list *oll_last_core(const struct oll *self);

#endif
