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

/* The caller frees these. The prices are NULL if nothing has stated any. */
double *hiring_wages(const struct hiring *hiring);
double *hiring_prices(const struct hiring *hiring);
struct terms *hiring_terms(const struct hiring *hiring, struct error *error);

/* Whether the costs and requirements of another setup suit these agents. */
bool hiring_accepts(struct hiring hiring, json_t *setup, struct error *error);

/* Whether its costs can be compared exactly, as those that are newly set must. */
bool hiring_is_exact(struct hiring hiring, struct error *error);

/* Takes over a setup, and puts it in place of the one in `slot` if it suits. */
bool hiring_replace(struct hiring hiring, json_t **slot, json_t *setup, struct error *error);

/* A new list of the names that have a cost and are not the subject's. */
json_t *hiring_unknown_names(const struct hiring *hiring);

/* What may be said in a cost formula, which is `numeric`, or in a requirement. */
struct grammar hiring_grammar(const struct hiring *hiring, bool numeric);

#endif
