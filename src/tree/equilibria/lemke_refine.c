/* The exact solution of a basis, by iterative refinement and rational reconstruction.
 *
 * The floating-point factors solve for an exact residual, which gives some forty more bits of the
 * solution each time. Continued fractions guess a common denominator from those bits. The guess
 * counts only if it satisfies every equation exactly, so nothing rests on the rounding errors. */
#include "lemke_exact.h"

#include <math.h>

enum {
    DIGIT_BITS = 50, /* of each correction */
    ERROR_BITS = 56, /* the last bits of the approximation, which are not trusted */
    MOST_STALLS = 8, /* corrections that may give no more bits */
    WORK_PER_TERM = 15,
};

/* With B the basis, and its rows made whole by their multiples, the invariant is that
 * B * approximation + residual = 2^bits * the right-hand side. */
struct refinement {
    struct lemke_path *path;
    int size;
    long most_work, terms;
    struct exact_column *columns; /* whose numerators are the entries of B */
    mpz_t *multiples, *approximation, *residual, *numerators, *sums;
    double *correction;
    long bits;
    int stalls;
};

static mpz_t *integers_new(int count)
{
    mpz_t *integers = memory_new(count, sizeof(mpz_t));
    for (int i = 0; i < count; i++)
        mpz_init(integers[i]);
    return integers;
}

static void integers_free(mpz_t *integers, int count)
{
    for (int i = 0; i < count; i++)
        mpz_clear(integers[i]);
    free(integers);
}

static void clear_denominators(struct refinement *self)
{
    for (int row = 0; row < self->size; row++)
        mpz_set_ui(self->multiples[row], 1);
    for (int pass = 0; pass < 2; pass++) {
        for (int place = 0; place < self->size; place++) {
            const struct exact_column *column = &self->columns[self->path->basis[place]];
            for (int i = 0; i < column->entries.count; i++) {
                mpq_ptr value = column->entries.items[i].value;
                mpz_ptr multiple = self->multiples[column->entries.items[i].row];
                if (pass == 0) {
                    mpz_lcm(multiple, multiple, mpq_denref(value));
                    continue;
                }
                mpz_mul(mpq_numref(value), mpq_numref(value), multiple);
                mpz_divexact(mpq_numref(value), mpq_numref(value), mpq_denref(value));
                mpz_set_ui(mpq_denref(value), 1);
                self->terms += (long)mpz_size(mpq_numref(value));
            }
        }
    }
    *self->path->work += 6 * self->terms * WORK_PER_TERM;
}

static void subtract_column(const struct refinement *self, int place, const mpz_t times,
                            mpz_t *vector)
{
    const struct exact_column *column = &self->columns[self->path->basis[place]];
    for (int i = 0; mpz_sgn(times) != 0 && i < column->entries.count; i++)
        mpz_submul(vector[column->entries.items[i].row], mpq_numref(column->entries.items[i].value),
                   times);
}

static double quotient(const mpz_t dividend, const mpz_t divisor)
{
    long above;
    long below;
    const double mantissa = mpz_get_d_2exp(&above, dividend) / mpz_get_d_2exp(&below, divisor);
    return scalbln(mantissa, above - below);
}

/* Fails if the factors are too inexact to make progress. */
static bool refine(struct refinement *self)
{
    for (int row = 0; row < self->size; row++)
        self->correction[row] = quotient(self->residual[row], self->multiples[row]);
    sparse_lu_solve(self->path->lu, self->correction);
    double largest = 1;
    for (int place = 0; place < self->size; place++) {
        if (!isfinite(self->correction[place]))
            return false;
        largest = fmax(largest, fabs(self->correction[place]));
    }
    const int gain = ilogb(largest) < DIGIT_BITS ? DIGIT_BITS - ilogb(largest) : 0;
    if (gain == 0 && ++self->stalls > MOST_STALLS)
        return false;
    for (int row = 0; row < self->size; row++)
        mpz_mul_2exp(self->residual[row], self->residual[row], gain);
    mpz_t digit;
    mpz_init(digit);
    for (int place = 0; place < self->size; place++) {
        mpz_set_d(digit, rint(ldexp(self->correction[place], gain)));
        mpz_mul_2exp(self->approximation[place], self->approximation[place], gain);
        mpz_add(self->approximation[place], self->approximation[place], digit);
        subtract_column(self, place, digit, self->residual);
    }
    mpz_clear(digit);
    self->bits += gain;
    *self->path->work += self->terms * WORK_PER_TERM + self->size * (80 + self->bits / 64);
    return true;
}

/* Multiplies the denominator by the least number that makes an approximation whole, within its
 * error. Euclid's remainders say how far each convergent is off. Fails if bits are lacking. */
