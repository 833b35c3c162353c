/* The placements that a search has come to, each once, with the move that led there. Tiles are all
 * alike here. */
#ifndef ENTENTE_TILEWORLD_VISITS_H
#define ENTENTE_TILEWORLD_VISITS_H

#include "entente/base/interner.h"
#include "entente/base/map.h"
#include "entente/sim/board.h"

/* A key has the cells of the first few agents as its low digits. The rest of a placement is its
 * context, which is given a number. Most moves then change a digit, and stay within a page of bits.
 */
enum { KEYED_AGENTS = 3, PAGE_WORDS = 16 };

struct visit {
    int context, parent; /* -1 for the first */
    uint16_t cells[KEYED_AGENTS];
    uint8_t agent, way;
};

struct page {
    uint64_t words[PAGE_WORDS];
};

struct visits {
    const struct board *board;
    int floor_count;
    uint16_t digits[BOARD_CELLS];
    struct interner contexts;
    struct map page_numbers;
    LIST(struct page) pages;
    uint64_t last_key; /* of the page that was marked last */
    int last_page;
    LIST(struct visit) all;
};

struct visits *visits_new(const struct board *board, const struct placement *start);
void visits_free(struct visits *self);

void visits_recall(const struct visits *self, int visit, struct placement *placement);

/* Adds the placement after a move, and says whether it is new. */
bool visits_add(struct visits *self, int parent, int agent, enum way way, enum effect effect,
                const struct placement *after);

#endif
