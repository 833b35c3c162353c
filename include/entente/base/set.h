/* Subsets of {0, ..., size - 1} as bits. Operands of one call have the same size. */
#ifndef ENTENTE_BASE_SET_H
#define ENTENTE_BASE_SET_H

#include <stdbool.h>
#include <stdint.h>

#include "entente/base/memory.h"

/* One allocation, released with free. Bits past `size` are zero. */
struct set {
    int size, word_count;
    uint64_t words[];
};

typedef LIST(struct set *) set_list;

#define SET_EACH(member, set)                                                                      \
    for (int member = set_next(set, 0); (member) >= 0; (member) = set_next(set, (member) + 1))

struct set *set_new(int size);
struct set *set_new_full(int size);
struct set *set_copy(const struct set *set);
struct set *set_complement(const struct set *set);
size_t set_bytes(const struct set *set);

void set_clear(struct set *set);
void set_assign(struct set *set, const struct set *other);
void set_unite(struct set *set, const struct set *other);
void set_intersect(struct set *set, const struct set *other);
void set_subtract(struct set *set, const struct set *other);

int set_count(const struct set *set);
bool set_is_empty(const struct set *set);
bool set_equal(const struct set *a, const struct set *b);
bool set_within(const struct set *part, const struct set *whole);
bool set_meets(const struct set *a, const struct set *b);

/* Frees the sets too, and leaves the list empty. */
void set_list_clear(set_list *list);

static inline bool set_has(const struct set *set, int member)
{
    return set->words[member >> 6] >> (member & 63) & 1;
}

static inline void set_add(struct set *set, int member)
{
    set->words[member >> 6] |= UINT64_C(1) << (member & 63);
}

static inline void set_remove(struct set *set, int member)
{
    set->words[member >> 6] &= ~(UINT64_C(1) << (member & 63));
}

/* The least member that is at least `from`, or -1. */
static inline int set_next(const struct set *set, int from)
{
    uint64_t wanted = ~UINT64_C(0) << (from & 63);
    for (int word = from >> 6; word < set->word_count; word++, wanted = ~UINT64_C(0))
        if (set->words[word] & wanted)
            return word * 64 + __builtin_ctzll(set->words[word] & wanted);
    return -1;
}

#endif
