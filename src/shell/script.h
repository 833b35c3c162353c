/* Scripts: their lines, parameters and loops. */
#ifndef ENTENTE_SCRIPT_H
#define ENTENTE_SCRIPT_H

#include "call.h"
#include "entente/base/values.h"

/* Some lines, of which the first has this number in its file. */
struct script_block {
    const char *file;
    char *const *lines;
    int count, first_number;
};

text_list script_lines(const char *text);

/* A new line with `$name` and `${name}` replaced, up to a comment or the byte `end`; or NULL. */
char *script_substitute(json_t *parameters, const struct place *place, int end,
                        struct error *error);

/* Carries out one line as it is, and reports on it. */
enum outcome execute_at(struct session *session, const struct place *place, bool typed);
void print_failure(struct session *session, const char *command, const struct error *error);

/* Runs lines with the session's parameters, and says whether what follows them should run too. */
bool script_run_block(struct session *session, struct script_block block, enum outcome *outcome);

/* Runs a script, whose commands report for themselves. Fails only if it cannot be begun. */
bool call_source(struct call *call, const char *path);

/* A new object of the call's pairs as parameters, or NULL. */
json_t *call_parameters(const struct call *call);

/* Adds a pair's values to a grid, and reports a fault at its place. */
bool call_add_to_grid(const struct call *call, const struct argument *pair, struct grid *grid);
bool call_may_name_parameter(const struct call *call, const struct argument *pair);

/* Marks the result as failed if the outcome is. The command at fault has printed its own error. */
void call_report_inner_failure(const struct call *call, const char *message);

bool execute_for(struct call *call);
bool execute_record(struct call *call);

/* The field at a path of keys and list positions, or NULL. */
json_t *result_follow(json_t *value, const char *path, struct near_miss *miss);

/* Reports that the last result lacks a field, and returns false. */
bool call_refuse_field(const struct call *call, const char *path, const struct near_miss *miss);

#endif
