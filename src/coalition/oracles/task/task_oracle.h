/* The oracle of a planning task, and the runs that are built on it. */
#ifndef ENTENTE_TASK_ORACLE_H
#define ENTENTE_TASK_ORACLE_H

#include "entente/coalition/problem.h"
#include "entente/solve/task_solver.h"

struct oracle *task_oracle_new(struct task *task, const struct terms *terms);

/* The work on the coalition that it was last asked about, once that has begun; or NULL if earlier
 * answers have settled it. It lasts until the next question. */
const struct task_attempt *task_oracle_attempt(const struct oracle *oracle);
struct task_solver *task_oracle_solver(const struct oracle *oracle);

/* The run behind `check`; or if it `explains`, that behind `why`. */
struct run *task_check_start(struct task *task, const struct problem *problem,
                             const struct set *coalition, bool explains);

#endif
