/* The search for one equilibrium of one tree: finders take turns, and each candidate is judged. */
#ifndef ENTENTE_EQUILIBRIA_NASH_SEARCH_H
#define ENTENTE_EQUILIBRIA_NASH_SEARCH_H

#include "entente/tree/general_sum.h"
#include "finder.h"

enum { MOST_FINDERS = 4 };

/* What a best response may gain for each player, or else for all together. */
struct tolerance {
    double each[TREE_MAX_PLAYERS];
    double sum;
};

/* The strictest that floating point can be held to, in the sizes of this tree's payoffs. */
struct tolerance tolerance_of(const struct tree *tree);

/* Whether a profile is within a tolerance. `gap` gets what all the best responses gain. */
bool tolerance_admits(const struct tolerance *tolerance, const struct tree *tree,
                      const double *profile, double *gap);

struct nash_search {
    const struct tree *tree;
    struct tolerance tolerance;
    uint64_t seed;
    struct entrant {
        const struct finder_type *type;
        struct finder *finder; /* NULL before its first turn, and once it has given up */
        long handicap;         /* work that it is charged from the start */
        bool is_out;
    } entrants[MOST_FINDERS];
    int entrant_count;
    long iterations; /* of all the finders */

    struct finder *latest; /* that had the last turn, or NULL; after a success, the one that won */
};

/* The tree must outlive it. */
struct nash_search *nash_search_new(const struct tree *tree, enum finding_method method,
                                    const struct tolerance *tolerance, uint64_t seed);

/* A candidate that this reports has been confirmed. */
enum finder_news nash_search_step(struct nash_search *self, struct run *run);
void nash_search_free(struct nash_search *self);

/* These need no search for a general equilibrium: one is for a tree in which at most one player has
 * a choice, and the other for two players and a constant sum. */
extern const struct finder_type finder_induction, finder_lp;

#endif
