/* Leases on files, by `flock`. NFS grants an exclusive lock only on a file that is open for
 * writing, so every lease opens it that way. */
#include "entente/base/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "entente/base/file.h"

bool lease_is_enforced(int descriptor)
{
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}

/* A file that its last holder has removed in the meantime locks nothing, so it is opened again.
 * Its count of links would not tell, since NFS renames a file that is removed while it is open. */
int lease_open(const char *path, int flags)
{
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
        if (descriptor < 0)
            return -1;
        const bool is_taken = !lease_is_enforced(descriptor) && errno == EWOULDBLOCK;
        if (!is_taken && file_is_open_as(path, descriptor))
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
