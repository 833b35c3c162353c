/* Compressed sparse rows, built by a stable counting sort. */
#include "entente/base/adjacency.h"

#include "entente/base/memory.h"

struct adjacency adjacency_group(int key_count, const int *keys, const int *values, int count)
{
    int *first = memory_new(key_count + 1, sizeof(int));
    int *items = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++)
        if (keys[i] >= 0)
            first[keys[i]]++;
    for (int key = 0; key < key_count; key++)
        first[key + 1] += first[key];
    for (int i = count - 1; i >= 0; i--)
        if (keys[i] >= 0)
            items[--first[keys[i]]] = values ? values[i] : i;
    return (struct adjacency){first, items};
}

struct adjacency adjacency_copy(const struct adjacency *adjacency, int key_count)
{
    return (struct adjacency){
        memory_copy(adjacency->first, key_count + 1, sizeof(int)),
        memory_copy(adjacency->items, adjacency->first[key_count], sizeof(int))};
}

void adjacency_free(struct adjacency *adjacency)
{
    free(adjacency->first);
    free(adjacency->items);
    *adjacency = (struct adjacency){0};
}
