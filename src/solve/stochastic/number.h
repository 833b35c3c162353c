/* Numbers that are either floating or exact, so that one solver of equations serves for both. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_NUMBER_H
#define ENTENTE_SOLVE_STOCHASTIC_NUMBER_H

#include <gmp.h>
#include <stdbool.h>

/* Which kind a computation uses, and what it has cost. */
struct arithmetic {
    bool is_exact;
    bool is_exhausted; /* a fraction has grown too long, or a weight has come near underflow */
    long work;
};

/* A zeroed number is 0, of either kind. An assignment moves it. */
union number {
    long double real;
    mpq_ptr fraction; /* or NULL */
};

/* Leaves it 0. */
void number_clear(const struct arithmetic *arithmetic, union number *self);
void numbers_free(const struct arithmetic *arithmetic, union number *numbers, int count);

bool number_is_zero(const struct arithmetic *arithmetic, const union number *self);
double number_to_double(const struct arithmetic *arithmetic, const union number *self);

void number_add_double(struct arithmetic *arithmetic, union number *sum, double term);
void number_add_fraction(struct arithmetic *arithmetic, union number *sum, const mpq_t term);
void number_add(struct arithmetic *arithmetic, union number *sum, const union number *term);
void number_add_product(struct arithmetic *arithmetic, union number *sum, const union number *a,
                        const union number *b);
void number_divide(struct arithmetic *arithmetic, union number *self, const union number *divisor);

/* The sign of a - b. Floating numbers that agree to a double's precision count as equal. */
int number_compare(struct arithmetic *arithmetic, const union number *a, const union number *b);

#endif
