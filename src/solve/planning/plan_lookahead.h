/* Lookahead: carries out as much of a relaxed plan as the real task allows. */
#ifndef ENTENTE_PLAN_LOOKAHEAD_H
#define ENTENTE_PLAN_LOOKAHEAD_H

#include "relaxed_task.h"

struct plan_lookahead;

struct plan_lookahead *plan_lookahead_new(struct relaxed_task *relaxed);
void plan_lookahead_free(struct plan_lookahead *self);

/* Moves the state on by the relaxed plan that was just found from it, and appends the actions. */
void plan_lookahead_run(struct plan_lookahead *self, struct set *state, int_list *actions);

#endif
