/* The `.part` file in which another is written, until it is complete and takes that one's place. */
#ifndef ENTENTE_PART_H
#define ENTENTE_PART_H

#include <stdio.h>

/* Creates one beside `target`, and sets `path` to its name, which the caller frees. It is leased
 * until it is closed. Returns NULL, and sets `errno` but not `path`, if that fails. Those that
 * the program abandoned in the same folder are removed first. */
FILE *part_open(const char *target, char **path);

/* Only removes them. */
void part_clear_abandoned(const char *target);

#endif
