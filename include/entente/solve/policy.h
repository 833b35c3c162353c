/* A policy for a planning task that ends in the goal whatever the outcomes: a graph of steps
 * without a cycle. Where each action has one outcome it is a chain, and so a plan. */
#ifndef ENTENTE_SOLVE_POLICY_H
#define ENTENTE_SOLVE_POLICY_H

#include "entente/game/task.h"

enum { POLICY_GOAL = -1 };

struct policy_step {
    int action;
    int first_next; /* where the steps after its outcomes begin */
};

/* It begins at step 0, or at the goal if it has no steps. Each step leads only to later ones. A
 * zeroed policy is empty. */
struct policy {
    LIST(struct policy_step) steps;
    int_list next;
};

/* The steps after its outcomes are then pushed on `next`. */
void policy_add_step(struct policy *self, int action);
struct policy policy_copy(const struct policy *self);
void policy_clear(struct policy *self);

/* Makes one step of those that have the same action and go on alike. */
void policy_merge_steps(struct policy *self, const struct task *task);

/* Follows every outcome on the task itself. If each action applies and each play ends in the goal,
 * it returns a new set of all the facts that this has tested; and else NULL. */
struct set *policy_replay(const struct policy *self, const struct task *task,
                          const struct set *state, struct literals goal);

/* The most actions that a play takes from each step, in a new array. */
int *policy_depths(const struct policy *self, const struct task *task);

static inline int policy_first(const struct policy *self)
{
    return self->steps.count > 0 ? 0 : POLICY_GOAL;
}

/* The outcome is counted among those of the step's action, from 0. */
static inline int policy_next(const struct policy *self, int step, int outcome)
{
    return self->next.items[self->steps.items[step].first_next + outcome];
}

#endif
