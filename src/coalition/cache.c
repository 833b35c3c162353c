#include "cache.h"

#include <string.h>

enum { MOST_ENTRIES = 256, USUAL_MEGABYTES = 16 };

static struct cache_entry take(struct cache *cache, int index)
{
    struct cache_entry *entries = cache->entries.items;
    const struct cache_entry entry = entries[index];
    memmove(entries + index, entries + index + 1, (--cache->entries.count - index) * sizeof(entry));
    return entry;
}

static void evict(struct cache *cache, int index)
{
    const struct cache_entry entry = take(cache, index);
    cache->bytes -= entry.region.bytes;
    free(entry.coalition);
    free(entry.region.positions);
    dd_free_slots(entry.region.parts, entry.region.part_count);
}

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
            evict(cache, i);
    }
    const double limit = (cache->megabytes > 0 ? cache->megabytes : USUAL_MEGABYTES) * 0x1p20;
    while (cache->entries.count > MOST_ENTRIES || (double)cache->bytes > limit)
        evict(cache, 0);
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
    while (cache->entries.count > 0)
        evict(cache, 0);
    free(cache->entries.items);
    *cache = (struct cache){.megabytes = cache->megabytes};
}
