/* One player's decisions in sequence form: sequences, and the information sets between them.
 *
 * Sequence 0 is the empty one. Sets are in the order of their parents, so each comes after those
 * above it. A *plan* gives each sequence the probability that the player plays all of it. A *pure*
 * strategy is the rising list of the sequences that it plays, from the empty one on. */
#ifndef ENTENTE_TREE_TREEPLEX_H
#define ENTENTE_TREE_TREEPLEX_H

#include <stdint.h>

#include <gmp.h>

#include "entente/base/memory.h"

struct plex {
    int set_count, sequence_count;
    int *parent; /* of a set: the sequence that leads to it */
    int *first;  /* a set's sequences are from its own `first` up to the next set's */
    int *owner;  /* of a sequence: the set of its last action, or -1 */
    int *below;  /* the sets that a sequence leads to are from its own `below` up to the next's */
};

#define PLEX_SEQUENCES(sequence, plex, set)                                                        \
    for (int sequence = (plex)->first[set]; (sequence) < (plex)->first[(set) + 1]; (sequence)++)

#define PLEX_BELOW(set, plex, sequence)                                                            \
    for (int set = (plex)->below[sequence]; (set) < (plex)->below[(sequence) + 1]; (set)++)

/* The parents must not fall. */
struct plex plex_new(int set_count, const int *parents, const int *action_counts);
void plex_free(struct plex *plex);

/* A new zeroed number for each sequence. */
double *plex_vector(const struct plex *plex);

/* The most that a plan can collect of the sequences' values. Each value becomes the most from that
 * sequence on. If there are `choices`, each set's best sequence is put there. */
double plex_best(const struct plex *plex, double *values, int *choices);

/* Replaces `pure` with the strategy that takes these sequences. */
void plex_follow(const struct plex *plex, const int *choices, int_list *pure);

/* Replaces `plan` with that of a pure strategy. */
void plex_plan(const struct plex *plex, const int_list *pure, double *plan);

/* What a pure strategy collects of the sequences' values. */
double plex_sum(const int_list *pure, const double *values);

/* Each set's likeliest sequence. */
void plex_round(const struct plex *plex, const double *plan, int *choices);

/* The number of reduced pure strategies. */
void plex_count(const struct plex *plex, mpz_t count);

/* For each sequence, the logarithm of the number of ways to go on. The caller frees the array. */
double *plex_log_counts(const struct plex *plex);

#endif
