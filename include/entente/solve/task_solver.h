/* Decides whether a goal can be reached from a state of a planning task, whatever the outcomes. */
#ifndef ENTENTE_SOLVE_TASK_SOLVER_H
#define ENTENTE_SOLVE_TASK_SOLVER_H

#include "entente/coalition/oracle.h"
#include "entente/solve/policy.h"

struct relaxed_task;
struct task_search;

/* What all the questions about one task share. */
struct task_solver {
    struct task *task;
    struct relaxed_task *relaxed; /* NULL until it is needed */
    int_list conflict;            /* the literals of a goal that were last found out of reach */
    long work;                    /* of all its questions, in the units of an oracle's */
};

/* One question, which may be left and taken up again. */
struct task_attempt {
    struct task_solver *solver;
    struct set *state;
    int_list goal;
    long work;

    enum verdict verdict; /* pending, a win or a loss */
    bool is_relaxed_loss; /* the goal is out of reach even if nothing is ever deleted */
    struct policy policy; /* after a win; it has been replayed */
    struct set *tested;   /* after a win: the only facts that the policy depends on */

    int action_count; /* that can be reached and bear on the goal, once the search has begun */
    long state_count; /* that the search has met */
    int estimate;     /* the least, of the actions from one of those to the goal */

    struct task *slice; /* those actions, as a task of their own */
    int_list origins;   /* the number of each in the whole task */
    struct task_search *search;

    /* A long search also tries each literal of the goal alone, and each pair. */
    struct task_attempt *part;
    int first, second; /* the positions of the next pair, which are equal for a single literal */
    long part_work;
    bool is_part, has_recalled;
};

struct task_solver *task_solver_new(struct task *task);
void task_solver_free(struct task_solver *self);

/* Whether the goal can be reached if nothing is ever deleted, and every outcome comes at once. */
bool task_solver_relax(struct task_solver *self, const struct set *state, struct literals goal);

/* After that has failed, and until the next question: whether a literal was reached. */
bool task_solver_reached(const struct task_solver *self, int literal);

/* It copies the state and the goal. The solver must outlive it. */
struct task_attempt *task_attempt_new(struct task_solver *solver, const struct set *state,
                                      struct literals goal);

/* Does a little work, and returns the verdict. The first step is just the relaxation. */
enum verdict task_attempt_step(struct task_attempt *self);
void task_attempt_free(struct task_attempt *self);

#endif
