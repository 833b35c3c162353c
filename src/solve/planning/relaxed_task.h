/* The delete relaxation of a planning task: a literal that has held once holds for ever, and every
 * outcome of an action comes. What is out of reach here is out of reach in the task. */
#ifndef ENTENTE_RELAXED_TASK_H
#define ENTENTE_RELAXED_TASK_H

#include <limits.h>

#include "entente/base/adjacency.h"
#include "entente/game/task.h"

enum { RELAXED_UNREACHED = INT_MAX };

/* Operator number a is action a without its conditional effects. Each of those is a later one. */
struct relaxed_operator {
    int action;
    struct extent needs, gives;
};

/* An operator of a relaxed plan, and the literal that it is there for. */
struct relaxed_step {
    int cost, number, literal;
};

struct relaxed_task {
    const struct task *task;
    LIST(struct relaxed_operator) operators;
    int_list literals;
    struct adjacency readers; /* of each literal: the operators that need it */
    int_list unconditional;   /* the operators that need nothing */
    struct set *negated;      /* the facts whose negation is followed */
    struct operator_counter *counters, *fresh_counters;
    struct cost_queue *queue;
    long work; /* for its owner to collect */

    /* As the last exploration has left them. */
    int *costs, *supporters; /* of each literal: its additive cost, and the operator that gave it */
    int_list applicable;     /* actions */
    LIST(struct relaxed_step) plan;
};

/* The task must outlive it. A goal may negate only facts that the task's own goal or actions do. */
struct relaxed_task *relaxed_task_new(const struct task *task);
void relaxed_task_free(struct relaxed_task *self);

/* Whether the goal can be reached. Unless it is `thorough`, it stops as soon as that is so. */
bool relaxed_task_explore(struct relaxed_task *self, const struct set *state, struct literals goal,
                          bool thorough);

/* After the goal was reached: finds a relaxed `plan`, in no order. Returns its length. */
int relaxed_task_find_plan(struct relaxed_task *self, struct literals goal);

/* Whether the last exploration met all that an operator needs. */
bool relaxed_task_fired(const struct relaxed_task *self, int number);

static inline bool relaxed_task_reached(const struct relaxed_task *self, int literal)
{
    return self->costs[literal] != RELAXED_UNREACHED;
}

#endif
