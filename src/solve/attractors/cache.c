/* The cache of winning regions of section 5.1 of the thesis, with least-recently-used eviction. */
#include "entente/solve/cache.h"

#include <string.h>

enum { MOST_ENTRIES = 256, USUAL_MEGABYTES = 16 };

static struct cache_entry take(struct cache *cache, int index)
{
    struct cache_entry *entries = cache->entries.items;
    const struct cache_entry entry = entries[index];
    memmove(entries + index, entries + index + 1, (--cache->entries.count - index) * sizeof(entry));
    return entry;
}

static void free_entry(const struct cache_entry *entry)
{
    free(entry->coalition);
    free(entry->region.positions);
    dd_free_slots(entry->region.parts, entry->region.part_count);
}

/* Removes `count` entries from an index on. */
static void evict(struct cache *cache, int index, int count)
{
    struct cache_entry *entries = cache->entries.items + index;
    for (int i = 0; i < count; i++) {
        cache->bytes -= entries[i].region.bytes;
        free_entry(&entries[i]);
    }
    cache->entries.count -= count;
    memmove(entries, entries + count, (cache->entries.count - index) * sizeof(*entries));
}

static int count_excess(const struct cache *cache)
{
    const double limit = (cache->megabytes > 0 ? cache->megabytes : USUAL_MEGABYTES) * 0x1p20;
    int excess = 0;
    for (size_t bytes = cache->bytes;
         cache->entries.count - excess > MOST_ENTRIES || (double)bytes > limit; excess++)
        bytes -= cache->entries.items[excess].region.bytes;
    return excess;
}

/* A check starts from its largest cached subset, so an entry is of no more use once each coalition
 * with one more agent is cached or known to win. */
static bool is_superseded(const struct cache *cache, const struct set *coalition,
                          const struct knowledge *knowledge)
{
    struct set *larger = set_copy(coalition);
    bool superseded = true;
    for (int agent = 0; superseded && agent < coalition->size; agent++) {
        if (set_has(coalition, agent))
            continue;
        set_add(larger, agent);
        superseded = cache_has(cache, larger) || knowledge_wins(knowledge, larger);
        set_remove(larger, agent);
    }
    free(larger);
    return superseded;
}

void cache_store(struct cache *cache, const struct attractor *attractor,
                 const struct knowledge *knowledge)
{
    if (!attractor->ops->copy)
        return;
    struct cache_entry entry = {.engine = attractor->ops,
                                .coalition = set_copy(attractor->coalition)};
    attractor->ops->copy(attractor, &entry.region);
    cache->bytes += entry.region.bytes;
    LIST_PUSH(cache->entries, entry);
    for (int i = cache->entries.count - 2; i >= 0; i--) {
        const struct set *older = cache->entries.items[i].coalition;
        if (set_within(older, entry.coalition) &&
            set_count(older) + 1 == set_count(entry.coalition) &&
            is_superseded(cache, older, knowledge))
            evict(cache, i, 1);
    }
    evict(cache, 0, count_excess(cache));
}

bool cache_seed(struct cache *cache, struct attractor *attractor)
{
    int best = -1;
    int best_size = 0;
    for (int i = 0; i < cache->entries.count; i++) {
        const struct cache_entry *entry = &cache->entries.items[i];
        if (entry->engine == attractor->ops && set_within(entry->coalition, attractor->coalition) &&
            set_count(entry->coalition) >= best_size) {
            best = i;
            best_size = set_count(entry->coalition);
        }
    }
    if (best < 0)
        return false;
    const struct cache_entry entry = take(cache, best);
    LIST_PUSH(cache->entries, entry);
    return attractor->ops->seed(attractor, &entry.region);
}

bool cache_has(const struct cache *cache, const struct set *coalition)
{
    for (int i = 0; i < cache->entries.count; i++)
        if (set_equal(cache->entries.items[i].coalition, coalition))
            return true;
    return false;
}

void cache_clear(struct cache *cache)
{
    for (int i = 0; i < cache->entries.count; i++)
        free_entry(&cache->entries.items[i]);
    free(cache->entries.items);
    *cache = (struct cache){.megabytes = cache->megabytes};
}
