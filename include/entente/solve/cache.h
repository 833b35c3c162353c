/* The winning regions of earlier checks. What a coalition wins, its supersets win too, so a check
 * may start from the region of any subset. */
#ifndef ENTENTE_SOLVE_CACHE_H
#define ENTENTE_SOLVE_CACHE_H

#include "entente/solve/attractor.h"
#include "entente/solve/knowledge.h"

struct cache_entry {
    const struct attractor_ops *engine;
    struct set *coalition;
    struct region region;
};

/* A zeroed cache is empty. It is bounded, and evicts what has gone unused for longest. An entry
 * also goes once each way to add one agent to it is cached or known to win, as in section 5.1. */
struct cache {
    LIST(struct cache_entry) entries; /* the latest used last */
    size_t bytes;
    double megabytes; /* the limit; 0 for the usual one */
};

void cache_store(struct cache *cache, const struct attractor *attractor,
                 const struct knowledge *knowledge);

/* Adds the region of the largest cached subset to an attractor that has just been reset. Returns
 * whether there was one, and the watchdog let all of it be added. */
bool cache_seed(struct cache *cache, struct attractor *attractor);
bool cache_has(const struct cache *cache, const struct set *coalition);
void cache_clear(struct cache *cache);

#endif
