/* The keys by which rows are grouped: when two spellings are one key, and the order of groups. */
#ifndef ENTENTE_GROUP_KEYS_H
#define ENTENTE_GROUP_KEYS_H

#include "entente/experiment/statistics.h"

/* Drops, in place, the zeros of 2.0, which is how pandas writes 2 in a column that has a gap. Other
 * spellings stay apart, since 3.1 and 3.10 may be two versions. */
char *group_key_trim(char *text);

/* A new text. Equal numbers get one spelling, unless they are too long to be exact. */
char *group_key_value(const char *key);

/* A column of numbers sorts by value, and any other by first appearance. A group whose runs all
 * failed moves to the failures. */
void group_keys_sort(struct samples *samples);

#endif
