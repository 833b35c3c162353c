/* Complementary pivoting in rational numbers, for small games that defeat floating point.
 *
 * A table holds, for each basic variable, its perturbation and its row of the basis's inverse. The
 * right-hand side is the first unit vector, so that row begins with the variable's level. The ratio
 * test compares the level, the perturbation and then the rest. No two rows of an inverse are in
 * proportion, so it never ties, and no basis comes twice. */
#include "lemke_exact.h"

#include <assert.h>

enum { LEVEL, PERTURBATION };
enum { WORK_PER_LIMB = 80, MOST_PRIOR = 1 << 20, MOST_WORK_ON_PAYOFFS = 1000000000 };

struct exact_path {
    const struct lemke_system *system;
    struct exact_column *columns;
    long *work;
    int size, entering;
    int *basis;
    mpq_t *table, *direction;
    mpq_t term, other_term;
};

static mpq_t *table_row(const struct exact_path *path, int row)
{
    return path->table + (size_t)row * (path->size + 1);
}

static int inverse_column(int row)
{
    return row == 0 ? LEVEL : PERTURBATION + row;
}

static void multiply(struct exact_path *path, mpq_t product, const mpq_t a, const mpq_t b)
{
    mpq_mul(product, a, b);
    *path->work +=
        WORK_PER_LIMB * (long)(mpz_size(mpq_numref(product)) + mpz_size(mpq_denref(product)));
}

static void find_direction(struct exact_path *path, int variable)
{
    const struct exact_column *column = &path->columns[variable];
    for (int row = 0; row < path->size; row++) {
        mpq_t *cells = table_row(path, row);
        mpq_set_ui(path->direction[row], 0, 1);
        for (int i = 0; i < column->entries.count; i++) {
            const struct exact_entry *entry = &column->entries.items[i];
            if (mpq_sgn(cells[inverse_column(entry->row)]) == 0)
                continue;
            multiply(path, path->term, cells[inverse_column(entry->row)], entry->value);
            mpq_add(path->direction[row], path->direction[row], path->term);
        }
    }
    *path->work += (long)path->size * (10 + column->entries.count);
}

/* Puts the variable whose direction was found at a row of the basis. */
static void exchange(struct exact_path *path, int pivot_row, int variable)
{
    mpq_t *pivots = table_row(path, pivot_row);
    for (int i = 0; i <= path->size; i++) {
        if (mpq_sgn(pivots[i]) == 0)
            continue;
        mpq_div(pivots[i], pivots[i], path->direction[pivot_row]);
        for (int row = 0; row < path->size; row++) {
            if (row == pivot_row || mpq_sgn(path->direction[row]) == 0)
                continue;
            multiply(path, path->term, pivots[i], path->direction[row]);
            mpq_sub(table_row(path, row)[i], table_row(path, row)[i], path->term);
        }
    }
    path->basis[pivot_row] = variable;
}

/* Makes the column of the prior, and returns what each sequence's row gets against it. Any weights
 * will do for a prior, and whole ones keep the numbers short. */
static mpq_t *draw_prior(struct exact_path *path, struct random *random)
{
    const int sequences = path->system->sequence_count;
    mpq_t *payoffs = lemke_fractions_new(sequences);
    for (int variable = 0; variable < sequences; variable++) {
        const struct exact_column *column = &path->columns[variable];
        mpq_set_ui(path->other_term, random_between(random, 1, MOST_PRIOR), MOST_PRIOR);
        mpq_canonicalize(path->other_term);
        for (int i = 0; i < column->entries.count; i++) {
            const struct exact_entry *entry = &column->entries.items[i];
            if (entry->row >= sequences)
                continue;
            multiply(path, path->term, entry->value, path->other_term);
            mpq_add(payoffs[entry->row], payoffs[entry->row], path->term);
        }
    }
    mpq_set_ui(payoffs[0], 1, 1);
    for (int row = 0; row < sequences; row++)
        lemke_column_add(&path->columns[lemke_prior_variable(path->system)], row, payoffs[row]);
    return payoffs;
}

/* A new array with the best sequence's row at each set's. This uses up the payoffs. */
static int *respond(const struct lemke_system *system, mpq_t *payoffs)
{
    int *choices = memory_new(system->size, sizeof(int));
    for (int player = 0; player < 2; player++) {
        const struct treeplex *treeplex = system->form->sides[player].treeplex;
        for (int set = treeplex->set_count - 1; set >= 0; set--) {
            int best = lemke_sequence_row(system, player, treeplex->first[set]);
            TREEPLEX_SEQUENCES(sequence, treeplex, set) {
                const int row = lemke_sequence_row(system, player, sequence);
                best = mpq_cmp(payoffs[row], payoffs[best]) > 0 ? row : best;
            }
            const int above = lemke_sequence_row(system, player, treeplex->parent[set]);
            mpq_add(payoffs[above], payoffs[above], payoffs[best]);
            choices[lemke_set_row(system, player, set)] = best;
        }
    }
    return choices;
}

