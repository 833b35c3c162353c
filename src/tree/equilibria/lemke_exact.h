/* Lemke's system in rational numbers: its matrix, the solution of a basis, and its paths. */
#ifndef ENTENTE_EQUILIBRIA_LEMKE_EXACT_H
#define ENTENTE_EQUILIBRIA_LEMKE_EXACT_H

#include "lemke_path.h"

/* Zeroed arrays. */
mpq_t *lemke_fractions_new(size_t count);
void lemke_fractions_free(mpq_t *fractions, size_t count);

struct exact_entry {
    int row;
    mpq_t value;
};

/* A row may occur more than once, and then its entries add up. */
struct exact_column {
    LIST(struct exact_entry) entries;
};

/* A column for each variable, from the tree's exact amounts. That of the prior is empty, and so are
 * those outside the basis, unless it is NULL. Returns NULL once the work has passed `most_work`. */
struct exact_column *lemke_columns_new(const struct lemke_system *system, const int *basis,
                                       long *work, long most_work);
void lemke_columns_free(const struct lemke_system *system, struct exact_column *columns);
void lemke_column_add(struct exact_column *column, int row, const mpq_t value);

/* A new array with each action's probability, from the weight of each sequence's row. A set that
 * its player avoids is uniform. */
mpq_t *lemke_exact_profile(const struct lemke_system *system, mpq_t *weights);

/* The profile at the end of a path that has arrived. NULL if its basis is not exactly that of an
 * equilibrium, or if the path's work would pass `most_work`. */
mpq_t *lemke_refine(struct lemke_path *path, long most_work);

/* A path that no rounding can mislead. It holds a number for each pair of rows. */
struct exact_path;

/* From a random prior. NULL if the tree's exact payoffs are too much work. */
struct exact_path *exact_path_new(const struct lemke_system *system, struct random *random,
                                  long *work);
void exact_path_free(struct exact_path *path);
enum lemke_status exact_path_pivot(struct exact_path *path, struct lemke_pivot *pivot);
mpq_t *exact_path_profile(const struct exact_path *path);

#endif
