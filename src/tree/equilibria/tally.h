/* A sum of sparse vectors: a number for each index, and the list of those that were touched. */
#ifndef ENTENTE_EQUILIBRIA_TALLY_H
#define ENTENTE_EQUILIBRIA_TALLY_H

#include <math.h>
#include <stdbool.h>

#include "entente/base/memory.h"

struct tally {
    double *sums, *sizes;
    int_list touched;
};

static inline struct tally tally_new(int count)
{
    return (struct tally){.sums = memory_new(count, sizeof(double)),
                          .sizes = memory_new(count, sizeof(double))};
}

static inline void tally_free(struct tally *tally)
{
    free(tally->sums);
    free(tally->sizes);
    free(tally->touched.items);
}

static inline void tally_add(struct tally *tally, int index, double value)
{
    if (value != 0 && tally->sizes[index] == 0)
        LIST_PUSH(tally->touched, index);
    tally->sums[index] += value;
    tally->sizes[index] += fabs(value);
}

/* Removes an index and its sum, and says whether there was one. What is left of terms that cancel
 * is taken for zero, since a pivot on it would be ruinous. */
static inline bool tally_take(struct tally *tally, int *index, double *sum)
{
    if (tally->touched.count == 0)
        return false;
    *index = tally->touched.items[--tally->touched.count];
    *sum = fabs(tally->sums[*index]) > 1e-14 * tally->sizes[*index] ? tally->sums[*index] : 0;
    tally->sums[*index] = tally->sizes[*index] = 0;
    return true;
}

#endif
