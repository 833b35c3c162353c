/* Predictor-corrector continuation of the logit equilibria of the reduced normal form, in the space
 * of the sequence form.
 *
 * There each pure strategy is played in proportion to exp(lambda * payoff + prior). Equivalently,
 * all actions of a set have the same sum of lambda * value + prior - log share, taken over the
 * action and the player's later play. Unlike the agent form this needs no beliefs, so nothing is
 * divided by the vanishing probability of a set. The unknowns are the log odds of each action
 * against the chart's reference, and lambda.
 *
 * Along a path without bifurcations the Jacobian, bordered by the tangent, keeps the sign of its
 * determinant. A change shows that a stride has jumped to another branch, or passed a fork. */
#include "logit_path.h"

#include <math.h>
#include <string.h>

#include "newton_matrix.h"

enum { MOST_CORRECTIONS = 8 };

/* Lengths are relative: see `weigh`. */
static const double FIRST_STRIDE = 0.3, LONGEST_STRIDE = 3, SHORTEST_STRIDE = 1e-7;
/* A change of orientation within so short a stride is taken for a bifurcation, and crossed. */
static const double CROSSING_STRIDE = 1e-4;
/* How far off a prediction should be, and the correction that shows a point to be on the path. */
static const double USUAL_DISTANCE = 0.1, TOLERANCE = 1e-4;
/* The logarithm of a share that counts as none. */
static const double LEAST_LOG = -50;

/* The columns that follow those of the log odds. The last two are right-hand sides. */
enum { LAMBDA, CORRECTION, TANGENT, EXTRA_COLUMNS };

struct logit_path *logit_path_new(struct multilinear *form)
{
    const size_t size = form->sequence_count - 1 - form->set_count;
    struct logit_path *path = memory_new(1, sizeof(*path));
    *path = (struct logit_path){
        .form = form,
        .chart = chart_new(form),
        .prior = multilinear_vector(form),
        .caution = 1,
        .point.logs = multilinear_vector(form),
        .tangent.logs = multilinear_vector(form),
        .trial.logs = multilinear_vector(form),
        .behaviour = behaviour_new(form),
        .weights = multilinear_vector(form),
        .values = multilinear_vector(form),
        .advantages = multilinear_vector(form),
        .matrix = memory_new((size + 1) * (size + EXTRA_COLUMNS), sizeof(double))};
    return path;
}

void logit_path_free(struct logit_path *path)
{
    if (!path)
        return;
    chart_free(&path->chart);
    free(path->prior);
    free(path->point.logs);
    free(path->tangent.logs);
    free(path->trial.logs);
    behaviour_free(&path->behaviour);
    free(path->weights);
    free(path->values);
    free(path->advantages);
    free(path->matrix);
    free(path);
}

/* Shifts the trial's logarithms at a set so that its shares add up to 1. Returns the shift. */
static double normalise(struct logit_path *path, int set)
{
    const struct multilinear *form = path->form;
    double *logs = path->trial.logs;
    double *shares = path->behaviour.shares;
    double most = -INFINITY;
    double sum = 0;
    TREEPLEX_SEQUENCES(sequence, form, set)
        most = logs[sequence] > most ? logs[sequence] : most;
    TREEPLEX_SEQUENCES(sequence, form, set) {
        logs[sequence] -= most;
        sum += shares[sequence] = logs[sequence] < LEAST_LOG ? 0 : exp(logs[sequence]);
    }
    const double excess = log(sum);
    TREEPLEX_SEQUENCES(sequence, form, set) {
        logs[sequence] -= excess;
        shares[sequence] /= sum;
    }
    return most + excess;
}

static void evaluate_trial(struct logit_path *path)
{
    for (int set = 0; set < path->form->set_count; set++)
        normalise(path, set);
    path->form->work += 12L * path->form->sequence_count;
    multilinear_evaluate(path->form, &path->behaviour);
}

void logit_path_start(struct logit_path *path)
{
    const struct multilinear *form = path->form;
    const size_t bytes = form->sequence_count * sizeof(double);
    memcpy(path->trial.logs, path->prior, bytes);
    for (int set = form->set_count - 1; set >= 0; set--)
        path->trial.logs[form->parent[set]] += normalise(path, set);
    memcpy(path->point.logs, path->trial.logs, bytes);
    path->point.lambda = 0;

    /* A first stride of no length finds the tangent. */
    memset(path->tangent.logs, 0, bytes);
    path->tangent.lambda = 1;
    path->orientation = 1;
    path->stride = 0;
    path->corrections = 0;
}

/* The logarithm of a vanishing probability falls as fast as lambda grows, and matters ever less. So
 * a change in either is measured against its size, and strides can multiply lambda. */
static void weigh(struct logit_path *path, const struct logit_vector *at)
{
    const struct multilinear *form = path->form;
    double *log_plan = path->values;
    log_plan[0] = 0;
    for (int set = 0; set < form->set_count; set++)
        TREEPLEX_SEQUENCES(sequence, form, set)
            log_plan[sequence] = log_plan[form->parent[set]] + at->logs[sequence];
    for (int i = 0; i < path->chart.size; i++)
        path->weights[i] = 1 / (1 - log_plan[path->chart.unknowns[i].sequence]);
    path->weights[path->chart.size] = 1 / (fabs(at->lambda) + 4 / form->widest);
}

