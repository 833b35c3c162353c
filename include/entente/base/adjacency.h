/* Lists of numbers, one list for each key, in two flat arrays. */
#ifndef ENTENTE_BASE_ADJACENCY_H
#define ENTENTE_BASE_ADJACENCY_H

/* The list of `key` is items[first[key]] up to, but without, items[first[key + 1]]. */
struct adjacency {
    int *first, *items;
};

/* Groups `values` by `keys`, keeping their order. Negative keys are left out. Without `values`,
 * the positions themselves are grouped. */
struct adjacency adjacency_group(int key_count, const int *keys, const int *values, int count);
struct adjacency adjacency_copy(const struct adjacency *adjacency, int key_count);
void adjacency_free(struct adjacency *adjacency);

#endif
