/* Subjects whose agents can be hired, and the coalition problems that they pose. */
#ifndef ENTENTE_HIRING_H
#define ENTENTE_HIRING_H

#include "entente/coalition/problem.h"
#include "session.h"

/* Of any object, or of NULL. */
struct hiring object_hiring(const struct object *object);

/* The current subject, which must have agents for hire. */
struct object *session_for_hire(const struct session *session, struct error *error);

/* A new problem, for a command with these options; or NULL. */
struct problem *object_problem(const struct object *object, const json_t *options,
                               struct error *error);
struct problem *session_problem(const struct session *session, const json_t *options,
                                struct error *error);

/* Takes over a setup, and puts it in place of the one in `slot` if it suits. It may be NULL. */
bool hiring_replace(struct hiring hiring, struct setup **slot, struct setup *setup,
                    struct error *error);

#endif