/* A direction's component along an unknown, or along lambda after the last of them. */
static double component(const struct logit_path *path, const struct logit_vector *vector, int index)
{
    if (index == path->chart.size)
        return vector->lambda;
    const struct chart_unknown *unknown = &path->chart.unknowns[index];
    return vector->logs[unknown->sequence] - vector->logs[unknown->reference];
}

static void predict(struct logit_path *path)
{
    for (int sequence = 1; sequence < path->form->sequence_count; sequence++)
        path->trial.logs[sequence] =
            path->point.logs[sequence] + path->stride * path->tangent.logs[sequence];
    path->trial.lambda = path->point.lambda + path->stride * path->tangent.lambda;
    evaluate_trial(path);
    chart_choose(&path->chart, path->behaviour.shares, NULL);
    weigh(path, &path->point);
}

/* Newton's equations at the trial. The last row keeps the correction square to the old tangent, and
 * points the new tangent its way. */
static void set_equations(struct logit_path *path)
{
    struct chart *chart = &path->chart;
    const struct behaviour *behaviour = &path->behaviour;
    const int size = chart->size;
    const int width = size + EXTRA_COLUMNS;
    const double lambda = path->trial.lambda;
    chart_jacobian(chart, behaviour, path->matrix, width);
    memcpy(path->values, behaviour->values, path->form->sequence_count * sizeof(double));
    chart_advantages(chart, behaviour->shares, path->values, path->advantages);
    for (int i = 0; i < size; i++) {
        double *row = path->matrix + i * width;
        for (int j = 0; j < size; j++)
            row[j] *= -lambda * behaviour->shares[chart->unknowns[j].sequence];
        row[i] += 1;
        row[size + LAMBDA] = -path->advantages[i];
        row[size + TANGENT] = 0;
    }
    for (int sequence = 1; sequence < path->form->sequence_count; sequence++)
        path->values[sequence] = lambda * behaviour->values[sequence] + path->prior[sequence] -
                                 path->trial.logs[sequence];
    chart_advantages(chart, behaviour->shares, path->values, path->advantages);
    for (int i = 0; i < size; i++)
        path->matrix[i * width + size + CORRECTION] = path->advantages[i];

    double *border = path->matrix + size * width;
    for (int j = 0; j <= size; j++)
        border[j] = component(path, &path->tangent, j) * path->weights[j] * path->weights[j];
    border[size + CORRECTION] = 0;
    border[size + TANGENT] = 1;
    path->form->work += (long)size * size;
}

static double solution(const struct logit_path *path, int side, int index)
{
    return path->matrix[index * (path->chart.size + EXTRA_COLUMNS) + path->chart.size + side];
}

static double solution_length(const struct logit_path *path, int side)
{
    double sum = 0;
    for (int i = 0; i <= path->chart.size; i++) {
        const double part = solution(path, side, i) * path->weights[i];
        sum += part * part;
    }
    return sqrt(sum);
}

static void add_solution(const struct logit_path *path, int side, double factor,
                         struct logit_vector *vector)
{
    for (int i = 0; i < path->chart.size; i++)
        vector->logs[path->chart.unknowns[i].sequence] += factor * solution(path, side, i);
    vector->lambda += factor * solution(path, side, path->chart.size);
}

static enum logit_progress reject(struct logit_path *path)
{
    path->corrections = 0;
    path->stride *= 0.4;
    return path->stride < SHORTEST_STRIDE ? LOGIT_LOST : LOGIT_CORRECTING;
}

static enum logit_progress accept(struct logit_path *path, int orientation)
{
    const size_t bytes = path->form->sequence_count * sizeof(double);
    memcpy(path->point.logs, path->trial.logs, bytes);
    path->point.lambda = path->trial.lambda;
    path->orientation = orientation;
    weigh(path, &path->point);
    memset(path->tangent.logs, 0, bytes);
    path->tangent.lambda = 0;
    add_solution(path, TANGENT, 1 / solution_length(path, TANGENT), &path->tangent);

    /* The error of a prediction grows as the square of the stride. */
    const double growth = sqrt(USUAL_DISTANCE / path->caution / (path->first_distance + 1e-9));
    path->stride = path->stride > 0 ? path->stride * fmin(growth, 2) : FIRST_STRIDE / path->caution;
    path->stride = fmin(path->stride, LONGEST_STRIDE / path->caution);
    path->corrections = 0;
    /* There is one equilibrium at precision 0, so a path that passes it has been turned round. */
    return path->point.lambda < 0 ? LOGIT_LOST : LOGIT_AT_POINT;
}

enum logit_progress logit_path_step(struct logit_path *path)
{
    if (path->corrections == 0)
        predict(path);
    set_equations(path);
    const int orientation = newton_solve(path->matrix, path->chart.size + 1, 2, &path->form->work);
    if (orientation == 0)
        return reject(path);

    const double distance = solution_length(path, CORRECTION);
    const double farthest = path->corrections == 0
                                ? fmin(0.5 * path->stride, 4 * USUAL_DISTANCE / path->caution)
                                : 0.7 * path->last_distance;
    if (!(distance <= fmax(farthest, TOLERANCE)))
        return reject(path);
    if (path->corrections++ == 0)
        path->first_distance = distance;
    path->last_distance = distance;
    add_solution(path, CORRECTION, 1, &path->trial);
    evaluate_trial(path);

    if (distance > TOLERANCE)
        return path->corrections < MOST_CORRECTIONS ? LOGIT_CORRECTING : reject(path);
    if (orientation != path->orientation && path->stride > CROSSING_STRIDE)
        return reject(path);
    return accept(path, orientation);
}
