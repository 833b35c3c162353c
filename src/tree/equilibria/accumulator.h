/* A sparse accumulator, for summing sparse vectors: a dense array, and the list of the indices that
 * were touched. */
#ifndef ENTENTE_EQUILIBRIA_ACCUMULATOR_H
#define ENTENTE_EQUILIBRIA_ACCUMULATOR_H

#include <math.h>
#include <stdbool.h>

#include "entente/base/memory.h"

struct accumulator {
    double *sums, *sizes; /* of the terms, and of their absolute values */
    int_list touched;
};

static inline struct accumulator accumulator_new(int count)
{
    return (struct accumulator){.sums = memory_new(count, sizeof(double)),
                                .sizes = memory_new(count, sizeof(double))};
}

static inline void accumulator_free(struct accumulator *accumulator)
{
    free(accumulator->sums);
    free(accumulator->sizes);
    free(accumulator->touched.items);
}

static inline void accumulator_add(struct accumulator *accumulator, int index, double value)
{
    if (value != 0 && accumulator->sizes[index] == 0)
        LIST_PUSH(accumulator->touched, index);
    accumulator->sums[index] += value;
    accumulator->sizes[index] += fabs(value);
}

/* Removes an index and its sum, and says whether there was one. What is left of terms that cancel
 * is taken for zero, since a pivot on it would be ruinous. */
static inline bool accumulator_take(struct accumulator *accumulator, int *index, double *sum)
{
    if (accumulator->touched.count == 0)
        return false;
    *index = accumulator->touched.items[--accumulator->touched.count];
    *sum = fabs(accumulator->sums[*index]) > 1e-14 * accumulator->sizes[*index]
               ? accumulator->sums[*index]
               : 0;
    accumulator->sums[*index] = accumulator->sizes[*index] = 0;
    return true;
}

#endif
