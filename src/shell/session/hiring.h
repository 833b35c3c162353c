/* Subjects whose agents can be hired, and the coalition problems that they pose. */
#ifndef ENTENTE_HIRING_H
#define ENTENTE_HIRING_H

#include "entente/coalition/problem.h"
#include "session.h"

/* Of any object, or of NULL. */
struct hiring object_hiring(const struct object *object);

/* The current subject, which must have agents for hire. */
struct object *session_for_hire(const struct session *session, struct error *error);

/* What is looked for: a coalition that wins, or the agents or the moves without which none does. */
enum aim { AIM_WINNING, AIM_BLOCK, AIM_MOVES };

/* The values of `for=`, then NULL. */
const char *aim_name(int index);

// clang-format off
#define AIM_OPTION                                                                                 \
    {.name = "for", .type = OPTION_CHOICE, .fallback = "winning",                                  \
     .help = "whether it is about winners, or about the agents or moves that block them",          \
     .choice = aim_name}
// clang-format on

/* A new problem, for a command with these options; or NULL. Without an `aim`, `for=` gives it. */
struct problem *object_problem_for(const struct object *object, enum aim aim, const json_t *options,
                                   struct error *error);
struct problem *object_problem(const struct object *object, const json_t *options,
                               struct error *error);
struct problem *session_problem(const struct session *session, const json_t *options,
                                struct error *error);

/* Takes over a setup, and puts it in place of the one in `slot` if it suits. It may be NULL. */
bool hiring_replace(struct hiring hiring, struct setup **slot, struct setup *setup,
                    struct error *error);

#endif
