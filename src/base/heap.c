/* A binary min-heap in an array. Both operations move a hole, and write their entry once. */
#include "entente/base/heap.h"

#include <assert.h>
#include <stdbool.h>

static bool precedes(const struct heap_entry *a, const struct heap_entry *b)
{
    return a->key != b->key ? a->key < b->key : a->tie < b->tie;
}

void heap_push(heap *queue, struct heap_entry entry)
{
    LIST_PUSH(*queue, entry);
    struct heap_entry *entries = queue->items;
    int at = queue->count - 1;
    for (; at > 0 && precedes(&entry, &entries[(at - 1) / 2]); at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

struct heap_entry heap_pop(heap *queue)
{
    assert(queue->count > 0);
    struct heap_entry *entries = queue->items;
    const struct heap_entry first = entries[0];
    const struct heap_entry last = entries[--queue->count];
    int at = 0;
    for (int child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && precedes(&entries[child + 1], &entries[child]);
        if (!precedes(&entries[child], &last))
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return first;
}
