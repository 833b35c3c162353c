/* Keeps other processes from writing a sweep's file. */
#ifndef ENTENTE_LOCK_H
#define ENTENTE_LOCK_H

#include "entente/base/error.h"

struct lock {
    char *path; /* NULL unless it is held */
    int descriptor;
};

/* Fails at once if another process holds it. */
bool lock_take(struct lock *self, const char *file, struct error *error);

/* Leaves a zeroed lock alone. */
void lock_release(struct lock *self);

#endif
