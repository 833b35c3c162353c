/* Dual ascent: a lower bound and a winner from one pass, over an oracle that has frontiers. */
#ifndef ENTENTE_DUAL_ASCENT_H
#define ENTENTE_DUAL_ASCENT_H

#include "../deletion.h"
#include "entente/coalition/oracle.h"
#include "entente/coalition/terms.h"

/* It borrows the oracle, which must be left to it until the end, and the terms. */
struct ascent {
    struct oracle *oracle;
    const struct terms *terms;
    int64_t bound;  /* on the wages of any allowed winner; HITTING_INFINITY if there is none */
    set_list cores; /* which together prove that */
    struct set *coalition; /* at the end a minimal winner, if there is one */
    long checks;

    int64_t *unpaid;       /* of each wage */
    struct deletion hired; /* in the order in which they were paid off */
    enum { ASCENT_RISING, ASCENT_PRUNING, ASCENT_OVER } phase;
    bool is_asking;
};

/* Whether it is worth its checks, which are about as many as the agents. */
bool ascent_suits(const struct oracle *oracle);

struct ascent *ascent_new(struct oracle *oracle, const struct terms *terms);
void ascent_free(struct ascent *self);

/* Returns whether it is over. A step adds at most one core. */
bool ascent_step(struct ascent *self);

/* At the end: whether the winner's wages meet the bound, or there is no winner. */
bool ascent_is_exact(const struct ascent *self);

#endif
