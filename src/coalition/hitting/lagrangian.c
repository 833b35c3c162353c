/* The Lagrangian relaxation of a node, by subgradient ascent with reduced-cost fixing, as Beasley
 * (1990) used it for set covering.
 *
 * Give each row a multiplier, and each element its weight less the multipliers of its rows. The sum
 * of the multipliers and the negative reduced costs bounds every hitting set. That holds for any
 * multipliers, so the ascent only has to be good, never exact. */
#include <math.h>

#include "node.h"

enum { PATIENCE = 5, ROWS_PER_ELEMENT = 8 };

/* Rows are sorted by size, and where they are many the large ones add little to the bound. */
static int relaxed_rows(const struct hitting_problem *problem, const struct hitting_node *node)
{
    const int most = ROWS_PER_ELEMENT * problem->size;
    return node->rows.count < most ? node->rows.count : most;
}

/* Rounds a bound up to a whole cost, after allowing for rounding errors. */
static int64_t whole_bound(double bound)
{
    return (int64_t)ceil(bound - 1e-9 * fabs(bound) - 1e-6);
}

/* The bound of the trial multipliers. It leaves the reduced costs in the problem. */
static double evaluate(struct hitting_problem *problem, const struct hitting_node *node)
{
    const int *first = problem->first_member.items;
    const int *members = problem->members.items;
    double *reduced = problem->reduced;
    double bound = (double)node->cost;
    for (int element = 0; element < problem->size; element++)
        reduced[element] = (double)problem->weights[element];
    for (int i = 0; i < relaxed_rows(problem, node); i++) {
        const double multiplier = problem->trial.items[i];
        bound += multiplier;
        for (int j = first[i]; multiplier > 0 && j < first[i + 1]; j++)
            reduced[members[j]] -= multiplier;
    }
    for (int element = 0; element < problem->size; element++)
        bound += reduced[element] < 0 ? reduced[element] : 0;
    problem->work += first[relaxed_rows(problem, node)] + problem->size;
    return bound;
}

/* Polyak's step: it moves the multipliers as if to gain `rise`. Keeping part of the last direction
 * damps zigzags. Returns false if there is no direction to move in. */
static bool ascend(struct hitting_problem *problem, int row_count, double rise)
{
    const int *first = problem->first_member.items;
    float *gradient = problem->gradient.items;
    float *multipliers = problem->trial.items;
    float norm = 0;
    for (int i = 0; i < row_count; i++) {
        int shortfall = 1;
        for (int j = first[i]; j < first[i + 1]; j++)
            shortfall -= problem->reduced[problem->members.items[j]] < 0;
        const float slope = (float)shortfall + 0.7F * gradient[i];
        gradient[i] = slope < 0 && multipliers[i] == 0 ? 0 : slope;
        norm += gradient[i] * gradient[i];
    }
    if (norm < 1e-6F)
        return false;
    const float length = (float)rise / norm;
    for (int i = 0; i < row_count; i++) {
        const float moved = multipliers[i] + length * gradient[i];
        multipliers[i] = moved > 0 ? moved : 0;
    }
    return true;
}

static void load_multipliers(struct hitting_problem *problem, const struct hitting_node *node)
{
    LIST_RESERVE(problem->trial, relaxed_rows(problem, node));
    LIST_RESERVE(problem->gradient, relaxed_rows(problem, node));
    for (int i = 0; i < relaxed_rows(problem, node); i++) {
        problem->trial.items[i] = node->rows.items[i].multiplier;
        problem->gradient.items[i] = 0;
    }
}

enum deduction hitting_relax(struct hitting_problem *problem, struct hitting_node *node,
                             int iterations)
{
    const double target = (double)problem->limit + problem->mean_weight;
    double best = -INFINITY;
    double pace = 1;
    int idle = 0;
    load_multipliers(problem, node);
    for (int i = 0; i < iterations; i++) {
        const double bound = evaluate(problem, node);
        if (hitting_exceeds(problem, whole_bound(bound)))
            return DEDUCED_FAILURE;
        if (bound > best) {
            best = bound;
            idle = 0;
            for (int row = 0; row < relaxed_rows(problem, node); row++)
                node->rows.items[row].multiplier = problem->trial.items[row];
        } else if (++idle % PATIENCE == 0) {
            pace /= 2;
        }
        if (!ascend(problem, relaxed_rows(problem, node), pace * (target - bound)))
            break;
    }

    /* Under the best multipliers, deciding an element against the sign of its reduced cost raises
     * the bound by that cost. Where that passes the limit, the element is fixed. */
    load_multipliers(problem, node);
    const double bound = evaluate(problem, node);
    enum deduction outcome = DEDUCED_NOTHING;
    SET_EACH(element, node->free) {
        if (!problem->degree[element] ||
            !hitting_exceeds(problem, whole_bound(bound + fabs(problem->reduced[element]))))
            continue;
        if (problem->reduced[element] < 0)
            hitting_choose(problem, node, element);
        else
            set_remove(node->free, element);
        outcome = DEDUCED_SOME;
    }
    return outcome;
}