/* Inverts the first basis, by exchanging its columns for those of the identity. */
static void start(struct exact_path *path, const int *choices, struct random *random)
{
    int *basis = memory_new(path->size, sizeof(int));
    double *perturbations = memory_new(path->size, sizeof(double));
    double *by_variable = memory_new(lemke_variable_count(path->system), sizeof(double));
    lemke_first_basis(path->system, choices, random, basis, perturbations);
    for (int row = 0; row < path->size; row++) {
        by_variable[basis[row]] = perturbations[row];
        path->basis[row] = basis[row] > lemke_prior_variable(path->system) ? basis[row] : -1;
        mpq_set_ui(table_row(path, row)[inverse_column(row)], 1, 1);
    }
    for (int place = 0; place < path->size; place++) {
        if (path->basis[place] == basis[place])
            continue;
        find_direction(path, basis[place]);
        int row = 0;
        while (path->basis[row] >= 0 || mpq_sgn(path->direction[row]) == 0) {
            row++;
            assert(row < path->size);
        }
        exchange(path, row, basis[place]);
    }
    for (int row = 0; row < path->size; row++)
        mpq_set_d(table_row(path, row)[PERTURBATION], by_variable[path->basis[row]]);
    free(basis);
    free(perturbations);
    free(by_variable);
}

struct exact_path *exact_path_new(const struct lemke_system *system, struct random *random,
                                  long *work)
{
    struct exact_column *columns =
        lemke_columns_new(system, NULL, work, *work + MOST_WORK_ON_PAYOFFS);
    if (!columns)
        return NULL;
    const int size = system->size;
    struct exact_path *path = memory_new(1, sizeof(*path));
    *path = (struct exact_path){.system = system,
                                .columns = columns,
                                .work = work,
                                .size = size,
                                .basis = memory_new(size, sizeof(int)),
                                .table = lemke_fractions_new((size_t)size * (size + 1)),
                                .direction = lemke_fractions_new(size)};
    mpq_inits(path->term, path->other_term, NULL);
    mpq_t *payoffs = draw_prior(path, random);
    int *choices = respond(system, payoffs);
    lemke_fractions_free(payoffs, system->sequence_count);
    start(path, choices, random);
    free(choices);
    return path;
}

void exact_path_free(struct exact_path *path)
{
    if (!path)
        return;
    lemke_columns_free(path->system, path->columns);
    lemke_fractions_free(path->table, (size_t)path->size * (path->size + 1));
    lemke_fractions_free(path->direction, path->size);
    mpq_clears(path->term, path->other_term, NULL);
    free(path->basis);
    free(path);
}

/* Whether a falling variable reaches zero before another. The prior wins a tie of the levels. */
static bool is_sooner(struct exact_path *path, int row, int other)
{
    const int prior = lemke_prior_variable(path->system);
    for (int i = 0;; i++) {
        assert(i <= path->size);
        multiply(path, path->term, table_row(path, row)[i], path->direction[other]);
        multiply(path, path->other_term, table_row(path, other)[i], path->direction[row]);
        const int order = mpq_cmp(path->term, path->other_term);
        if (order != 0)
            return order < 0;
        if (path->basis[row] == prior || path->basis[other] == prior)
            return path->basis[row] == prior;
    }
}

enum lemke_status exact_path_pivot(struct exact_path *path, struct lemke_pivot *pivot)
{
    find_direction(path, path->entering);
    int first = -1;
    for (int row = 0; row < path->size; row++)
        if (mpq_sgn(path->direction[row]) > 0 && !lemke_is_value(path->system, path->basis[row]) &&
            (first < 0 || is_sooner(path, row, first)))
            first = row;
    if (first < 0 || path->basis[first] == 0)
        return LEMKE_LOST;
    *pivot = (struct lemke_pivot){.entered = path->entering, .left = path->basis[first]};
    exchange(path, first, path->entering);
    for (int row = 0; row < path->size; row++)
        if (path->basis[row] == 0)
            pivot->progress = mpq_get_d(table_row(path, row)[LEVEL]);
    path->entering = lemke_complement(path->system, pivot->left);
    return pivot->left == lemke_prior_variable(path->system) ? LEMKE_ARRIVED : LEMKE_ON_THE_WAY;
}

mpq_t *exact_path_profile(const struct exact_path *path)
{
    const int sequences = path->system->sequence_count;
    mpq_t *weights = lemke_fractions_new(sequences);
    for (int row = 0; row < path->size; row++)
        if (path->basis[row] < sequences)
            mpq_set(weights[path->basis[row]], table_row(path, row)[LEVEL]);
    mpq_t *profile = lemke_exact_profile(path->system, weights);
    lemke_fractions_free(weights, sequences);
    return profile;
}
