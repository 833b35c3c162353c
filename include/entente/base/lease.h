/* Files that a process holds for as long as it lives, so that others can tell what it has left
 * behind from what it still uses. */
#ifndef ENTENTE_LEASE_H
#define ENTENTE_LEASE_H

#include <stdbool.h>

/* Opens a file to write it, with more `flags` for `open`, and locks it until it is closed. Returns
 * the descriptor; or -1, and then `errno` is EWOULDBLOCK if the file is leased already. On a file
 * system without locks, every lease succeeds. */
int lease_open(const char *path, int flags);

/* Whether a lease keeps others out, as it does if the file system has locks. */
bool lease_is_enforced(int descriptor);

/* Whether this machine has a process with that number. */
bool lease_process_lives(long process);

#endif
