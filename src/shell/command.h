/* The command table. One entry drives parsing, help, completion and the reference manual. */
#ifndef ENTENTE_COMMAND_H
#define ENTENTE_COMMAND_H

#include "objects.h"

enum { MOST_PARAMETERS = 3 };

enum parameter_type {
    PARAMETER_WORD,
    PARAMETER_FILE,
    PARAMETER_OBJECT,
    PARAMETER_COALITION,
    PARAMETER_FAMILY,
    PARAMETER_TOPIC,
    PARAMETER_SETTING,
    PARAMETER_VALUE, /* of the setting before it */

    /* These take the rest of the line, as it was typed. */
    PARAMETER_TEXT,
    PARAMETER_FIELD,
    PARAMETER_COMMAND,
};

struct parameter {
    const char *name;
    enum parameter_type type;
    bool optional;
    const char *(*words)(int index); /* more words to complete, then NULL; optional */
};

struct argument {
    char *key;  /* of `key=text`, else NULL */
    char *text; /* without quotes; for a coalition or the rest of the line, as typed */
    int offset, value_offset;
    bool quoted;
};

typedef LIST(struct argument) argument_list;

/* One use of a command. */
struct call {
    struct session *session;
    const struct command *command;
    struct place place;
    int offset;   /* of the command's name in the line */
    bool typed;   /* at a prompt */
    bool watched; /* under `start` */
    argument_list arguments, pairs;
    json_t *options;
    char *name; /* after `as`, or NULL */
    json_t *result;
    struct error *error;
    enum outcome outcome; /* for a command that did not simply succeed or fail */
};

struct command {
    const char *name;
    struct parameter parameters[MOST_PARAMETERS];
    const struct option_spec *options;
    const char
        *pairs; /* if it takes `key=value` pairs that are not its options, how usage shows them */
    const char *summary, *details, *example;
    bool makes_object; /* `as NAME` names that, and not the result */
    bool transparent;  /* the last result stays the one before it */

    /* A command has one of these: it acts at once, or it begins a run. */
    bool (*execute)(struct call *call);
    struct run *(*begin)(struct call *call);

    /* The result as text. Without it, the command is silent. */
    void (*render)(FILE *out, const json_t *result);
};

struct command_group {
    const char *title;
    const struct command *commands; /* ends with one that has no name */
};

extern const struct command object_commands[], coalition_commands[], run_commands[],
    script_commands[];

/* Each list is followed by NULL. */
const struct command_group *command_group_at(int index);
const struct command *command_at(int index);

const struct command *command_find(const char *name, bool abbreviated, struct error *error);
void command_write_usage(FILE *out, const struct command *command);

/* Parses the line from byte `offset`. Leaves `command` NULL, and succeeds, if there is none. The
 * caller sets `session`, `place`, `typed` and `error`, and frees the call in any case. */
bool call_parse(struct call *call, int offset);
void call_free(struct call *call);

/* Splits a line into arguments, with no regard to the command. */
bool arguments_scan(argument_list *arguments, const struct place *place, int offset,
                    struct error *error);
void arguments_free(argument_list *arguments);

/* The text of an argument, or NULL if it was left out. */
const char *call_argument(const struct call *call, int index);

/* Points the call's error at an argument, and returns false. */
bool call_blame(const struct call *call, int index);

/* These read an argument, and report a bad one at its place. The caller frees what they return. */
char *call_path(const struct call *call, int index);
struct set *call_coalition(const struct call *call, int index, const struct names *agents);
bool call_count(const struct call *call, int index, long least, long *count);

/* Reads the call's pairs as options from another table, such as a generator's. NULL if one is bad.
 */
json_t *call_read_pairs(const struct call *call, const struct option_spec *table);

/* The seed among the options, or else the session's. */
uint64_t call_seed(const struct call *call, const json_t *options);

/* Begins the call's run and carries it to its end. */
bool call_run(struct call *call);

/* Runs a script, whose commands report for themselves. Fails only if it cannot be begun. */
bool script_run(struct session *session, const char *path, enum outcome *outcome,
                struct error *error);

bool execute_assert(struct call *call);
bool execute_help(struct call *call);

void render_result(FILE *out, const json_t *result);
void render_events(FILE *out, const json_t *events);
void render_objects(FILE *out, const json_t *objects, const char *if_none);

/* Writes the result's `text`. */
void render_text(FILE *out, const json_t *result);

/* Writes why a run stopped early, if it did, and returns whether it is done. */
bool render_status(FILE *out, const json_t *result);

/* Writes a field's value between two pieces of text. */
void render_field(FILE *out, const char *before, const json_t *result, const char *field,
                  const char *after);

#endif
