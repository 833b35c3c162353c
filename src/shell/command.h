/* The command table. One entry drives parsing, help, completion and the reference manual. */
#ifndef ENTENTE_SHELL_COMMAND_H
#define ENTENTE_SHELL_COMMAND_H

#include "entente/base/option.h"

struct call;
struct run;
struct run_object;

enum { MOST_PARAMETERS = 3 };

enum parameter_type {
    PARAMETER_WORD,
    PARAMETER_FILE,
    PARAMETER_OBJECT,
    PARAMETER_COALITION,
    PARAMETER_MOVE,
    PARAMETER_PLAYER,
    PARAMETER_SPEC, /* or a machine */
    PARAMETER_VIEW,
    PARAMETER_EXAMPLE,
    PARAMETER_FAMILY,
    PARAMETER_TOPIC,
    PARAMETER_SETTING,
    PARAMETER_VALUE, /* of the setting before it */

    /* These take the rest of the line, as it was typed. */
    PARAMETER_TEXT,
    PARAMETER_AGENTS, /* a formula over them */
    PARAMETER_FACTS,
    PARAMETER_SPECS,
    PARAMETER_COSTS,
    PARAMETER_FIELD,
    PARAMETER_COMMAND,
};

struct parameter {
    const char *name;
    enum parameter_type type;
    bool optional;
    const char *(*words)(int index); /* more words to complete, then NULL; optional */
    bool repeats;                    /* it is the only one, and may be given many times */
};

struct command {
    const char *name;
    struct parameter parameters[MOST_PARAMETERS];
    const struct option_spec *options;
    const char *pairs; /* how usage shows `key=value` pairs that are not options, if it takes any */
    const char *summary, *details, *example;
    bool makes_object;   /* `as NAME` names that, and not the result */
    bool transparent;    /* the last result stays the one before it */
    bool unrecorded;     /* an exported script leaves it out */
    bool takes_no_input; /* the files that it names are products, which may be written again */
    bool
        shows_subject; /* once it is done the view turns to its subject, to show the answer there */
    bool quiet;        /* not repeated on the screen when a script gives it */

    /* A command has one of these: it acts at once, or it begins a run. */
    bool (*execute)(struct call *call);
    struct run *(*begin)(struct call *call);

    /* Adds to the result each time the run stops, and deals with its product. Optional. */
    bool (*conclude)(struct call *call, struct run_object *self);

    /* The result as text. Without it, the command is silent. */
    void (*render)(FILE *out, const json_t *result);

    /* A new list of the rows of the result as CSV, or NULL if it is one row. Optional. */
    json_t *(*rows)(const json_t *result);
};

struct command_group {
    const char *title;
    const struct command *commands; /* ends with one that has no name */
};

/* Each list is followed by NULL. */
const struct command_group *command_group_at(int index);
const struct command *command_at(int index);
const struct parameter *command_parameter(const struct command *command, int index);

/* The command of exactly this name, in any letter case, or NULL. */
const struct command *command_named(const char *name);

/* The same with an error, and perhaps from a beginning that no other has. */
const struct command *command_find(const char *name, bool abbreviated, struct error *error);
void command_write_usage(FILE *out, const struct command *command);

#endif
