/* Complementary pivoting in the revised form: only the entering column is ever solved for, so a
 * pivot costs about as much as the basis has entries.
 *
 * The ratio test is lexicographic. The right-hand side has a random perturbation that is smaller
 * than any number, so each variable has a level and a perturbation, and the latter decides ties.
 * The invariant is that this pair is positive for each basic weight and regret. */
#include "lemke_path.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Payoffs are in units that make a typical one about 1. */
static const double NEGLIGIBLE = 1e-13;
static const double TIE = 1e-11;
static const double LEAST_PIVOT = 1e-9;
static const double INFEASIBLE = 1e-7;

struct lemke_path *lemke_path_new(struct lemke_system *system, long *work)
{
    struct lemke_path *path = memory_new(1, sizeof(*path));
    *path = (struct lemke_path){.system = system,
                                .lu = sparse_lu_new(&system->matrix, work),
                                .work = work,
                                .prior_payoffs = memory_new(system->sequence_count, sizeof(double)),
                                .basis = memory_new(system->size, sizeof(int)),
                                .levels = memory_new(system->size, sizeof(double)),
                                .perturbations = memory_new(system->size, sizeof(double)),
                                .perturbed_side = memory_new(system->size, sizeof(double)),
                                .column = memory_new(system->size, sizeof(double))};
    LIST_RESERVE(path->direction, system->size);
    return path;
}

void lemke_path_free(struct lemke_path *path)
{
    if (!path)
        return;
    sparse_lu_free(path->lu);
    free(path->prior_payoffs);
    free(path->basis);
    free(path->levels);
    free(path->perturbations);
    free(path->perturbed_side);
    free(path->column);
    free(path->direction.items);
    free(path);
}

/* Factors the basis and solves for its variables again, which sheds the errors of the updates. */
static bool refresh(struct lemke_path *path)
{
    const int size = path->system->size;
    lemke_set_prior(path->system, path->prior_payoffs);
    if (!sparse_lu_factor(path->lu, path->basis, NEGLIGIBLE / 10 * path->fineness))
        return false;
    memset(path->levels, 0, size * sizeof(double));
    path->levels[0] = 1;
    sparse_lu_solve(path->lu, path->levels);
    memcpy(path->perturbations, path->perturbed_side, size * sizeof(double));
    sparse_lu_solve(path->lu, path->perturbations);
    for (int row = 0; row < size; row++) {
        if (lemke_is_value(path->system, path->basis[row]))
            continue;
        if (!(path->levels[row] > -INFEASIBLE))
            return false;
        if (path->levels[row] < NEGLIGIBLE * path->fineness)
            path->levels[row] = 0;
    }
    return true;
}

/* Puts a player's payoffs against the prior at its sequences' rows, and its best responses at its
 * sets' rows. */
static void respond(const struct lemke_system *system, int player, const double *prior,
                    double *payoffs, int *choices)
{
    const struct treeplex *own = system->form->sides[player].treeplex;
    const struct treeplex *other = system->form->sides[1 - player].treeplex;
    double *plan = treeplex_vector(other);
    double *values = treeplex_vector(own);
    for (int sequence = 0; sequence < other->sequence_count; sequence++)
        plan[sequence] = prior[lemke_sequence_row(system, 1 - player, sequence)];
    sequence_form_multiply(system->form, 1 - player, player ? FOLLOWER : LEADER, plan, 1, values);
    for (int sequence = 1; sequence < own->sequence_count; sequence++)
        payoffs[lemke_sequence_row(system, player, sequence)] = values[sequence];
    int *best = choices + lemke_set_row(system, player, 0);
    treeplex_best(own, values, best);
    for (int set = 0; set < own->set_count; set++)
        best[set] = lemke_sequence_row(system, player, best[set]);
    free(plan);
    free(values);
}

enum lemke_status lemke_path_start(struct lemke_path *path, const double *prior, double fineness,
                                   struct random *random)
{
    struct lemke_system *system = path->system;
    int *choices = memory_new(system->size, sizeof(int));
    for (int player = 0; player < 2; player++)
        respond(system, player, prior, path->prior_payoffs, choices);
    lemke_first_basis(system, choices, random, path->basis, path->perturbations);
    free(choices);
    memset(path->perturbed_side, 0, system->size * sizeof(double));
    for (int row = 0; row < system->size; row++)
        LU_COLUMN(entry, &system->matrix, path->basis[row])
    path->perturbed_side[entry->row] += entry->value * path->perturbations[row];
    path->fineness = fineness;
    path->entering = 0;
    path->pivots = 0;
    path->signature = path->old_signature = 0;
    path->last = (struct lemke_pivot){0};
    *path->work += 2 * sequence_form_size(system->form) + 20L * system->size;
    return refresh(path) ? LEMKE_ON_THE_WAY : LEMKE_LOST;
}

