/* Cheap hitting sets of a growing list of cores. Both searches hand out candidates one at a time.
 * The caller answers each with a core that it misses, or by lowering the ceiling to its cost. */
#ifndef ENTENTE_COALITION_HITTING_H
#define ENTENTE_COALITION_HITTING_H

#include "entente/base/random.h"
#include "entente/base/set.h"

/* Stands for "no hitting set". Sums of weights stay well below it. */
#define COVER_INFINITY (INT64_C(1) << 60)

/* An exact search, which proves a rising lower bound. It keeps a pointer to the weights. */
struct cover_search;

struct cover_search *cover_search_new(int size, const int64_t *weights);

/* With a `condition`, the core need only be hit by sets that contain all of that. */
void cover_search_add(struct cover_search *search, const struct set *core,
                      const struct set *condition);
void cover_search_free(struct cover_search *search);

/* Searches a little, adding to `work`. Returns a candidate cheaper than the ceiling, or NULL. */
const struct set *cover_search_step(struct cover_search *search, int64_t ceiling, long *work);

/* No hitting set is cheaper than this. The search is over when it meets the ceiling. */
int64_t cover_search_bound(const struct cover_search *search);

/* A local search, which finds good sets early and proves nothing. Cores must not be empty. */
struct cover_walk;

struct cover_walk *cover_walk_new(int size, const int64_t *weights, uint64_t seed);
void cover_walk_add(struct cover_walk *walk, const struct set *core);
void cover_walk_free(struct cover_walk *walk);
const struct set *cover_walk_step(struct cover_walk *walk, int64_t ceiling, long *work);

#endif
