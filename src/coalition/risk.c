/* The way to the probability of a problem's goal: its circuit, or else its winning family. */
#include "entente/coalition/risk.h"

struct run *problem_risk(const struct problem *problem, const struct risk_options *options,
                         struct checker_options checking, struct error *error)
{
    if (problem->terms->allows_none) {
        error_set(error, "the requirements contradict each other; `require reset` drops them");
        return NULL;
    }
    struct oracle *oracle = problem->ops->oracle(problem, &checking, error);
    if (!oracle)
        return NULL;
    struct run *direct = problem->ops->assess ? problem->ops->assess(problem, options) : NULL;
    if (!direct)
        return risk_start(oracle, problem->knowledge, problem->terms, options);
    oracle->ops->free(oracle);
    return direct;
}
