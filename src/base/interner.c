/* Interning by a hash table with linear probing, which is at most half full. Keys of one length,
 * such as the states of a game, take no room but their own and their slots. */
#include "entente/base/interner.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#include "entente/base/memory.h"
#include "entente/base/random.h"

enum { FIRST_SLOTS = 16, WORD = sizeof(uint64_t) };

static uint64_t word_at(const unsigned char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, WORD);
    return word;
}

static inline uint64_t hash_of(const unsigned char *key, size_t size)
{
    uint64_t hash = size;
    size_t at = 0;
    for (; at + WORD <= size; at += WORD)
        hash = random_mix(hash ^ word_at(key + at));
    if (at == size)
        return hash;
    uint64_t rest = 0;
    for (; at < size; at++)
        rest = rest << 8 | key[at];
    return random_mix(hash ^ rest);
}

uint64_t interner_hash(const void *key, size_t size)
{
    return hash_of(key, size);
}

static size_t size_of(const struct interner *self, int number)
{
    return self->offsets ? self->offsets[number + 1] - self->offsets[number] : self->width;
}

/* The first word settles most comparisons without a call. */
static inline bool are_same(const unsigned char *key, const unsigned char *other, size_t size)
{
    if (size >= WORD && word_at(key) != word_at(other))
        return false;
    return size == WORD || size == 0 || memcmp(key, other, size) == 0;
}

/* The slot that has the key, or the empty one where it belongs. */
static inline int *slot_of(const struct interner *self, const void *key, size_t size)
{
    for (uint64_t hash = hash_of(key, size);; hash++) {
        int *slot = &self->slots[hash & (self->slot_count - 1)];
        if (!*slot || (size_of(self, *slot - 1) == size &&
                       are_same(key, interner_key(self, *slot - 1), size)))
            return slot;
    }
}

static size_t offset_count(size_t slot_count)
{
    return slot_count / 2 + 1;
}

/* If the work is abandoned here, the interner stays as it was, without the draft. */
static void *resize(struct interner *self, void *block, size_t count, size_t size)
{
    const size_t drafted = self->drafted;
    self->drafted = 0;
    block = memory_resize(block, count, size);
    self->drafted = drafted;
    return block;
}

static void grow(struct interner *self)
{
    const size_t slot_count = self->slot_count ? 2 * self->slot_count : FIRST_SLOTS;
    if (self->offsets)
        self->offsets = resize(self, self->offsets, offset_count(slot_count), sizeof(size_t));
    self->slots = resize(self, self->slots, slot_count, sizeof(int));
    self->slot_count = slot_count;
    memset(self->slots, 0, slot_count * sizeof(int));
    for (int number = 0; number < self->count; number++) {
        uint64_t hash = hash_of(interner_key(self, number), size_of(self, number));
        while (self->slots[hash & (self->slot_count - 1)])
            hash++;
        self->slots[hash & (self->slot_count - 1)] = number + 1;
    }
}

void interner_draft(struct interner *self, const void *part, size_t size)
{
    const size_t end = self->size + self->drafted;
    if (end + size >= self->capacity) {
        const size_t capacity = 2 * (end + size) + WORD;
        self->bytes = resize(self, self->bytes, capacity, 1);
        self->capacity = capacity;
    }
    if (size > 0)
        memcpy(self->bytes + end, part, size);
    self->drafted += size;
}

/* Makes the draft the next key. */
static void keep_draft(struct interner *self, int *slot)
{
    if (self->count == 0)
        self->width = self->drafted;
    if (!self->offsets && self->drafted != self->width) {
        self->offsets = resize(self, NULL, offset_count(self->slot_count), sizeof(size_t));
        for (int number = 0; number <= self->count; number++)
            self->offsets[number] = (size_t)number * self->width;
    }
    self->size += self->drafted;
    *slot = ++self->count;
    if (self->offsets)
        self->offsets[self->count] = self->size;
}

int interner_close(struct interner *self)
{
    /* Even an empty key needs an address. */
    interner_draft(self, NULL, 0);
    if (2 * (size_t)self->count >= self->slot_count)
        grow(self);
    int *slot = slot_of(self, self->bytes + self->size, self->drafted);
    if (!*slot)
        keep_draft(self, slot);
    self->drafted = 0;
    return *slot - 1;
}

int interner_add(struct interner *self, const void *key, size_t size)
{
    assert(self->drafted == 0);
    if (2 * (size_t)self->count >= self->slot_count)
        grow(self);
    int *slot = slot_of(self, key, size);
    if (!*slot) {
        interner_draft(self, key, size);
        keep_draft(self, slot);
        self->drafted = 0;
    }
    return *slot - 1;
}

int interner_find(const struct interner *self, const void *key, size_t size)
{
    return self->count > 0 ? *slot_of(self, key, size) - 1 : -1;
}

struct interner interner_copy(const struct interner *self)
{
    assert(self->drafted == 0);
    if (self->count == 0)
        return (struct interner){0};
    struct interner copy = *self;
    copy.capacity = self->size + 1;
    copy.bytes = memory_copy(self->bytes, copy.capacity, 1);
    copy.slots = memory_copy(self->slots, self->slot_count, sizeof(int));
    if (self->offsets)
        copy.offsets = memory_copy(self->offsets, offset_count(self->slot_count), sizeof(size_t));
    return copy;
}

void interner_free(struct interner *self)
{
    free(self->bytes);
    free(self->offsets);
    free(self->slots);
    *self = (struct interner){0};
}
