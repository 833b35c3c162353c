/* A value for each sequence of a treeplex, nearly all of them zero. The sets that may have others
 * are marked, so that work is in proportion to what strategies reach, and not to the tree. */
#ifndef ENTENTE_EQUILIBRIA_SPARSE_H
#define ENTENTE_EQUILIBRIA_SPARSE_H

#include <stdbool.h>

#include "entente/tree/treeplex.h"

struct sparse {
    const struct treeplex *treeplex;
    double *values;
    uint64_t *marks; /* set s has bit s + 1, and the empty sequence bit 0 */
};

struct sparse sparse_new(const struct treeplex *treeplex);
void sparse_free(struct sparse *sparse);

/* Adds a multiple of another. */
void sparse_add_all(struct sparse *sum, const struct sparse *part, double factor);

/* The most that a plan can collect. This clears the values. */
double sparse_take_best(struct sparse *sparse);

static inline void sparse_add(struct sparse *sparse, int sequence, double value)
{
    const unsigned bit = sparse->treeplex->owner[sequence] + 1;
    sparse->values[sequence] += value;
    sparse->marks[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline bool sparse_has(const struct sparse *sparse, int set)
{
    return sparse->marks[(set + 1) / 64] >> (set + 1) % 64 & 1;
}

/* The last marked set before this one, or -1. */
static inline int sparse_before(const struct sparse *sparse, int set)
{
    int word = set / 64;
    uint64_t bits = sparse->marks[word] & ~UINT64_C(0) >> (63 - set % 64);
    while (!bits && word > 0)
        bits = sparse->marks[--word];
    return bits ? word * 64 + 62 - __builtin_clzll(bits) : -1;
}

/* Each set comes before those above it, even if they are marked meanwhile. */
#define SPARSE_SETS(set, sparse)                                                                   \
    for (int set = sparse_before(sparse, (sparse)->treeplex->set_count); (set) >= 0;               \
         (set) = sparse_before(sparse, set))

/* For when the marked sets' values have been made zero. Returns that of the empty sequence. */
double sparse_reset(struct sparse *sparse);

#endif
