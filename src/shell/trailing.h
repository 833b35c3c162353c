/* The options that follow an argument which takes the rest of a line. */
#ifndef ENTENTE_SHELL_TRAILING_H
#define ENTENTE_SHELL_TRAILING_H

#include "arguments.h"
#include "command.h"

struct session;

/* The words from the beginning of such an argument to the end of its line. Nothing is owned. */
struct remainder {
    const struct session *session;
    const struct command *command;
    const char *line;
    const struct argument *words;
    int count;
    const struct names *keys; /* of the pairs that it takes beside its options, or NULL */
};

/* How many of the words are the formula. All the others are pairs. */
int remainder_formula_length(const struct remainder *rest);

/* Whether an option may come after all these words of a formula. */
bool remainder_admits_option(const struct remainder *rest);

/* How many of the words are a command that is to be carried out, and not options of the outer. */
int remainder_command_length(const struct remainder *rest);

/* A new warning if the call's formula ends in a comparison that could as well be an option. */
char *call_doubt(const struct call *call);

/* The option that a pair names, or NULL. */
const struct option_spec *command_option(const struct command *command, const char *key);

#endif
