/* A simplex dictionary in whole numbers, over variables that are not negative. Row r says
 *
 *     determinant * basic[r] + sum over c of entry(r, c) * nonbasic[c] = entry(r, columns)
 *
 * and the row after the last says the same of an objective, which is to be raised. Each entry is a
 * minor of the first dictionary, so a pivot divides exactly and needs no common divisors.
 *
 * Ties in the ratio test are broken lexicographically, as if the right-hand sides of an *anchor*
 * basis were raised by falling powers of a tiny number. That polytope is simple, so the simplex
 * method cannot cycle on it, and every pivot can be reversed. */
#ifndef ENTENTE_EQUILIBRIA_DICTIONARY_H
#define ENTENTE_EQUILIBRIA_DICTIONARY_H

#include <stdbool.h>
#include <stddef.h>

#include <gmp.h>

struct dictionary {
    int rows, columns;
    int *basic, *nonbasic; /* the variable of each row, and of each column */
    int *place;            /* of a variable: its column, or else the complement (~) of its row */
    int *anchor;           /* the basic variables of the anchor */
    mpz_t *entries;
    mpz_t determinant; /* positive */

    size_t entry_capacity;
    int variable_capacity;
    int *ties;
    mpz_t minor;
};

struct dictionary *dictionary_new(void);
void dictionary_free(struct dictionary *self);

/* Starts again with zeros. The columns have the first variables, and the rows have the rest, which
 * are the anchor. The caller fills in the entries; no right-hand side may be negative. */
void dictionary_reset(struct dictionary *self, int rows, int columns);

static inline mpz_ptr dictionary_at(const struct dictionary *self, int row, int column)
{
    return self->entries[(size_t)row * (self->columns + 1) + column];
}

/* A row's right-hand side, which is its value times the determinant. */
static inline mpz_ptr dictionary_value(const struct dictionary *self, int row)
{
    return dictionary_at(self, row, self->columns);
}

/* A column's entry in the objective. The objective rises with the column if this is negative. */
static inline mpz_ptr dictionary_cost(const struct dictionary *self, int column)
{
    return dictionary_at(self, self->rows, column);
}

/* The column of the lowest cost, or -1 at an optimum. */
int dictionary_entering(const struct dictionary *self);

/* The row that leaves when a column enters. The column must be bounded. */
int dictionary_leaving(struct dictionary *self, int column);

/* Makes `to` what a pivot makes of `from`. They may be the same. */
void dictionary_pivot(struct dictionary *to, const struct dictionary *from, int row, int column);

/* The sign of a * b - c * d. */
int dictionary_compare(struct dictionary *self, mpz_srcptr a, mpz_srcptr b, mpz_srcptr c,
                       mpz_srcptr d);

/* Makes the present basis the anchor. */
void dictionary_anchor(struct dictionary *self);

#endif
