/* A sort that breaks ties by item, since `qsort` need not be stable. */
#include "entente/base/ranking.h"

#include <stdlib.h>

static int by_key(const void *a, const void *b)
{
    const struct ranked *first = a;
    const struct ranked *second = b;
    return first->key != second->key ? (first->key > second->key) - (first->key < second->key)
                                     : first->item - second->item;
}

void ranking_sort(struct ranked *ranking, int count)
{
    /* An empty list may have no array, which `qsort` forbids. */
    if (count > 0)
        qsort(ranking, count, sizeof(*ranking), by_key);
}
