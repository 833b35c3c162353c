/* The defender's question as a coalition problem, whose winners are the sets that block another. */
#include "../circuit/circuit_oracle.h"
#include "dual_oracle.h"

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    const struct problem *primal = problem->primal;
    struct oracle *inner = primal->ops->oracle(primal, options, error);
    if (!inner)
        return NULL;
    /* The circuit of a graph builds its family faster than a checker does. */
    const bool may_choose = text_equal(options->engine, "auto") && !inner->builds_family &&
                            knowledge_has_diagrams(primal->knowledge);
    struct circuit *circuit =
        may_choose && inner->ops->as_circuit ? inner->ops->as_circuit(inner) : NULL;
    if (circuit) {
        struct oracle *checker = inner;
        inner = circuit_oracle_new(circuit, primal->terms);
        circuit_oracle_adopt(inner, oracle_and_or(checker, false));
        checker->ops->free(checker);
    }
    return dual_oracle_new(inner, primal, problem->terms);
}

static struct run *check(const struct problem *problem, const struct set *coalition,
                         const struct checker_options *options, bool watched, struct error *error)
{
    (void)watched;
    return necessity_start(problem, coalition, options, false, error);
}

static struct run *explain(const struct problem *problem, const struct set *coalition,
                           struct error *error)
{
    return necessity_start(problem, coalition, &default_checking, true, error);
}

static void free_problem(struct problem *problem)
{
    problem_free(problem->primal);
    free(problem);
}

struct problem *dual_problem(struct problem *primal, struct terms *terms)
{
    static const struct problem_ops ops = {
        .oracle = new_oracle, .check = check, .explain = explain, .free = free_problem};
    struct problem *self = memory_new(1, sizeof(*self));
    *self = (struct problem){.ops = &ops,
                             .agents = primal->agents,
                             .terms = terms,
                             .knowledge = knowledge_new(terms->agent_count),
                             .own_knowledge = true,
                             .primal = primal};
    return self;
}
