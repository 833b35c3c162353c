/* The command table. One entry drives parsing, help, completion and the reference manual. */
#ifndef ENTENTE_COMMAND_H
#define ENTENTE_COMMAND_H

#include "session/objects.h"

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

struct argument {
    char *key;  /* of `key=text`, else NULL */
    char *text; /* without quotes; for a coalition or the rest of the line, as typed */
    int offset, value_offset;
    bool quoted;
    int end;
};

typedef LIST(struct argument) argument_list;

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
    bool quiet;          /* not repeated on the screen when a script gives it */

    /* A command has one of these: it acts at once, or it begins a run. */
    bool (*execute)(struct call *call);
    struct run *(*begin)(struct call *call);

    /* Adds to the result each time the run stops, and deals with its product. Optional. */
    bool (*conclude)(struct call *call, struct run_object *self);

    /* The result as text. Without it, the command is silent. */
    void (*render)(FILE *out, const json_t *result);

    /* A new list of the rows of the result as CSV, if it is not one row. Optional. */
    json_t *(*rows)(const json_t *result);
};

#define ENGINE_OPTION                                                                              \
    {                                                                                              \
        "engine", OPTION_CHOICE, "auto",                                                           \
            "explicit lists the positions, and auto lets the engines race",                        \
            .choice = checker_engine_name                                                          \
    }

struct command_group {
    const char *title;
    const struct command *commands; /* ends with one that has no name */
};

extern const struct command object_commands[], export_commands[], coalition_commands[],
    setup_commands[], bargain_commands[], analysis_commands[], proof_commands[], play_commands[],
    logic_commands[], spec_commands[], verify_commands[], unroll_commands[], class_commands[],
    machine_commands[], equilibrium_commands[], run_commands[], view_commands[], session_commands[],
    script_commands[], world_commands[], tiles_commands[], sweep_commands[], statistics_commands[];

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

/* Of a call's words, adds those that no parameter could take to the name before them. */
void arguments_join_names(argument_list *words, const struct call *call);

/* The words of `a,b` or `{a, b}`. Text that is one of the `names`, which may be NULL, stays whole.
 */
text_list arguments_split(const char *text, const struct names *names);

/* The text of an argument, or NULL if it was left out. */
const char *call_argument(const struct call *call, int index);

/* Points the call's error at an argument, and returns false. */
bool call_blame(const struct call *call, int index);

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

/* The object that the first argument names, or else the current one. */
struct object *call_object(const struct call *call);

/* Makes a play current and reports how solving it ended. One that lacked room is dropped. Returns
 * whether it is solved. */
bool call_settle_play(struct call *call, struct object *play, enum stop stop);

/* The one among some choices that the first argument gives by name or by number, or -1. */
int call_move(const struct call *call, const struct names *actions, const int_list *choices,
              const char *mover);

const struct machine_object *call_machine(const struct call *call, const char *name);

/* Adds a machine to the session as `session_add_or_replace` does. It takes over the text. */
struct object *call_keep_machine(const struct call *call, char *text, const char *name,
                                 const char *hint);

/* Keeps the machine that a run has made, and reports its name and, if it is short, its text. */
bool call_keep_strategy(const struct call *call, const struct run *run, const char *name,
                        const char *hint);

/* Writes the name and size of that machine, and returns whether it is short. */
bool render_strategy_size(FILE *out, const json_t *result);

/* The text of the formula in an argument, or NULL if it is not valid. */
json_t *call_formula_text(const struct call *call, int index, struct grammar grammar);

/* Whether the first argument is the word `reset`. */
bool call_asks_reset(const struct call *call);
const char *reset_word(int index);

/* Reads the call's pairs as options from another table, such as a generator's. NULL if one is bad.
 */
json_t *call_read_pairs(const struct call *call, const struct option_spec *table);

/* The seed among the options, or else the session's. */
uint64_t call_seed(const struct call *call, const json_t *options);

