/* The subgames of a tree, from the innermost outwards. A subgame begins at a node below which every
 * information set is whole. */
#ifndef ENTENTE_EQUILIBRIA_SUBGAMES_H
#define ENTENTE_EQUILIBRIA_SUBGAMES_H

#include "entente/tree/tree.h"

struct subgames {
    const struct tree *tree;
    int_list roots; /* that are no leaves, in preorder */
    int left;       /* so many of those are yet to be solved; the last of them is in hand */
    double *profile;
    int *places;     /* of each node among the roots, or -1 */
    double *payoffs; /* of each root that is solved, for each player, from there on */
    double *reaches; /* of each node, from the root in hand */

    /* Of the last `subgames_extract`. */
    int_list players, actions; /* of the whole tree, for each of the subgame's */
    int *copies;               /* of each set in the subgame, plus one; zero between calls */
};

/* The tree must outlive it. */
struct subgames *subgames_new(const struct tree *tree);
void subgames_free(struct subgames *self);

/* If the subgame in hand is one move, this makes the best, and returns true. */
bool subgames_choose(struct subgames *self);

/* A new tree of the subgame in hand, with its own subgames as leaves. Its players are those who
 * move in it. */
struct tree *subgames_extract(struct subgames *self);

/* Takes a profile of that tree into the whole. */
void subgames_adopt(struct subgames *self, const struct tree *subgame, const double *profile);

/* Works out what the subgame in hand pays, and goes on to the next. Returns those payoffs. */
const double *subgames_close(struct subgames *self);

static inline int subgames_root(const struct subgames *self)
{
    return self->roots.items[self->left - 1];
}

#endif
