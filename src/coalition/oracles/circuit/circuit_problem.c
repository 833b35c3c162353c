/* A circuit as a coalition problem. */
#include "../vote/vote.h"
#include "circuit_oracle.h"
#include "entente/coalition/proof.h"

struct circuit_problem {
    struct problem problem;
    struct circuit *circuit;
};

static struct circuit *circuit_of(const struct problem *problem)
{
    return ((const struct circuit_problem *)problem)->circuit;
}

static bool can_follow(const struct checker_options *options, struct error *error)
{
    return checking_is_plain(options, "a circuit", error);
}

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    return can_follow(options, error) ? circuit_oracle_new(circuit_of(problem), problem->terms)
                                      : NULL;
}

static struct run *check(const struct problem *problem, const struct set *coalition,
                         const struct checker_options *options, bool watched, struct error *error)
{
    (void)watched;
    return can_follow(options, error) ? circuit_check_start(circuit_of(problem), problem, coalition)
                                      : NULL;
}

static struct run *explain(const struct problem *problem, const struct set *coalition,
                           struct error *error)
{
    (void)error;
    return circuit_explanation_start(circuit_of(problem), problem, coalition);
}

static bool state_claim(const struct problem *problem, struct claim *claim, struct error *error)
{
    (void)error;
    claim->circuit = circuit_keep(circuit_of(problem));
    return true;
}

static struct run *count_swings(const struct problem *problem)
{
    struct vote *vote = vote_of_circuit(circuit_of(problem), problem->terms);
    if (vote && vote_power_suits(vote))
        return vote_power_start(vote, circuit_keep(circuit_of(problem)),
                                terms_keep(problem->terms));
    vote_free(vote);
    return NULL;
}

static void free_problem(struct problem *problem)
{
    circuit_release(circuit_of(problem));
    free(problem);
}

struct problem *circuit_problem(struct circuit *circuit, struct knowledge *knowledge,
                                struct terms *terms)
{
    static const struct problem_ops ops = {.oracle = new_oracle,
                                           .check = check,
                                           .explain = explain,
                                           .state_claim = state_claim,
                                           .free = free_problem,
                                           .count_swings = count_swings};
    struct circuit_problem *self = memory_new(1, sizeof(*self));
    *self = (struct circuit_problem){.problem = {.ops = &ops,
                                                 .agents = &circuit->agents,
                                                 .terms = terms,
                                                 .knowledge = knowledge_keep(knowledge)},
                                     .circuit = circuit_keep(circuit)};
    return &self->problem;
}
