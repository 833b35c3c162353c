/* Files that a process holds for as long as it lives, so that others can tell what it has left
 * behind from what it still uses. */
#ifndef ENTENTE_CLAIM_H
#define ENTENTE_CLAIM_H

#include <stdbool.h>

/* Opens a file to write it, with more `flags` for `open`, and locks it until it is closed. Returns
 * the descriptor; or -1, and then `errno` is EWOULDBLOCK if the file is claimed already. On a file
 * system without locks, every claim succeeds. */
int claim_open(const char *path, int flags);

/* Whether a claim keeps others out, as it does if the file system has locks. */
bool claim_is_enforced(int descriptor);

/* Whether a path still leads to the file that is open. */
bool claim_is_at(int descriptor, const char *path);

/* Whether this machine has a process with that number. */
bool claim_process_lives(long process);

#endif
