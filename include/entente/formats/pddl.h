/* Planning problems in PDDL, and in its multi-agent and nondeterministic forms. */
#ifndef ENTENTE_FORMATS_PDDL_H
#define ENTENTE_FORMATS_PDDL_H

#include "entente/base/option.h"
#include "entente/game/task.h"

enum {
    PDDL_MAX_AGENTS = 10000,
    PDDL_MAX_ACTIONS = 2000000,   /* once they are ground */
    PDDL_MAX_LITERALS = 40000000, /* in all of those */
    PDDL_MAX_OUTCOMES = 1024,     /* of one action */
    PDDL_MAX_VARIABLES = 100,     /* of one schema */
};

/* The files name the texts in errors. Without a `domain`, the problem's text has that too. */
struct pddl_files {
    const char *problem, *problem_file;
    const char *domain, *domain_file;
};

extern const struct option_spec pddl_options[];

/* A new task, or NULL. */
struct task *pddl_read(const struct pddl_files *files, const json_t *options, struct error *error);

/* A new path for the domain of the problem that has this path and text. It is NULL if the text
 * needs none or is no problem; or else with an error. */
char *pddl_find_domain(const char *path, const char *text, struct error *error);

#endif
