/* The two passes over rows of one word, in which a long search spends most of its time. */
#ifndef ENTENTE_HITTING_WORD_ROWS_H
#define ENTENTE_HITTING_WORD_ROWS_H

#include <stdint.h>

enum { WORD_ELEMENTS = 64 };

/* What is left of some rows: how many, and the first of the smallest, or 0. */
struct remainder {
    int count;
    uint64_t smallest;
};

struct row_passes {
    /* Copies the free part of each row that avoids `hit`. The two arrays may be the same. */
    struct remainder (*filter)(uint64_t *to, const uint64_t *from, int count, uint64_t hit,
                               uint64_t free);

    /* Gives each element its Jeroslow-Wang score in the rows of fewer than `too_large` members, as
     * far as 16 bits hold it. `scratch` has room for all the rows. No row may be smaller by
     * 15 or more. Returns who has a score. */
    uint64_t (*score)(uint16_t *scores, const uint64_t *rows, int count, int too_large,
                      uint64_t *scratch);
};

/* For any processor, and the fastest for this one. Their results are the same. */
extern const struct row_passes plain_row_passes;
const struct row_passes *fastest_row_passes(void);

#endif
