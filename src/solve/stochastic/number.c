/* Long doubles and GMP's fractions behind one interface.
 *
 * GMP may free a result's limbs before it allocates more, and work that was abandoned there could
 * not be freed. So each result is made in a local variable, and swapped into its place. */
#include "number.h"

#include <assert.h>
#include <float.h>
#include <math.h>

#include "entente/base/memory.h"

enum { WORK_PER_REAL = 3, WORK_PER_FRACTION = 80, MOST_LIMBS = 4096 };

void number_clear(const struct arithmetic *arithmetic, union number *self)
{
    if (!arithmetic->is_exact) {
        self->real = 0;
        return;
    }
    if (self->fraction)
        mpq_clear(self->fraction);
    free(self->fraction);
    self->fraction = NULL;
}

void numbers_free(const struct arithmetic *arithmetic, union number *numbers, int count)
{
    for (int i = 0; numbers && i < count; i++)
        number_clear(arithmetic, &numbers[i]);
    free(numbers);
}

bool number_is_zero(const struct arithmetic *arithmetic, const union number *self)
{
    if (!arithmetic->is_exact)
        return self->real == 0;
    return !self->fraction || mpq_sgn(self->fraction) == 0;
}

double number_to_double(const struct arithmetic *arithmetic, const union number *self)
{
    if (!arithmetic->is_exact)
        return (double)self->real;
    return self->fraction ? mpq_get_d(self->fraction) : 0;
}

/* Takes over a result, and charges for the greatest common divisors that it took. */
static void store(struct arithmetic *arithmetic, union number *self, mpq_t result)
{
    const long limbs = (long)(mpz_size(mpq_numref(result)) + mpz_size(mpq_denref(result)));
    arithmetic->work += WORK_PER_FRACTION + limbs * (20 + limbs / 4);
    arithmetic->is_exhausted |= limbs > MOST_LIMBS;
    if (self->fraction) {
        mpq_swap(self->fraction, result);
        mpq_clear(result);
    } else {
        self->fraction = memory_copy(result, 1, sizeof(mpq_t));
    }
}

void number_add_fraction(struct arithmetic *arithmetic, union number *sum, const mpq_t term)
{
    assert(arithmetic->is_exact);
    mpq_t result;
    mpq_init(result);
    if (sum->fraction)
        mpq_add(result, sum->fraction, term);
    else
        mpq_set(result, term);
    store(arithmetic, sum, result);
}

void number_add_double(struct arithmetic *arithmetic, union number *sum, double term)
{
    if (!arithmetic->is_exact) {
        sum->real += term;
        return;
    }
    assert(isfinite(term));
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_d(fraction, term);
    number_add_fraction(arithmetic, sum, fraction);
    mpq_clear(fraction);
}

void number_add(struct arithmetic *arithmetic, union number *sum, const union number *term)
{
    if (!arithmetic->is_exact) {
        sum->real += term->real;
        arithmetic->work += WORK_PER_REAL;
    } else if (term->fraction) {
        number_add_fraction(arithmetic, sum, term->fraction);
    }
}

void number_add_product(struct arithmetic *arithmetic, union number *sum, const union number *a,
                        const union number *b)
{
    if (!arithmetic->is_exact) {
        const long double product = a->real * b->real;
        if (fabsl(product) < LDBL_MIN && a->real != 0 && b->real != 0)
            arithmetic->is_exhausted = true;
        sum->real += product;
        arithmetic->work += WORK_PER_REAL;
        return;
    }
    if (!a->fraction || !b->fraction)
        return;
    mpq_t result;
    mpq_init(result);
    mpq_mul(result, a->fraction, b->fraction);
    if (sum->fraction)
        mpq_add(result, result, sum->fraction);
    store(arithmetic, sum, result);
}

void number_divide(struct arithmetic *arithmetic, union number *self, const union number *divisor)
{
    assert(!number_is_zero(arithmetic, divisor));
    if (!arithmetic->is_exact) {
        self->real /= divisor->real;
        arithmetic->is_exhausted |= !isfinite(self->real);
        arithmetic->work += WORK_PER_REAL;
        return;
    }
    if (!self->fraction || mpq_cmp_ui(divisor->fraction, 1, 1) == 0)
        return;
    mpq_t result;
    mpq_init(result);
    mpq_div(result, self->fraction, divisor->fraction);
    store(arithmetic, self, result);
}

int number_compare(struct arithmetic *arithmetic, const union number *a, const union number *b)
{
    if (!arithmetic->is_exact) {
        const long double margin = fabsl(b->real) * DBL_EPSILON;
        return (a->real > b->real + margin) - (a->real < b->real - margin);
    }
    arithmetic->work += WORK_PER_FRACTION;
    if (!a->fraction || !b->fraction)
        return a->fraction ? mpq_sgn(a->fraction) : b->fraction ? -mpq_sgn(b->fraction) : 0;
    const int order = mpq_cmp(a->fraction, b->fraction);
    return (order > 0) - (order < 0);
}
