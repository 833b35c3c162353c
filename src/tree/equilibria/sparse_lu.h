/* The LU factors of a basis, which is a square choice of a sparse matrix's columns, and their
 * updates as columns are exchanged. */
#ifndef ENTENTE_EQUILIBRIA_SPARSE_LU_H
#define ENTENTE_EQUILIBRIA_SPARSE_LU_H

#include <stdbool.h>

#include "entente/base/memory.h"

struct lu_entry {
    int row;
    double value;
};

typedef LIST(struct lu_entry) lu_entry_list;

/* In compressed sparse columns. No row occurs twice in a column. */
struct lu_matrix {
    int row_count;
    int *first; /* a column's entries are from its own `first` up to the next one's */
    lu_entry_list entries;
};

#define LU_COLUMN(entry, matrix, column)                                                           \
    for (const struct lu_entry *                                                                   \
             entry = (matrix)->entries.items + (matrix)->first[column],                            \
            *entry##_end = (matrix)->entries.items + (matrix)->first[(column) + 1];                \
         (entry) < entry##_end; (entry)++)

struct sparse_lu;

/* The matrix must outlive it. Its work, in about nanoseconds, is added to `work`. */
struct sparse_lu *sparse_lu_new(const struct lu_matrix *matrix, long *work);
void sparse_lu_free(struct sparse_lu *lu);

/* Factors a basis, and reorders it so that each column stands at the row of its pivot. Fails, with
 * the basis as it was, if that seems singular. Smaller numbers than `negligible` count as zero,
 * here and in what is solved with these factors. */
bool sparse_lu_factor(struct sparse_lu *lu, int *basis, double negligible);

/* Replaces a vector with the multiples of the basis's columns that add up to it. */
void sparse_lu_solve(struct sparse_lu *lu, double *vector);

/* Puts another column at a row of the basis, given as the nonzero entries of its solution. */
void sparse_lu_exchange(struct sparse_lu *lu, int row, const lu_entry_list *solution);

/* Whether the exchanges have become so slow or so many that it is time to factor again. */
bool sparse_lu_is_stale(const struct sparse_lu *lu);

#endif
