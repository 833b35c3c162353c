/* Leases on files, by `flock`. NFS grants an exclusive lock only on a file that is open for
 * writing, so every lease opens it that way. */
#include "entente/base/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool lease_is_enforced(int descriptor)
{
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}

/* The count of links would not tell: NFS renames a file that is removed while it is open. */
bool lease_is_at(int descriptor, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* A file that its last holder has removed in the meantime locks nothing, so it is opened again. */
int lease_open(const char *path, int flags)
{
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
        if (descriptor < 0)
            return -1;
        const bool is_taken = !lease_is_enforced(descriptor) && errno == EWOULDBLOCK;
        if (!is_taken && lease_is_at(descriptor, path))
            return descriptor;
        close(descriptor);
        if (is_taken) {
            errno = EWOULDBLOCK;
            return -1;
        }
    }
}

bool lease_process_lives(long process)
{
    return process > 0 && process <= INT_MAX && (kill((pid_t)process, 0) == 0 || errno == EPERM);
}
