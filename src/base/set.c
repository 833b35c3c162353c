/* Sets as bit vectors. The bits past the size are always zero, so whole words can be compared. */
#include "entente/base/set.h"

#include <string.h>

struct set *set_new(int size)
{
    const int word_count = (size + 63) / 64;
    struct set *set = memory_new(1, sizeof(*set) + word_count * sizeof(uint64_t));
    set->size = size;
    set->word_count = word_count;
    return set;
}

struct set *set_new_full(int size)
{
    struct set *set = set_new(size);
    memset(set->words, 0xff, set->word_count * sizeof(uint64_t));
    if (size % 64)
        set->words[size / 64] >>= 64 - size % 64;
    return set;
}

size_t set_bytes(const struct set *set)
{
    return sizeof(*set) + set->word_count * sizeof(uint64_t);
}

struct set *set_copy(const struct set *set)
{
    return memory_copy(set, 1, set_bytes(set));
}

struct set *set_complement(const struct set *set)
{
    struct set *complement = set_new_full(set->size);
    set_subtract(complement, set);
    return complement;
}

void set_clear(struct set *set)
{
    memset(set->words, 0, set->word_count * sizeof(uint64_t));
}

void set_assign(struct set *set, const struct set *other)
{
    memmove(set, other, set_bytes(other));
}

void set_unite(struct set *set, const struct set *other)
{
    for (int i = 0; i < set->word_count; i++)
        set->words[i] |= other->words[i];
}

void set_intersect(struct set *set, const struct set *other)
{
    for (int i = 0; i < set->word_count; i++)
        set->words[i] &= other->words[i];
}

void set_subtract(struct set *set, const struct set *other)
{
    for (int i = 0; i < set->word_count; i++)
        set->words[i] &= ~other->words[i];
}

int set_count(const struct set *set)
{
    int count = 0;
    for (int i = 0; i < set->word_count; i++)
        count += __builtin_popcountll(set->words[i]);
    return count;
}

bool set_is_empty(const struct set *set)
{
    return set_next(set, 0) < 0;
}

bool set_equal(const struct set *a, const struct set *b)
{
    return memcmp(a->words, b->words, a->word_count * sizeof(uint64_t)) == 0;
}

bool set_within(const struct set *part, const struct set *whole)
{
    for (int i = 0; i < part->word_count; i++)
        if (part->words[i] & ~whole->words[i])
            return false;
    return true;
}

bool set_meets(const struct set *a, const struct set *b)
{
    for (int i = 0; i < a->word_count; i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

void set_list_clear(set_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (set_list){0};
}
