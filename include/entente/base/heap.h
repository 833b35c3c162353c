/* A priority queue of numbers. A zeroed heap is empty, and its owner frees `items`. */
#ifndef ENTENTE_BASE_HEAP_H
#define ENTENTE_BASE_HEAP_H

#include <stdint.h>

#include "entente/base/memory.h"

/* The least key comes first, and among equal keys the least `tie`. */
struct heap_entry {
    int64_t key;
    int tie, item;
};

typedef LIST(struct heap_entry) heap;

void heap_push(heap *queue, struct heap_entry entry);
struct heap_entry heap_pop(heap *queue);

#endif
