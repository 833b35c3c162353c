/* Plays and policies of a planning task, as users see them. */
#ifndef ENTENTE_SOLVE_TASK_PLAY_H
#define ENTENTE_SOLVE_TASK_PLAY_H

#include "entente/base/play.h"
#include "entente/solve/policy.h"

/* The coalition decides as one, as PLAY_TEAM. */
struct play *task_play_new(struct task *task, const struct set *coalition);

/* Adds to a result the longest play of a policy as `moves`, and its length as `within`. If that is
 * the only play it is also the `plan`, in PDDL's syntax; and else each step is in `policy`. */
void policy_report(const struct policy *policy, const struct task *task, const struct set *start,
                   json_t *result);

/* A new row for a list of moves. `outcome` is NULL unless the action has several. */
json_t *task_describe_move(const struct task *task, int action, const char *outcome);

/* A new text that tells one of an action's outcomes from its others, in a state. */
char *task_outcome_name(const struct task *task, int action, int outcome, const struct set *state);

/* A new list of the names of some literals. */
json_t *task_describe_literals(const struct task *task, struct literals literals);

#endif
