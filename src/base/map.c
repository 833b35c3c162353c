/* A hash table with linear probing, which is at most half full. */
#include "entente/base/map.h"

#include "entente/base/memory.h"
#include "entente/base/random.h"

struct map_slot {
    uint64_t key;
    int successor; /* the number plus one, so that zero is an empty slot */
};

static struct map_slot *slot_of(const struct map *map, uint64_t key)
{
    size_t index = random_mix(key) & (map->capacity - 1);
    while (map->slots[index].successor && map->slots[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

static void grow(struct map *map)
{
    const struct map old = *map;
    const size_t capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = memory_new(capacity, sizeof(*map->slots));
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].successor)
            *slot_of(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

int map_find(const struct map *map, uint64_t key)
{
    return map->capacity ? slot_of(map, key)->successor - 1 : -1;
}

int map_intern(struct map *map, uint64_t key, int fresh)
{
    if (2 * (size_t)map->count >= map->capacity)
        grow(map);
    struct map_slot *slot = slot_of(map, key);
    if (!slot->successor) {
        *slot = (struct map_slot){key, fresh + 1};
        map->count++;
    }
    return slot->successor - 1;
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
