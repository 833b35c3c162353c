#include "entente/memory.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

void *memory_checked(void *block)
{
    if (!block) {
        fputs("entente: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return memory_checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return memory_checked(reallocarray(block, count ? count : 1, size));
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}

void *memory_reserve(void *items, int *capacity, int needed, size_t size)
{
    const int doubled = *capacity < INT_MAX / 2 - 4 ? 2 * *capacity + 4 : INT_MAX;
    *capacity = needed > doubled ? needed : doubled;
    return memory_resize(items, *capacity, size);
}

void text_list_clear(text_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}
