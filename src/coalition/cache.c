#include "cache.h"

#include <string.h>

enum { MOST_ENTRIES = 256, MOST_BYTES = 16 << 20 };

static struct cache_entry take(struct cache *cache, int index)
{
    struct cache_entry *entries = cache->entries.items;
    const struct cache_entry entry = entries[index];
    memmove(entries + index, entries + index + 1, (--cache->entries.count - index) * sizeof(entry));
    return entry;
}

static void evict_oldest(struct cache *cache)
{
    const struct cache_entry entry = take(cache, 0);
    cache->bytes -= entry.region.bytes;
    free(entry.coalition);
    free(entry.region.positions);
    dd_free_slots(entry.region.parts, entry.region.part_count);
}

void cache_store(struct cache *cache, const struct attractor *attractor)
{
    struct cache_entry entry = {.engine = attractor->ops,
                                .coalition = set_copy(attractor->coalition)};
    attractor->ops->copy(attractor, &entry.region);
    cache->bytes += entry.region.bytes;
    LIST_PUSH(cache->entries, entry);
    while (cache->entries.count > MOST_ENTRIES || cache->bytes > MOST_BYTES)
        evict_oldest(cache);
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
        evict_oldest(cache);
    free(cache->entries.items);
    *cache = (struct cache){0};
}
