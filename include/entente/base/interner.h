/* Distinct keys of any length, numbered from 0 in the order they come. Keys are compared byte by
 * byte, so a struct that serves as one must have no padding. */
#ifndef ENTENTE_BASE_INTERNER_H
#define ENTENTE_BASE_INTERNER_H

#include <stddef.h>
#include <stdint.h>

/* A zeroed interner is empty. */
struct interner {
    int count;
    unsigned char *bytes;           /* the keys end to end, and then the draft */
    size_t size, drafted, capacity; /* in bytes */
    size_t width;                   /* of every key, while they are alike */
    size_t *offsets;                /* of each key and of the end, once they are not */
    int *slots;                     /* open addressing: a number plus one */
    size_t slot_count;
};

/* The key's number, after adding a copy of it if it is new. That may move the keys. */
int interner_add(struct interner *self, const void *key, size_t size);

/* The key's number, or -1. */
int interner_find(const struct interner *self, const void *key, size_t size);

/* A key may also be drafted in parts. Closing the draft adds it, and returns its number. */
void interner_draft(struct interner *self, const void *part, size_t size);
int interner_close(struct interner *self);

static inline void interner_draft_int(struct interner *self, int part)
{
    interner_draft(self, &part, sizeof(part));
}

/* It is aligned for a type if all keys are arrays of that type. */
static inline const void *interner_key(const struct interner *self, int number)
{
    return self->bytes + (self->offsets ? self->offsets[number] : (size_t)number * self->width);
}

/* Where the search for a key begins. It says nothing of identity. */
uint64_t interner_hash(const void *key, size_t size);

struct interner interner_copy(const struct interner *self);

/* Leaves it empty. */
void interner_free(struct interner *self);

#endif