static bool extend_denominator(struct refinement *self, const mpz_t approximation,
                               mpz_t denominator)
{
    mpz_t remainders[2];
    mpz_t multiples[2];
    mpz_t scratch;
    mpz_inits(remainders[0], remainders[1], multiples[0], multiples[1], scratch, NULL);
    mpz_setbit(remainders[0], self->bits);
    mpz_mul(remainders[1], approximation, denominator);
    mpz_fdiv_r_2exp(remainders[1], remainders[1], self->bits);
    mpz_set(multiples[1], denominator);
    bool has_bits = true;
    while (has_bits &&
           mpz_sizeinbase(remainders[1], 2) > mpz_sizeinbase(multiples[1], 2) + ERROR_BITS) {
        mpz_fdiv_qr(scratch, remainders[0], remainders[0], remainders[1]);
        mpz_addmul(multiples[0], scratch, multiples[1]);
        mpz_swap(remainders[0], remainders[1]);
        mpz_swap(multiples[0], multiples[1]);
        has_bits = 2 * (long)mpz_sizeinbase(multiples[1], 2) + ERROR_BITS + 8 < self->bits;
        *self->path->work += 50 + self->bits / 32;
    }
    mpz_set(denominator, multiples[1]);
    mpz_clears(remainders[0], remainders[1], multiples[0], multiples[1], scratch, NULL);
    *self->path->work += 150 + self->bits * self->bits / 8192;
    return has_bits;
}

/* Whether the bits so far give the numerators of the exact solution, over some denominator. */
static bool reconstruct(struct refinement *self, mpz_t denominator)
{
    mpz_set_ui(denominator, 1);
    for (int place = 0; place < self->size; place++)
        if (*self->path->work > self->most_work ||
            !extend_denominator(self, self->approximation[place], denominator))
            return false;
    for (int row = 0; row < self->size; row++)
        mpz_set_ui(self->sums[row], 0);
    mpz_mul(self->sums[0], self->multiples[0], denominator);
    for (int place = 0; place < self->size; place++) {
        mpz_ptr numerator = self->numerators[place];
        mpz_mul(numerator, self->approximation[place], denominator);
        mpz_fdiv_q_2exp(numerator, numerator, self->bits - 1);
        mpz_cdiv_q_2exp(numerator, numerator, 1);
        subtract_column(self, place, numerator, self->sums);
    }
    *self->path->work += self->terms * (WORK_PER_TERM + self->bits / 128);
    for (int row = 0; row < self->size; row++)
        if (mpz_sgn(self->sums[row]) != 0)
            return false;
    return true;
}

static bool solve(struct refinement *self)
{
    clear_denominators(self);
    mpz_set(self->residual[0], self->multiples[0]);
    mpz_t denominator;
    mpz_init(denominator);
    bool is_solved = false;
    long next_try = 2L * ERROR_BITS;
    while (!is_solved && *self->path->work <= self->most_work && refine(self)) {
        if (self->bits < next_try)
            continue;
        is_solved = reconstruct(self, denominator);
        next_try = self->bits + self->bits / 4;
    }
    mpz_clear(denominator);
    return is_solved;
}

/* NULL unless the solution is feasible and complementary. Only the ratios of weights matter. */
static mpq_t *make_profile(const struct refinement *self)
{
    const struct lemke_system *system = self->path->system;
    mpq_t *weights = lemke_fractions_new(system->sequence_count);
    bool *is_positive = memory_new(lemke_variable_count(system), sizeof(bool));
    bool is_equilibrium = true;
    for (int place = 0; place < self->size; place++) {
        const int variable = self->path->basis[place];
        const int sign = mpz_sgn(self->numerators[place]);
        if (lemke_is_value(system, variable) || sign == 0)
            continue;
        is_positive[variable] = true;
        if (sign < 0 || is_positive[lemke_complement(system, variable)])
            is_equilibrium = false;
        if (variable < system->sequence_count)
            mpq_set_z(weights[variable], self->numerators[place]);
    }
    mpq_t *profile = is_equilibrium ? lemke_exact_profile(system, weights) : NULL;
    lemke_fractions_free(weights, system->sequence_count);
    free(is_positive);
    return profile;
}

mpq_t *lemke_refine(struct lemke_path *path, long most_work)
{
    struct exact_column *columns =
        lemke_columns_new(path->system, path->basis, path->work, most_work);
    if (!columns)
        return NULL;
    const int size = path->system->size;
    struct refinement self = {.path = path,
                              .size = size,
                              .most_work = most_work,
                              .columns = columns,
                              .multiples = integers_new(size),
                              .approximation = integers_new(size),
                              .residual = integers_new(size),
                              .numerators = integers_new(size),
                              .sums = integers_new(size),
                              .correction = memory_new(size, sizeof(double))};
    mpq_t *profile = solve(&self) ? make_profile(&self) : NULL;
    mpz_t *const vectors[] = {self.multiples, self.approximation, self.residual, self.numerators,
                              self.sums};
    for (int i = 0; i < COUNT_OF(vectors); i++)
        integers_free(vectors[i], size);
    free(self.correction);
    lemke_columns_free(path->system, columns);
    return profile;
}
