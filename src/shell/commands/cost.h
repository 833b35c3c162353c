/* The `cost` command, and its two ways to state costs. */
#ifndef ENTENTE_COMMANDS_COST_H
#define ENTENTE_COMMANDS_COST_H

#include "../call.h"

const char *cost_word(int index);
bool execute_cost(struct call *call);

/* These add to the `stated` costs: from words `NAME=COST`, or from the file that an
 * argument names. */
bool read_cost_pairs(const struct call *call, const argument_list *words, const struct names *names,
                     const char *noun, struct cost_table *stated);
bool read_cost_file(const struct call *call, const struct argument *file, const struct names *names,
                    const char *noun, struct cost_table *stated);

/* Whether a number option was typed with few enough digits to be taken exactly, or not at all. The
 * error may be NULL. */
bool call_option_is_exact(const struct call *call, const char *option, struct error *error);

#endif
