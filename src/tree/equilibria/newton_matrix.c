/* Gaussian elimination with partial pivoting. It skips zeros, so an action that is no longer played
 * costs little, and it counts the work that it does. */
#include "newton_matrix.h"

#include <math.h>

void newton_add_row(double *restrict to, const double *restrict from, double factor, int length)
{
    /* Compilers turn this form into vector instructions at the usual level of optimisation. */
    int i = 0;
    for (; i + 4 <= length; i += 4) {
        to[i] += factor * from[i];
        to[i + 1] += factor * from[i + 1];
        to[i + 2] += factor * from[i + 2];
        to[i + 3] += factor * from[i + 3];
    }
    for (; i < length; i++)
        to[i] += factor * from[i];
}

static void swap_rows(double *one, double *other, int length)
{
    for (int i = 0; i < length; i++) {
        const double kept = one[i];
        one[i] = other[i];
        other[i] = kept;
    }
}

static void substitute_back(double *matrix, int size, int width)
{
    for (int row = size - 1; row >= 0; row--) {
        double *entries = matrix + row * width;
        for (int side = size; side < width; side++) {
            double rest = entries[side];
            for (int column = row + 1; column < size; column++)
                rest -= entries[column] * matrix[column * width + side];
            entries[side] = rest / entries[row];
        }
    }
}

int newton_solve(double *matrix, int size, int sides, long *work)
{
    const int width = size + sides;
    int sign = 1;
    *work += (long)size * size * (2 + sides);
    for (int column = 0; column < size; column++) {
        const int length = width - column;
        double *pivot = matrix + column * width + column;
        double *largest = pivot;
        for (int below = 1; below < size - column; below++)
            if (fabs(pivot[below * width]) > fabs(*largest))
                largest = pivot + below * width;
        if (*largest == 0 || !isfinite(*largest))
            return 0;
        if (largest != pivot) {
            swap_rows(pivot, largest, length);
            sign = -sign;
        }
        sign = *pivot < 0 ? -sign : sign;
        for (int below = 1; below < size - column; below++) {
            double *row = pivot + below * width;
            if (*row == 0)
                continue;
            newton_add_row(row + 1, pivot + 1, -*row / *pivot, length - 1);
            *work += 4 + length / 3;
        }
    }
    substitute_back(matrix, size, width);
    return sign;
}

double newton_solve_work(int size)
{
    return (double)size * size * (size / 9.0 + 6);
}
