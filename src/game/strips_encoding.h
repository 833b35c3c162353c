/* How the propositions of a STRIPS model map to bits. */
#ifndef ENTENTE_STRIPS_ENCODING_H
#define ENTENTE_STRIPS_ENCODING_H

#include "entente/game/bit_game.h"
#include "entente/game/strips.h"

/* Propositions of which at most one is ever true form a group, which is stored as a number. */
struct group {
    int size;
    bool can_be_empty; /* then 0 stands for "none", and the members count from 1 */
    int first_bit, width;
};

struct encoding {
    int *group_of; /* of each proposition; -1 if it is not kept */
    int *rank;     /* of each proposition within its group */
    struct group *groups;
    int bit_count;
};

/* Encodes the `kept` propositions, which must include all that the goal and the rules read. */
struct encoding encoding_new(const struct strips *strips, const struct set *kept, bool grouped);
void encoding_free(struct encoding *encoding);

/* The model's rules, less those that can never be legal, on the encoding's bits. */
struct bit_game encoding_compile(const struct encoding *encoding, const struct strips *strips);

#endif
