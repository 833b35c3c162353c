/* A set of allocated blocks, by their addresses. It takes its own memory from the system, and not
 * through the guards. */
#ifndef ENTENTE_BLOCKS_H
#define ENTENTE_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed set is empty. */
struct blocks {
    struct region *regions;
    size_t count, capacity;
};

/* Returns false if there was no memory to note it. */
bool blocks_add(struct blocks *blocks, const void *block);

/* Returns whether it was a member. */
bool blocks_remove(struct blocks *blocks, const void *block);

/* Empties the set, and frees its members if that is asked. */
void blocks_clear(struct blocks *blocks, bool frees_members);

#endif
