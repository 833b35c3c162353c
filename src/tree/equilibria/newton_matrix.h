/* The dense matrices of Newton's method, which are stored row by row. */
#ifndef ENTENTE_EQUILIBRIA_NEWTON_MATRIX_H
#define ENTENTE_EQUILIBRIA_NEWTON_MATRIX_H

/* Adds a multiple of one row to another. */
void newton_add_row(double *restrict to, const double *restrict from, double factor, int length);

/* Solves linear equations in place. Each of the `size` rows has as many coefficients, and then
 * `sides` right-hand sides, which the solutions replace. Returns the sign of the determinant, which
 * is 0 if it fails. It adds to `work`. */
int newton_solve(double *matrix, int size, int sides, long *work);

/* About the most work that this takes. */
double newton_solve_work(int size);

#endif
