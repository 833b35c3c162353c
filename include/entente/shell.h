/* The workbench without a terminal: a session, and lines of commands that act on it. */
#ifndef ENTENTE_SHELL_H
#define ENTENTE_SHELL_H

#include "entente/option.h"

/* How a command ended. These are also the program's exit statuses. */
enum outcome {
    OUTCOME_SUCCESS = 0,
    OUTCOME_FAILURE = 1,
    OUTCOME_USAGE = 2,
    OUTCOME_LIMIT = 3,
    OUTCOME_INTERRUPTED = 130
};

enum channel { CHANNEL_RESULT, CHANNEL_ERROR };

/* What a front end does for the shell. */
struct console {
    /* `text` is whole lines, without control characters. */
    void (*write)(void *context, enum channel channel, const char *text);

    /* Waits for the user, and says whether to go on. NULL where there is nobody to wait for. */
    bool (*pause)(void *context);
    void *context;
};

/* Standard output and standard error, and no pauses. */
extern const struct console standard_console;

/* The settings that `set` and the program's options change. */
extern const struct option_spec session_settings[];

struct session;

struct session *session_new(void);
void session_free(struct session *session);
void session_attach(struct session *session, const struct console *console);
bool session_set(struct session *session, const char *setting, const char *value,
                 struct error *error);
bool session_has_quit(const struct session *session);

/* Each of these reports through the console. A line that is `typed` at a prompt may abbreviate its
 * command, and repeats a step if it is empty. */
enum outcome shell_execute(struct session *session, const char *line, bool typed);
enum outcome shell_run_stream(struct session *session, FILE *stream, const char *name);

/* Runs a script, or loads any other file. */
enum outcome shell_take_file(struct session *session, const char *path);

/* Folds an outcome into that of a sequence of commands, and says whether the sequence goes on. */
bool shell_goes_on(const struct session *session, enum outcome *overall, enum outcome latest);

/* The words that could replace `line` from byte `*start` to its end, in order. */
text_list shell_complete(const struct session *session, const char *line, int *start);

/* The reference manual, in Markdown. */
void shell_write_reference(FILE *out);

/* A path in the user's folder of settings or of state, or NULL. The caller frees it. */
char *shell_config_path(const char *name);
char *shell_state_path(const char *name);

#endif
