/* The best-first search over strategies, as a direct method and as the source of a proof. */
#ifndef ENTENTE_DIRECT_CASE_SEARCH_H
#define ENTENTE_DIRECT_CASE_SEARCH_H

#include "direct.h"
#include "landmarks.h"

/* Its parent, with one more thing decided. The first case has no parent and decides nothing. The
 * cases of one parent are next to each other, and leave out no winner of it. */
struct search_case {
    int parent;
    enum { CASE_WITH, CASE_WITHOUT, CASE_MOVES, CASE_TRIMMED } kind;
    int subject;      /* the agent, or the node */
    struct span span; /* the moves that the node is left with; or where those trimmed are listed */
};

/* Is told of each core as it is found, and of each case that is split, which voids its cores. */
struct case_observer {
    void (*take_core)(struct case_observer *self, int number, const int_list *agents,
                      int64_t amount);
    void (*take_split)(struct case_observer *self, int number, const struct search_case *cases,
                       int first, int count);
};

/* Called after `begin`, it makes the search look only below a cost. It loses
 * if there is nothing, and then each case that was not split has cores that add up to as much. */
void case_search_observe(struct direct *direct, struct case_observer *observer, int64_t ceiling);

int case_search_open_count(const struct direct *direct);

/* Drops all but one of so many hands of the open cases. The bound and the verdict are then that
 * hand's. */
void case_search_deal(struct direct *direct, int hand, int hands);

/* Wages from the ceiling up are of no more interest, and a bound that reaches it says only that. */
void case_search_limit(struct direct *direct, int64_t ceiling);

#endif
