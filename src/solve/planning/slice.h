/* The part of a planning task that one question needs. */
#ifndef ENTENTE_TASK_SLICE_H
#define ENTENTE_TASK_SLICE_H

#include "relaxed_task.h"

/* A new task that starts in the state and has the goal, which a thorough exploration has just
 * reached from there. Its plans are plans of the whole, and it has one if the whole has. `origins`
 * gets the number that each of its actions has in the whole. */
struct task *task_slice(const struct relaxed_task *relaxed, const struct set *state,
                        struct literals goal, int_list *origins);

#endif
