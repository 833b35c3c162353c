/* The lock on a sweep's file, which is taken on a file beside it, since that one is replaced. It is
 * a record lock, which workers do not inherit, so it ends with the process that writes the rows.
 * NFS grants one only on a file that is open for writing. */
#include "lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "entente/base/file.h"

/* A file that has been removed in the meantime locks nothing, so it is made again. */
static bool acquire(struct lock *self, const char *file, struct error *error)
{
    for (;;) {
        self->descriptor = open(self->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (self->descriptor < 0)
            return error_set(error, "cannot write %s: %s", file, strerror(errno));
        const bool is_taken =
            lockf(self->descriptor, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN);
        if (!is_taken && file_is_open_as(self->path, self->descriptor))
            return true;
        close(self->descriptor);
        if (is_taken)
            return error_set(
                error, "another sweep is writing %s; give each shard a file of its own", file);
    }
}

bool lock_take(struct lock *self, const char *file, struct error *error)
{
    char *target = file_target(file);
    self->path = text_format("%s.lock", target);
    free(target);
    if (acquire(self, file, error))
        return true;
    free(self->path);
    self->path = NULL;
    return false;
}

void lock_release(struct lock *self)
{
    if (!self->path)
        return;
    unlink(self->path);
    close(self->descriptor);
    free(self->path);
    self->path = NULL;
}
