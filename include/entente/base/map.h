/* A hash table from 64-bit keys to numbers that are not negative. A zeroed map is empty. A key
 * is the thing itself and never a hash of it: what does not fit in 64 bits needs an interner. */
#ifndef ENTENTE_BASE_MAP_H
#define ENTENTE_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map {
    struct map_slot *slots;
    size_t capacity;
    int count;
};

/* The key's number, or -1. */
int map_find(const struct map *map, uint64_t key);

/* The key's number, which is `fresh` if the key is new. */
int map_intern(struct map *map, uint64_t key, int fresh);
void map_free(struct map *map);

static inline uint64_t map_pair(int first, int second)
{
    return (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
}

#endif
