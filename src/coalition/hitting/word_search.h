/* The search below a node that has at most 64 free elements and no conditions. A row is then one
 * machine word, and a node costs a fraction of a general one. Nearly all nodes are such. */
#ifndef ENTENTE_HITTING_WORD_SEARCH_H
#define ENTENTE_HITTING_WORD_SEARCH_H

#include "node.h"
#include "word_rows.h"

struct word_frame {
    uint64_t chosen, free;
    uint64_t branch; /* the element that the child took */
    int64_t cost;
    LIST(uint64_t) rows; /* those that are not hit, and perhaps some that are */
};

/* A zeroed one is idle. Its elements are the root's free ones, numbered from the lightest. */
struct word_search {
    const struct hitting_node *root;
    const struct row_passes *passes;
    int elements[WORD_ELEMENTS], count;
    int64_t weights[WORD_ELEMENTS];
    struct word_frame frames[WORD_ELEMENTS + 1];
    int depth; /* 0 when it is idle */
    LIST(uint64_t) scratch;
};

/* The root must be propagated, and stay as it is until the search is idle again. */
void word_search_begin(struct word_search *self, struct hitting_problem *problem,
                       const struct hitting_node *root);
void word_search_clear(struct word_search *self);

/* Takes in a core that has no condition. */
void word_search_add(struct word_search *self, const struct set *core);

/* Searches until the problem's work reaches `enough`, or it has refuted the root and is idle.
 * Returns true instead if it finds a hitting set, which it puts into `found`. */
bool word_search_run(struct word_search *self, struct hitting_problem *problem, long enough,
                     struct set *found);

#endif
