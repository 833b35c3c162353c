/* Value iteration with Anderson's acceleration.
 *
 * A step's residual is what its sweeps change. Of the last few steps, it takes the mixture whose
 * residuals cancel best by least squares, and goes on from the same mixture of their results. That
 * removes the few slow modes which hold plain iteration back. It need not converge. */
#include "forecast.h"

#include <string.h>

enum { SWEEPS_PER_STEP = 4, DEPTH = 6 };

/* A residual whose square grows by this factor shows that the strategies have changed. */
static const double SETBACK = 100;

/* Keeps the least squares regular when the residuals are all but dependent. */
static const double DAMPING = 1e-10;

struct mixer {
    struct forecast forecast;
    const struct subgame *game;
    double *origin;            /* the values from which this step began */
    double *result, *residual; /* of the last step */
    double square;             /* of that residual; NAN before the first */

    /* How those two changed from step to step, in rings of DEPTH arrays. */
    double *result_changes, *residual_changes;
    double products[DEPTH][DEPTH]; /* of the residuals' changes */
    long remembered;
};

struct forecast *forecast_new(const struct subgame *game, const double *values)
{
    const size_t count = game->count;
    const struct mixer self = {
        .forecast = {.estimate = estimate_new(game, bound_opposite(game->bounds->inner)),
                     .change = INFINITY},
        .game = game,
        .origin = memory_new(count, sizeof(double)),
        .result = memory_new(count, sizeof(double)),
        .residual = memory_new(count, sizeof(double)),
        .square = NAN,
        .result_changes = memory_new(DEPTH * count, sizeof(double)),
        .residual_changes = memory_new(DEPTH * count, sizeof(double))};
    memcpy(self.forecast.estimate.values, values, count * sizeof(*values));
    return memory_copy(&self, 1, sizeof(self));
}

void forecast_free(struct forecast *self)
{
    struct mixer *mixer = (struct mixer *)self;
    if (!mixer)
        return;
    estimate_free(&self->estimate);
    free(mixer->origin);
    free(mixer->result);
    free(mixer->residual);
    free(mixer->result_changes);
    free(mixer->residual_changes);
    free(mixer);
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Enters the step that has just been swept, and returns how many changes there are to mix. */
static int remember(struct mixer *self)
{
    const size_t count = self->game->count;
    const double *values = self->forecast.estimate.values;
    const int slot = (int)(self->remembered % DEPTH);
    double *result_change = self->result_changes + slot * count;
    double *residual_change = self->residual_changes + slot * count;
    double change = 0;
    for (size_t state = 0; state < count; state++) {
        const double residual = values[state] - self->origin[state];
        result_change[state] = values[state] - self->result[state];
        residual_change[state] = residual - self->residual[state];
        self->result[state] = values[state];
        self->residual[state] = residual;
        const double gap = fabs(residual) / (values[state] + self->game->bounds->floor);
        change = gap > change ? gap : change;
    }
    self->forecast.change = change;

    const double square = dot(self->residual, self->residual, count);
    self->remembered = square < SETBACK * self->square ? self->remembered + 1 : 0;
    self->square = square;
    const int depth = self->remembered < DEPTH ? (int)self->remembered : DEPTH;
    for (int other = 0; other < depth; other++)
        self->products[slot][other] = self->products[other][slot] =
            dot(residual_change, self->residual_changes + other * count, count);
    return depth;
}

/* Solves the normal equations by Gauss-Jordan elimination. Returns false if they are singular. */
static bool find_shares(const struct mixer *self, int depth, double *shares)
{
    const size_t count = self->game->count;
    double matrix[DEPTH][DEPTH];
    memcpy(matrix, self->products, sizeof(matrix));
    for (int row = 0; row < depth; row++) {
        matrix[row][row] *= 1 + DAMPING;
        shares[row] = dot(self->residual, self->residual_changes + row * count, count);
    }
    for (int pivot = 0; pivot < depth; pivot++) {
        if (!(matrix[pivot][pivot] > 0))
            return false;
        for (int row = 0; row < depth; row++) {
            const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = pivot; column < depth; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            shares[row] -= factor * shares[pivot];
        }
    }
    for (int row = 0; row < depth; row++) {
        shares[row] /= matrix[row][row];
        if (!isfinite(shares[row]))
            return false;
    }
    return true;
}

void forecast_step(struct forecast *self, const struct end_components *ends,
                   const struct estimate bounds[2])
{
    struct mixer *mixer = (struct mixer *)self;
    const size_t count = mixer->game->count;
    double *values = self->estimate.values;
    memcpy(mixer->origin, values, count * sizeof(*values));
    for (int sweep = 0; sweep < SWEEPS_PER_STEP; sweep++)
        estimate_relax(&self->estimate, mixer->game, ends);

    double shares[DEPTH];
    int depth = remember(mixer);
    if (!find_shares(mixer, depth, shares))
        mixer->remembered = depth = 0;
    for (size_t state = 0; state < count; state++) {
        double value = values[state];
        for (int i = 0; i < depth; i++)
            value -= shares[i] * mixer->result_changes[i * count + state];
        value = value > bounds[LOWER].values[state] ? value : bounds[LOWER].values[state];
        values[state] = value < bounds[UPPER].values[state] ? value : bounds[UPPER].values[state];
    }
    mixer->game->bounds->work += 100 + (long)count * (4 + 2 * depth);
}
