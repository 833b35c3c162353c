/* One use of a command: its parsed line, and the readers of its arguments. */
#ifndef ENTENTE_SHELL_CALL_H
#define ENTENTE_SHELL_CALL_H

#include "arguments.h"
#include "command.h"
#include "session/session.h"

/* A stop from outside that `replay` repeats. */
struct replay {
    long events;
    bool at_limit;
};

/* One use of a command. */
struct call {
    struct session *session;
    const struct command *command;
    struct place place;
    int offset, verb_end; /* of the command's name in the line */
    int end;              /* of its last argument, before any `as NAME` or comment */
    bool typed;           /* at a prompt */
    bool watched;         /* under `start` */
    argument_list arguments, pairs;
    json_t *options;
    char *name; /* after `as`, or NULL */
    json_t *result;
    struct error *error;
    enum outcome outcome; /* for a command that did not simply succeed or fail */

    /* What a run needs from outside the session, such as a file's content. `begin` sets it, and
     * finds it set when a saved run is begun again. */
    json_t *memo;

    /* For the journal. */
    json_t *paths;  /* where each path is in the line, and what it resolved to */
    bool cut_short; /* the line would not replay this call, so `steps`, if any, stand for it */
    long steps;

    const struct replay *replay; /* or NULL */
};

/* Parses the line from byte `offset`. Leaves `command` NULL, and succeeds, if there is none. The
 * caller sets `session`, `place`, `typed` and `error`, and frees the call in any case. */
bool call_parse(struct call *call, int offset);
void call_free(struct call *call);

/* The text of an argument, or NULL if it was left out. */
const char *call_argument(const struct call *call, int index);

/* Points the call's error at an argument, and returns false. */
bool call_blame(const struct call *call, int index);

/* The same for a new error. */
bool call_fail(const struct call *call, int index, const char *format, ...) PRINTF_LIKE(3);

/* These read an argument, and report a bad one at its place. The caller frees what they return. */
char *call_path(const struct call *call, int index);
char *call_value_path(const struct call *call, const struct argument *argument);
char *call_option_path(const struct call *call, const char *option);
struct set *call_coalition(const struct call *call, int index, const struct names *agents);
struct set *call_read_set(const struct call *call, const struct argument *argument,
                          const struct names *names, const char *noun);
struct set *call_option_set(const struct call *call, const char *option, const struct names *names,
                            const char *noun);
bool call_count(const struct call *call, int index, long least, long *count);

/* New texts: a path that has been read before, and the value of an option with its quotes. */
char *call_path_unrecorded(const struct call *call, int index);
char *call_option_as_typed(const struct call *call, const char *option);

/* Reads the call's pairs as options from another table, such as a generator's. NULL if one is bad.
 */
json_t *call_read_pairs(const struct call *call, const struct option_spec *table);

/* The seed among the options, or else the session's. */
uint64_t call_seed(const struct call *call, const json_t *options);

/* Reads `shard=I/N`, with N up to `most`. The shard is counted from 0. */
bool call_shard(const struct call *call, long most, long *shard, long *count);

/* How many workers `jobs=` or the setting allows. */
int call_job_count(const struct call *call);

#endif
