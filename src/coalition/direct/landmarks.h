/* Bounds on the cheapest winner of an AND-OR graph, from below by landmark cuts and from above by
 * the agents whom those pay off. One evaluation touches only what the root can still reach. */
#ifndef ENTENTE_DIRECT_LANDMARKS_H
#define ENTENTE_DIRECT_LANDMARKS_H

#include "entente/coalition/hitting.h"
#include "entente/game/and_or.h"

enum landmark_event {
    LANDMARK_NONE,
    LANDMARK_FORCED,      /* `agents` is one who must be hired, and `amount` its wage */
    LANDMARK_OBLIGATIONS, /* all those are paid, and the fork is known */
    LANDMARK_CUT,         /* `agents` is a core, and `amount` what it has added to the bound */
    LANDMARK_WINNER,      /* `agents` wins */
    LANDMARK_END
};

/* Some of a node's successors, as places in the graph's list of them. */
struct span {
    int first, end;
};

/* The part of an evaluation that its user reads. */
struct landmarks {
    bool needs_cores; /* set this for a bound that is never more than the sum of the amounts */
    int64_t bound;    /* on the wages beyond `in`; HITTING_INFINITY if nobody wins */
    int_list agents;
    int64_t amount;
    long work;

    bool has_shared_owner; /* an agent who is still open owns two nodes that the root reaches */

    /* The nodes that must be won and have a choice, and those that must and whose owner is hired:
     * it is in, has to be, or costs nothing. */
    int_list choices, hired_at;
    int fork; /* the dearest of the choices; there is one unless a winner meets the bound */
    bool is_fork_hired, is_fork_narrowed;
};

/* It borrows the wages. */
struct landmarks *landmarks_new(struct and_or *graph, bool in_dual, const int64_t *wages);
void landmarks_free(struct landmarks *landmarks);

/* The successors that a node is left with, at first all. They may change between evaluations,
 * if the node must be won and its owner is then hired. */
struct span *landmarks_span(struct landmarks *landmarks, int node);

/* The two sets do not meet, and are read only now. */
void landmarks_begin(struct landmarks *landmarks, const struct set *in, const struct set *out);
enum landmark_event landmarks_step(struct landmarks *landmarks);

/* At the end: whether some coalition wins a successor of the fork. */
bool landmarks_is_hopeful(const struct landmarks *landmarks, int node);

/* At the end: adds the agents with whom any winner would cost so much beyond `in`, since their
 * unpaid wages come on top of the cores. Returns how many it has considered. */
int landmarks_list_too_dear(const struct landmarks *landmarks, int64_t ceiling, int_list *agents);

#endif