/* Begins the call's run and carries it to its end. */
bool call_run(struct call *call);

/* Advances a run as `run_advance` does, or as far as the call's replay says, and notes the steps.
 */
enum stop call_advance(struct call *call, struct run *run, long count, const char *kind);

/* Begins the call's run. It takes over a `snapshot` of the subject if it succeeds, or makes one. */
struct run_object *run_object_begin(struct call *call, struct object *snapshot);

/* Adds a run that has been begun to the session, and reports on one that has moved. */
void call_add_run(const struct call *call, struct run_object *self);
bool call_report_run(struct call *call, struct run_object *self, enum stop stop);

/* Begins the memo, unless there is one, with the name for what the run makes: a later command may
 * be the one to finish it. Under `start`, `as NAME` names the run instead. */
bool call_note_name(struct call *call, const struct kind *kind);

/* The name that was noted, or NULL if there is none or something else has taken it since. */
const char *call_memo_name(const struct call *call, const json_t *memo, const struct kind *kind);

/* For a run that may end with a `fault` or a `failure`: makes that the call's error. */
bool conclude_or_fail(struct call *call, struct run_object *self);

/* Sets the `status` and `reason` of work that the watchdog may have stopped. */
void call_report_stop(struct call *call, enum stop stop, const char *status);

/* The coalition in the first argument, or without one the cheapest, or everyone if none wins. */
struct set *call_coalition_or_cheapest(struct call *call, const struct problem *problem);

/* The current problem, for a command that checks or explains one coalition. */
struct problem *call_problem_of_coalitions(const struct call *call);

/* Adds an object as `session_add` does, turns the view to it and describes it. Fails if it is NULL.
 */
bool call_add_object(struct call *call, struct object *object, const char *name, const char *hint);

/* Loads a file with the call's pairs as its options, and describes it in the result. */
bool call_load(struct call *call, const char *path);

/* Notes a call that has succeeded, for `export script`. */
void journal_record(const struct call *call);
json_t *journal_save(const text_list *journal);
void journal_restore(text_list *journal, const json_t *saved);
void journal_write(FILE *out, const text_list *journal, const char *path);

/* Fails if there were too many commands to record. */
bool journal_is_whole(const text_list *journal, struct error *error);

/* Brings the session's inputs up to date with its journal, which `open` may have replaced. */
void journal_note_inputs(struct session *session);

void transcript_write(FILE *out, const struct session *session);

/* The bundled examples by name, and the file of one or NULL. The caller frees them. */
text_list example_names(void);
char *example_path(const char *name, struct error *error);

/* Runs a script, whose commands report for themselves. Fails only if it cannot be begun. */
bool call_source(struct call *call, const char *path);

bool execute_replay(struct call *call);
bool execute_assert(struct call *call);
bool execute_help(struct call *call);

/* Writes the last line of a search's result. */
void render_bounds(FILE *out, const json_t *result);

void render_result(FILE *out, const json_t *result);
void render_events(FILE *out, const json_t *events);
void render_objects(FILE *out, const json_t *objects, const char *if_none);

/* Writes the first of a list of objects with the same fields, as a table. */
void render_rows(FILE *out, const json_t *rows, size_t most);

/* Writes an object's name and summary. */
void render_summary(FILE *out, const json_t *result);

/* Writes the result's `text`. */
void render_text(FILE *out, const json_t *result);

/* Writes why a run stopped early, if it did, and returns whether it is done. */
bool render_status(FILE *out, const json_t *result);

/* Writes a field's value between two pieces of text. */
void render_field(FILE *out, const char *before, const json_t *result, const char *field,
                  const char *after);

/* Writes a play's moves from the one at index `first` on. */
void render_moves(FILE *out, const json_t *moves, size_t first);

/* Writes how a play that is won or lost has ended. */
void render_ending(FILE *out, const json_t *result);

#endif
