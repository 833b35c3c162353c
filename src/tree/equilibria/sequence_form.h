/* A two-player tree in sequence form: for each pair of sequences that ends the play, the payoffs
 * times the chance of getting there. The matrix is kept both ways round, and in the payoff scales'
 * units. */
#ifndef ENTENTE_EQUILIBRIA_SEQUENCE_FORM_H
#define ENTENTE_EQUILIBRIA_SEQUENCE_FORM_H

#include "entente/tree/strategy_class.h"
#include "payoff_scale.h"

/* The first side is the leader, where there is one. The first two also number the sides. */
enum layer { LEADER, FOLLOWER, CHANCE, LAYER_COUNT };

/* In compressed sparse rows, with a row for each of one side's sequences. */
struct payoff_matrix {
    int *first;  /* a sequence's entries are from its own `first` up to the next one's */
    int *others; /* by entry: the other side's sequence */
    double *layers[LAYER_COUNT];
};

/* A player who is held to a class has one decision: member m is its sequence m + 1. */
struct side {
    int player;
    const struct strategy_class *strategies;
    const struct treeplex *treeplex;
    struct treeplex class_treeplex;
    struct payoff_scale scale;
    struct payoff_matrix matrix;
};

struct sequence_form {
    const struct tree *tree;
    struct side sides[2];
};

#define SEQUENCE_FORM_ENTRIES(entry, matrix, sequence)                                             \
    for (int entry = (matrix)->first[sequence]; (entry) < (matrix)->first[(sequence) + 1];         \
         (entry)++)

/* Each side may have a class, which must not be empty. NULL if the watchdog stops it. */
struct sequence_form *sequence_form_new(const struct tree *tree, int first_player,
                                        const struct strategy_class *first_class,
                                        const struct strategy_class *second_class);
void sequence_form_free(struct sequence_form *form);

/* Adds to `values` what each of the other side's sequences gives against a side's plan or pure
 * strategy, times `factor`. */
void sequence_form_multiply(const struct sequence_form *form, int side, enum layer layer,
                            const double *plan, double factor, double *values);
void sequence_form_multiply_pure(const struct sequence_form *form, int side, enum layer layer,
                                 const int_list *pure, double factor, double *values);

/* Makes a side's plan that player's part of a profile of the tree. */
void sequence_form_set_profile(const struct sequence_form *form, int side, const double *plan,
                               double *profile);

/* The steps that a pass over the payoffs takes, roughly. */
long sequence_form_size(const struct sequence_form *form);
bool sequence_form_is_wide(const struct sequence_form *form);

#endif
