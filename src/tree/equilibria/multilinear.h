/* The sequence form of a tree with perfect recall and any number of players. A payoff is a sum over
 * the leaves, each of which is a product of one realisation probability for each player.
 *
 * All players' sequences are numbered together, and share the empty one, 0. A set with one action
 * is left out. Each set comes after those above it. */
#ifndef ENTENTE_EQUILIBRIA_MULTILINEAR_H
#define ENTENTE_EQUILIBRIA_MULTILINEAR_H

#include "entente/tree/tree.h"

struct multilinear {
    int player_count, set_count, sequence_count, leaf_count;
    int *first_set;  /* a player's sets are from its own up to the next player's */
    int *parent;     /* of a set: the sequence that leads to it */
    int *first;      /* of a set: its first sequence, so that TREEPLEX_SEQUENCES serves here too */
    int *action;     /* of a sequence: its last action in the tree */
    int *factors;    /* of each leaf, for each player: the sequence that leads there */
    double *payoffs; /* likewise: in the player's unit, times the probability of chance's moves */
    double *units;   /* of each player: that of payoff_scale.h, or 0 if its payoffs are alike */
    double widest;   /* the greatest range of a player's payoffs, in its unit; at least 1 */
    long work;       /* of all that has been computed on it, in about nanoseconds */
};

/* Behavioural strategies of all players, and what follows from them. Arrays are by sequence. */
struct behaviour {
    double *shares; /* the probability of its last action at its set */
    double *plan;   /* the probability that its player plays all of it */
    double *values; /* what its player gets at the leaves that it ends in, by playing all of it */
    double *losses; /* of its last action against the best at its set, with the best play after */
    double gap;     /* what best responses gain, summed, in the game's units */
    double scaled_gap; /* the same in each player's own unit */
};

struct multilinear *multilinear_new(const struct tree *tree);
void multilinear_free(struct multilinear *form);

/* A new zeroed number for each sequence. */
double *multilinear_vector(const struct multilinear *form);

/* Each function fills the members of its name. The plan follows from the shares, and values from
 * the plan. */
void multilinear_plan(struct multilinear *form, int player, struct behaviour *behaviour);
void multilinear_values(struct multilinear *form, int player, struct behaviour *behaviour);

/* Fills all the members that follow from the shares. */
void multilinear_evaluate(struct multilinear *form, struct behaviour *behaviour);

/* Makes each set's weights, which must not be negative, add up to 1. Zeros become uniform. */
void multilinear_normalise(const struct multilinear *form, int set, double *weights);

/* Adds the derivative of each sequence's value by each sequence's plan to a square matrix of this
 * size. `slots` has each sequence's row and column, or -1 to leave it out. */
void multilinear_derive(struct multilinear *form, const double *plan, const int *slots, int size,
                        double *matrix);

/* What that costs for a tree of this size. */
double multilinear_derive_work(int leaf_count, int player_count);

/* A new one has uniform shares, and nothing else yet. */
struct behaviour behaviour_new(const struct multilinear *form);
void behaviour_free(struct behaviour *behaviour);

#endif