static void find_direction(struct lemke_path *path)
{
    const int size = path->system->size;
    double *column = path->column;
    LU_COLUMN(entry, &path->system->matrix, path->entering)
    column[entry->row] = entry->value;
    sparse_lu_solve(path->lu, column);
    struct lu_entry *direction = path->direction.items;
    const double negligible = NEGLIGIBLE * path->fineness;
    int count = 0;
    for (int row = 0; row < size; row++) {
        direction[count] = (struct lu_entry){.row = row, .value = column[row]};
        count += fabs(column[row]) > negligible;
    }
    path->direction.count = count;
    memset(column, 0, size * sizeof(double));
    *path->work += size + 6L * count;
}

static inline bool is_blocking(const struct lemke_path *path, const struct lu_entry *fall)
{
    return fall->value > LEAST_PIVOT * path->fineness &&
           !lemke_is_value(path->system, path->basis[fall->row]);
}

/* The variable that reaches zero first, or NULL. The prior wins a tie, as that ends the path. */
static const struct lu_entry *ratio_test(const struct lemke_path *path)
{
    const struct lu_entry *end = path->direction.items + path->direction.count;
    const double tie = TIE * path->fineness;
    double limit = INFINITY;
    for (const struct lu_entry *fall = path->direction.items; fall < end; fall++)
        if (path->levels[fall->row] + tie < limit * fall->value && is_blocking(path, fall))
            limit = fmin(limit, (fmax(path->levels[fall->row], 0) + tie) / fall->value);
    limit *= 1 + 4 * DBL_EPSILON; /* a fine tolerance may be lost in the division */
    const struct lu_entry *first = NULL;
    double least = INFINITY;
    for (const struct lu_entry *fall = path->direction.items; fall < end; fall++) {
        if (path->levels[fall->row] > limit * fall->value || !is_blocking(path, fall))
            continue;
        if (path->basis[fall->row] == lemke_prior_variable(path->system))
            return fall;
        if (path->perturbations[fall->row] / fall->value < least) {
            least = path->perturbations[fall->row] / fall->value;
            first = fall;
        }
    }
    return first;
}

/* Rounding can bend a path into a cycle, which Brent's method notices. A false alarm only costs a
 * new start, so a hash will do. */
static bool closes_cycle(struct lemke_path *path)
{
    path->signature ^= random_mix(path->last.entered + 1) ^ random_mix(path->last.left + 1);
    if (path->signature == path->old_signature)
        return true;
    path->pivots++;
    if ((path->pivots & (path->pivots - 1)) == 0)
        path->old_signature = path->signature;
    return false;
}

enum lemke_status lemke_path_pivot(struct lemke_path *path)
{
    find_direction(path);
    const struct lu_entry *pivot = ratio_test(path);
    if (!pivot || path->basis[pivot->row] == 0)
        return LEMKE_LOST;
    const double rise = fmax(path->levels[pivot->row], 0) / pivot->value;
    const double perturbation = path->perturbations[pivot->row] / pivot->value;
    path->last.entered = path->entering;
    path->last.left = path->basis[pivot->row];
    if (closes_cycle(path))
        return LEMKE_LOST;
    for (int i = 0; i < path->direction.count; i++) {
        const struct lu_entry fall = path->direction.items[i];
        path->levels[fall.row] -= rise * fall.value;
        path->perturbations[fall.row] -= perturbation * fall.value;
        if (path->basis[fall.row] == lemke_prior_variable(path->system))
            path->last.progress = 1 - path->levels[fall.row];
    }
    path->levels[pivot->row] = rise;
    path->perturbations[pivot->row] = perturbation;
    path->basis[pivot->row] = path->entering;
    path->entering = lemke_complement(path->system, path->last.left);
    if (path->last.left == lemke_prior_variable(path->system))
        return refresh(path) ? LEMKE_ARRIVED : LEMKE_LOST;
    sparse_lu_exchange(path->lu, pivot->row, &path->direction);
    return !sparse_lu_is_stale(path->lu) || refresh(path) ? LEMKE_ON_THE_WAY : LEMKE_LOST;
}

void lemke_path_weights(const struct lemke_path *path, double *weights)
{
    memset(weights, 0, path->system->sequence_count * sizeof(double));
    for (int row = 0; row < path->system->size; row++)
        if (path->basis[row] < path->system->sequence_count)
            weights[path->basis[row]] = fmax(path->levels[row], 0);
}
