/* The placements that a search has come to, each once, with the move that led there. Tiles are all
 * alike here. */
#ifndef ENTENTE_TILEWORLD_CLOSED_SET_H
#define ENTENTE_TILEWORLD_CLOSED_SET_H

#include "entente/base/interner.h"
#include "entente/base/map.h"
#include "entente/sim/board.h"

/* A key has the cells of the first few agents as its low digits. The rest of a placement is its
 * context, which is given a number. Most moves then change a digit, and stay within a page of bits.
 */
enum { KEYED_AGENTS = 3, PAGE_WORDS = 16 };

struct search_node {
    int context, parent; /* -1 for the first */
    uint16_t cells[KEYED_AGENTS];
    uint8_t agent, way;
};

struct page {
    uint64_t words[PAGE_WORDS];
};

struct closed_set {
    const struct board *board;
    int floor_count;
    uint16_t digits[BOARD_CELLS];
    struct interner contexts;
    struct map page_numbers;
    LIST(struct page) pages;
    uint64_t last_key; /* of the page that was marked last */
    int last_page;
    LIST(struct search_node) all;
};

struct closed_set *closed_set_new(const struct board *board, const struct placement *start);
void closed_set_free(struct closed_set *self);

void closed_set_recall(const struct closed_set *self, int node, struct placement *placement);

/* Adds the placement after a move, and says whether it is new. */
bool closed_set_add(struct closed_set *self, int parent, int agent, enum way way,
                    enum effect effect, const struct placement *after);

#endif
