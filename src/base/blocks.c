/* A sparse bit map of addresses: a hash table of regions of a megabyte, with a bit for each place
 * where a block can begin. Blocks that are allocated together lie together, so this seldom misses
 * the cache, and it takes a sixty-fourth of the memory that it describes. */
#include "blocks.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

#include "entente/base/random.h"

enum { REGION_BYTES = 1 << 20, ALIGNMENT = 8, REGION_WORDS = REGION_BYTES / ALIGNMENT / 64 };

struct region {
    uintptr_t number;
    uint64_t *bits; /* NULL in an empty slot */
};

static struct region *slot_of(const struct blocks *blocks, uintptr_t number)
{
    size_t index = random_mix(number) & (blocks->capacity - 1);
    while (blocks->regions[index].bits && blocks->regions[index].number != number)
        index = (index + 1) & (blocks->capacity - 1);
    return &blocks->regions[index];
}

static bool grow(struct blocks *blocks)
{
    struct blocks larger = {.count = blocks->count,
                            .capacity = blocks->capacity ? 2 * blocks->capacity : 16};
    larger.regions = calloc(larger.capacity, sizeof(struct region));
    if (!larger.regions)
        return false;
    for (size_t i = 0; i < blocks->capacity; i++)
        if (blocks->regions[i].bits)
            *slot_of(&larger, blocks->regions[i].number) = blocks->regions[i];
    struct region *old = blocks->regions;
    *blocks = larger;
    free(old);
    return true;
}

bool blocks_add(struct blocks *blocks, const void *block)
{
    const uintptr_t address = (uintptr_t)block;
    assert(address % ALIGNMENT == 0);
    if (2 * blocks->count >= blocks->capacity && !grow(blocks))
        return false;
    struct region *region = slot_of(blocks, address / REGION_BYTES);
    if (!region->bits) {
        *region = (struct region){.number = address / REGION_BYTES,
                                  .bits = calloc(REGION_WORDS, sizeof(uint64_t))};
        if (!region->bits)
            return false;
        blocks->count++;
    }
    const size_t place = address % REGION_BYTES / ALIGNMENT;
    region->bits[place / 64] |= UINT64_C(1) << place % 64;
    return true;
}

bool blocks_remove(struct blocks *blocks, const void *block)
{
    const uintptr_t address = (uintptr_t)block;
    uint64_t *bits = blocks->count ? slot_of(blocks, address / REGION_BYTES)->bits : NULL;
    const size_t place = address % REGION_BYTES / ALIGNMENT;
    const uint64_t bit = UINT64_C(1) << place % 64;
    if (!bits || !(bits[place / 64] & bit))
        return false;
    bits[place / 64] &= ~bit;
    return true;
}

static void free_members(const struct region *region)
{
    for (size_t word = 0; word < REGION_WORDS; word++) {
        for (uint64_t rest = region->bits[word]; rest; rest &= rest - 1) {
            const size_t place = 64 * word + __builtin_ctzll(rest);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the set keeps only addresses
            free((void *)(region->number * REGION_BYTES + place * ALIGNMENT));
        }
    }
}

void blocks_clear(struct blocks *blocks, bool frees_members)
{
    /* Emptied first, since `free` looks into the guards' set. */
    const struct blocks old = *blocks;
    *blocks = (struct blocks){0};
    for (size_t i = 0; i < old.capacity; i++) {
        if (frees_members && old.regions[i].bits)
            free_members(&old.regions[i]);
        free(old.regions[i].bits);
    }
    free(old.regions);
}
