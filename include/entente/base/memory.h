/* Allocation that never returns NULL, and growable lists. If the system refuses memory, or a limit
 * has been passed, the work that asked is abandoned instead: see guard.h. */
#ifndef ENTENTE_BASE_MEMORY_H
#define ENTENTE_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Zeroed memory, to be released with free. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Passes on what a library allocated, and abandons the work if that is NULL. */
void *memory_checked(void *block) __attribute__((returns_nonnull));

/* Returns `items` with room for `needed` of them, and updates the capacity. */
void *memory_reserve(void *items, int *capacity, int needed, size_t size)
    __attribute__((returns_nonnull));

/* A zeroed list is empty. Its owner frees `items`. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

#define LIST_RESERVE(list, needed)                                                                 \
    ((list).items =                                                                                \
         (needed) <= (list).capacity && (list).items                                               \
             ? (list).items                                                                        \
             : memory_reserve((list).items, &(list).capacity, needed, sizeof(*(list).items)))

#define LIST_PUSH(list, ...)                                                                       \
    do {                                                                                           \
        LIST_RESERVE(list, (list).count + 1);                                                      \
        (list).items[(list).count] = __VA_ARGS__;                                                  \
        (list).count++;                                                                            \
    } while (0)

/* Gives a list that was copied by assignment items of its own. */
#define LIST_DETACH(list)                                                                          \
    ((list).capacity = (list).count,                                                               \
     (list).items =                                                                                \
         (list).count ? memory_copy((list).items, (list).count, sizeof(*(list).items)) : NULL)

typedef LIST(int) int_list;
typedef LIST(char *) text_list;

text_list text_list_copy(const text_list *list);

/* Frees the texts too, and leaves the list empty. */
void text_list_clear(text_list *list);

#endif
