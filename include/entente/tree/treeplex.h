/* A treeplex: one player's decisions in sequence form, as sequences and the information sets
 * between them.
 *
 * Sequence 0 is the empty one. Sets are in the order of their parents, so each comes after those
 * above it. A *plan*, or realisation plan, gives each sequence the probability that the player
 * plays all of it. A *pure* strategy is the rising list of the sequences that it plays, from the
 * empty one on. */
#ifndef ENTENTE_TREE_TREEPLEX_H
#define ENTENTE_TREE_TREEPLEX_H

#include <stdint.h>

#include <gmp.h>

#include "entente/base/memory.h"

struct treeplex {
    int set_count, sequence_count;
    int *parent; /* of a set: the sequence that leads to it */
    int *first;  /* a set's sequences are from its own `first` up to the next set's */
    int *owner;  /* of a sequence: the set of its last action, or -1 */
    int *below;  /* the sets that a sequence leads to are from its own `below` up to the next's */
};

#define TREEPLEX_SEQUENCES(sequence, treeplex, set)                                                \
    for (int sequence = (treeplex)->first[set]; (sequence) < (treeplex)->first[(set) + 1];         \
         (sequence)++)

#define TREEPLEX_BELOW(set, treeplex, sequence)                                                    \
    for (int set = (treeplex)->below[sequence]; (set) < (treeplex)->below[(sequence) + 1]; (set)++)

static inline int treeplex_action_count(const struct treeplex *treeplex, int set)
{
    return treeplex->first[set + 1] - treeplex->first[set];
}

/* The parents must not fall. */
struct treeplex treeplex_new(int set_count, const int *parents, const int *action_counts);
void treeplex_free(struct treeplex *treeplex);

/* A new zeroed number for each sequence. */
double *treeplex_vector(const struct treeplex *treeplex);

/* A best response: the most that a plan can collect of the sequences' values. Each value becomes
 * the most from that sequence on. If there are `choices`, each set's best sequence is put there. */
double treeplex_best(const struct treeplex *treeplex, double *values, int *choices);

/* Replaces `pure` with the strategy that takes these sequences. */
void treeplex_follow(const struct treeplex *treeplex, const int *choices, int_list *pure);

/* Replaces `plan` with that of a pure strategy. */
void treeplex_plan(const struct treeplex *treeplex, const int_list *pure, double *plan);

/* What a pure strategy collects of the sequences' values. */
double treeplex_sum(const int_list *pure, const double *values);

/* Each set's likeliest sequence. */
void treeplex_round(const struct treeplex *treeplex, const double *plan, int *choices);

/* The number of reduced pure strategies. */
void treeplex_count(const struct treeplex *treeplex, mpz_t count);

/* For each sequence, the logarithm of the number of ways to go on. The caller frees the array. */
double *treeplex_log_counts(const struct treeplex *treeplex);

#endif
