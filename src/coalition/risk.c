/* The way to the probability of a problem's goal: its circuit, or else its winning family. */
#include "entente/coalition/risk.h"

struct run *problem_risk(const struct problem *problem, const struct risk_options *options,
                         struct checker_options checking, struct error *error)
{
    if (problem->terms->allows_none) {
        error_set(error, "the requirements contradict each other; `require reset` drops them");
        return NULL;
    }
    if (!knowledge_require_diagrams(problem->knowledge, "`risk`", error))
        return NULL;
    struct oracle *oracle = problem->ops->oracle(problem, &checking, error);
    if (!oracle)
        return NULL;
    struct circuit *circuit = oracle->ops->as_circuit ? oracle->ops->as_circuit(oracle) : NULL;
    if (!circuit)
        return risk_start(oracle, problem->knowledge, problem->terms, options);
    struct run *direct = circuit_risk_start(circuit, problem->terms, options);
    oracle->ops->free(oracle);
    return direct;
}
