/* The `cost` command, and its two ways to state costs. */
#ifndef ENTENTE_COMMANDS_COST_H
#define ENTENTE_COMMANDS_COST_H

#include "../call.h"

const char *cost_word(int index);
bool execute_cost(struct call *call);

/* Changes a table, which may be NULL, by what an argument states: pairs, or the name of a file. */
bool call_change_table(const struct call *call, int index, const struct names *names,
                       const char *noun, struct cost_table **table);

/* The same for the agents' odds. */
bool call_change_odds(const struct call *call, int index, const struct names *agents,
                      struct cost_table **table);

/* Adds the names whose number differs to the result's `changes`, under a table's name. It frees the
 * two arrays. One that is NULL has only zeros, and a negative number stands for none. */
void report_changes(json_t *result, const char *table, const struct names *names, double *old,
                    double *new);

/* What one command states: a number for some of the names. */
struct statement {
    const struct names *names;
    const char *noun;
    bool has_odds; /* in place of costs */
    struct cost_table *table;
};

/* Adds words `NAME=NUMBER` to a statement. */
bool read_cost_pairs(const struct call *call, const argument_list *words,
                     const struct statement *stated);

/* Whether a number option was typed with few enough digits to be taken exactly, or not at all. The
 * error may be NULL. */
bool call_option_is_exact(const struct call *call, const char *option, struct error *error);

#endif
