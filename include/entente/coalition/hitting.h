/* Cheap hitting sets of a growing list of cores. Both searches hand out candidates one at a time.
 * The caller answers each with a core that it misses, or by lowering the ceiling to its cost. */
#ifndef ENTENTE_COALITION_HITTING_H
#define ENTENTE_COALITION_HITTING_H

#include "entente/base/random.h"
#include "entente/base/set.h"

/* Stands for "no hitting set". Sums of weights stay well below it. */
#define HITTING_INFINITY (INT64_C(1) << 60)

/* Branch and bound, which proves a rising lower bound. It keeps a pointer to the weights. */
struct hitting_search;

struct hitting_search *hitting_search_new(int size, const int64_t *weights);

/* With a `condition`, the core need only be hit by sets that contain all of that. */
void hitting_search_add(struct hitting_search *search, const struct set *core,
                        const struct set *condition);
void hitting_search_free(struct hitting_search *search);

/* Has a new search begin with all the sets that cost up to `limit`, and not with the cheapest. */
void hitting_search_aim(struct hitting_search *search, int64_t limit);

/* Searches a little, adding to `work`. Returns a candidate cheaper than the ceiling, or NULL. */
const struct set *hitting_search_step(struct hitting_search *search, int64_t ceiling, long *work);

/* No hitting set is cheaper than this. The search is over when it meets the ceiling. */
int64_t hitting_search_bound(const struct hitting_search *search);

/* Whether cores with so many members in all are sparse, so that branching goes by weight too. */
bool hitting_is_sparse(long members, int elements);

/* A local search, which finds good sets early and proves nothing. Cores must not be empty. */
struct local_search;

struct local_search *local_search_new(int size, const int64_t *weights, uint64_t seed);
void local_search_add(struct local_search *self, const struct set *core);
void local_search_free(struct local_search *self);
const struct set *local_search_step(struct local_search *self, int64_t ceiling, long *work);

#endif
