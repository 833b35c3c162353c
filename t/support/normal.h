/* A small random tree in a bench's session, beside its normal form, worked out the plain way. */
#ifndef ENTENTE_NORMAL_H
#define ENTENTE_NORMAL_H

#include "bench.h"
#include "entente/tree/tree.h"

struct normal {
    struct bench bench;
    struct tree *tree;    /* before its payoffs were stretched */
    int counts[3];        /* of each player's strategies, which choose at every set */
    double factor, shift; /* the session's payoffs are these times the tree's, plus this */
};

/* Draws trees with these options until one has at most so many profiles. */
struct normal normal_new(uint64_t seed, const char *options, int most_profiles);
void normal_free(struct normal *self);

/* The position of the action that a numbered strategy takes at a set. */
int normal_choice(const struct normal *self, int strategy, int set);

/* What a player gets from the plays that pass a set, or from all if that is -1. From that set on,
 * it plays `deviation` instead, unless that is -1. */
double normal_payoff(const struct normal *self, const int *strategies, int player, int set,
                     int deviation);

/* Whether a field of the last result is a sum of so many of the tree's payoffs. */
bool normal_agrees(const struct normal *normal, const char *field, double expected, int terms);

#endif
