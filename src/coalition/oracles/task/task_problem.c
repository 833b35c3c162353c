/* A planning task as a coalition problem. */
#include "task_oracle.h"

struct task_problem {
    struct problem problem;
    struct task *task;
};

static struct task *task_of(const struct problem *problem)
{
    return ((const struct task_problem *)problem)->task;
}

static bool can_follow(const struct checker_options *options, struct error *error)
{
    return checking_is_plain(options, "a planning problem", error);
}

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    return can_follow(options, error) ? task_oracle_new(task_of(problem), problem->terms) : NULL;
}

static struct run *check(const struct problem *problem, const struct set *coalition,
                         const struct checker_options *options, bool watched, struct error *error)
{
    (void)watched;
    return can_follow(options, error)
               ? task_check_start(task_of(problem), problem, coalition, false)
               : NULL;
}

static struct run *explain(const struct problem *problem, const struct set *coalition,
                           struct error *error)
{
    (void)error;
    return task_check_start(task_of(problem), problem, coalition, true);
}

static bool state_claim(const struct problem *problem, struct claim *claim, struct error *error)
{
    (void)problem, (void)claim;
    return error_set(error, "a planning problem has no proofs; `why` gives a plan, which `export "
                            "result FILE.plan` writes for a validator");
}

static void free_problem(struct problem *problem)
{
    task_release(task_of(problem));
    free(problem);
}

struct problem *task_problem(struct task *task, struct knowledge *knowledge, struct terms *terms)
{
    static const struct problem_ops ops = {.oracle = new_oracle,
                                           .check = check,
                                           .explain = explain,
                                           .state_claim = state_claim,
                                           .free = free_problem};
    struct task_problem *self = memory_new(1, sizeof(*self));
    *self = (struct task_problem){.problem = {.ops = &ops,
                                              .agents = &task->agents,
                                              .terms = terms,
                                              .knowledge = knowledge_keep(knowledge)},
                                  .task = task_keep(task)};
    return &self->problem;
}

struct problem *task_moves_problem(const struct task *task)
{
    const int count = names_count(&task->moves);
    struct task *guarded = task_of_moves(task);
    struct knowledge *knowledge = knowledge_new(count);
    struct problem *problem =
        task_problem(guarded, knowledge, terms_new(&(struct tariff){.agent_count = count}));
    knowledge_release(knowledge);
    task_release(guarded);
    return problem;
}
