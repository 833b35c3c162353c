/* A planning task in the session. Users know it as a game, as the coalition commands work on it. */
#ifndef ENTENTE_SHELL_TASK_OBJECT_H
#define ENTENTE_SHELL_TASK_OBJECT_H

#include "entente/game/task.h"
#include "source.h"

struct object *task_object_read(struct source *source, const char *file, struct error *error);

/* The task of any object, or NULL. */
struct task *object_task(const struct object *object);

/* A new problem whose agents are the task's actions, or NULL if there are too many. */
struct problem *task_object_moves_problem(const struct object *object, struct error *error);

#endif
