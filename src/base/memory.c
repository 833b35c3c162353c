/* Allocation and growable lists, on the guards' allocator. */
#include "entente/base/memory.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/base/text.h"

static _Noreturn void run_out(void)
{
    watchdog_run_out();
    guard_abandon();
}

static size_t bytes_of(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes) || bytes > PTRDIFF_MAX)
        run_out();
    return bytes;
}

void *memory_checked(void *block)
{
    if (!block)
        run_out();
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return guard_allocate(NULL, bytes_of(count, size), true);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return guard_allocate(block, bytes_of(count, size), false);
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}

void *memory_reserve(void *items, int *capacity, int needed, size_t size)
{
    const int doubled = *capacity < INT_MAX / 2 - 4 ? 2 * *capacity + 4 : INT_MAX;
    const int wanted = needed > doubled ? needed : doubled;
    /* The list stays as it was if the work is abandoned here. */
    void *larger = memory_resize(items, wanted, size);
    *capacity = wanted;
    return larger;
}

text_list text_list_copy(const text_list *list)
{
    text_list copy = {0};
    for (int i = 0; i < list->count; i++)
        LIST_PUSH(copy, text_copy(list->items[i]));
    return copy;
}

void text_list_clear(text_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}
