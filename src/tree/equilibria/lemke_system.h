/* The equilibria of a two-player tree as a linear complementarity problem.
 *
 * Each player plays a plan of total weight t, and a prior with the remaining weight z. Each
 * sequence has a *weight* in its plan, and a *regret*: what it yields less than the best at its
 * set, which is that set's *value*. Only values may be negative. The rows are
 *
 *     0           t + z = 1
 *     a sequence  its regret + its payoffs + the values of the sets below = its set's value
 *     a set       the weights of its sequences = the weight of the one above
 *
 * If z = 0 and no sequence has both weight and regret, the plans are an equilibrium.
 *
 * Both empty sequences count as row 0. The other sequences come next, and then the sets. A row's
 * number is also that of its variable: t, a weight or a value. The complements of t and the
 * weights, which are z and the regrets, come after all those. */
#ifndef ENTENTE_EQUILIBRIA_LEMKE_SYSTEM_H
#define ENTENTE_EQUILIBRIA_LEMKE_SYSTEM_H

#include "entente/base/random.h"
#include "sequence_form.h"
#include "sparse_lu.h"

struct lemke_system {
    const struct tree *tree;
    struct sequence_form *form;
    int sequence_count, size; /* the rows before those of the sets, and all rows */
    int sequence_offsets[2], set_offsets[2];
    struct lu_matrix matrix; /* with a column for each variable */
};

/* The outcome of a step along a path of complementary bases. Only rounding error, or a tie that the
 * prior happens to make, can lose it. */
enum lemke_status { LEMKE_ON_THE_WAY, LEMKE_ARRIVED, LEMKE_LOST };

struct lemke_pivot {
    int entered, left;
    double progress; /* t */
};

/* NULL if the watchdog stops it. */
struct lemke_system *lemke_system_new(const struct tree *tree);
void lemke_system_free(struct lemke_system *system);

/* Makes the column of z, from what each row's sequence gets against the prior. */
void lemke_set_prior(struct lemke_system *system, const double *payoffs);

/* The basis in which z = 1 and each set, by its row, has chosen the row of a sequence. Also gives
 * each of its variables a whole number as its perturbation, such that every set has some weight
 * however the sets above it choose. */
void lemke_first_basis(const struct lemke_system *system, const int *choices, struct random *random,
                       int *basis, double *perturbations);

/* A variable in the game's own names. The caller frees the text. */
char *lemke_variable_name(const struct lemke_system *system, int variable);

static inline int lemke_sequence_row(const struct lemke_system *system, int player, int sequence)
{
    return sequence ? system->sequence_offsets[player] + sequence : 0;
}

static inline int lemke_set_row(const struct lemke_system *system, int player, int set)
{
    return system->set_offsets[player] + set;
}

static inline int lemke_prior_variable(const struct lemke_system *system)
{
    return system->size;
}

static inline int lemke_variable_count(const struct lemke_system *system)
{
    return system->size + system->sequence_count;
}

static inline bool lemke_is_value(const struct lemke_system *system, int variable)
{
    return variable >= system->sequence_count && variable < system->size;
}

static inline int lemke_complement(const struct lemke_system *system, int variable)
{
    return variable < system->size ? variable + system->size : variable - system->size;
}

#endif
