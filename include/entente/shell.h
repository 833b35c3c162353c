/* The workbench without a terminal: a session, and lines of commands that act on it. */
#ifndef ENTENTE_SHELL_H
#define ENTENTE_SHELL_H

#include "entente/base/option.h"
#include "entente/ui/view.h"

struct session;

/* How a command ended. These are also the program's exit statuses. */
enum outcome {
    OUTCOME_SUCCESS = 0,
    OUTCOME_FAILURE = 1,
    OUTCOME_USAGE = 2,
    OUTCOME_LIMIT = 3,
    OUTCOME_INTERRUPTED = 130
};

/* The last two repeat a command: one that the user gave, or one from a script. */
enum channel { CHANNEL_RESULT, CHANNEL_ERROR, CHANNEL_GIVEN, CHANNEL_SCRIPTED };

/* What a front end does for the shell. Those that wait are NULL where nobody is watching. */
struct console {
    /* `text` is whole lines, without control characters. */
    void (*write)(enum channel channel, const char *text);

    /* Waits for the user, and says whether to go on. */
    bool (*pause)(struct session *session);

    /* Lets a frame of an animation be seen. Returns false if the user has asked to stop. */
    bool (*linger)(double seconds);
    bool has_panes;
};

/* Standard output and standard error, and no pauses. */
extern const struct console standard_console;

/* The settings that `set` and the program's options change. */
extern const struct option_spec session_settings[];

struct session *session_new(void);
void session_free(struct session *session);
void session_attach(struct session *session, const struct console *console);

/* Fixes a setting, as an option of the program does: opening a session leaves it alone. */
bool session_set(struct session *session, const char *setting, const char *value,
                 struct error *error);
bool session_has_quit(const struct session *session);

/* Each of these reports through the console. A line that is `typed` at a prompt may abbreviate its
 * command, and repeats a step if it is empty. */
enum outcome shell_execute(struct session *session, const char *line, bool typed);
enum outcome shell_run_stream(struct session *session, FILE *stream, const char *name);

/* Runs a script, opens a session, or loads any other file. */
enum outcome shell_take_file(struct session *session, const char *path);

/* Runs a script with parameters, an object of texts. Those are written as `name=value`. */
enum outcome shell_take_script(struct session *session, const char *path, json_t *parameters);
bool shell_is_parameter(const char *text);

/* Folds an outcome into that of a sequence of commands, and says whether the sequence goes on. */
bool shell_goes_on(const struct session *session, enum outcome *overall, enum outcome latest);

/* The words that could replace `line` from byte `*start` to its end, in order. */
text_list shell_complete(const struct session *session, const char *line, int *start);

/* What has been said so far, up to a limit. The lines are valid until the next command. */
struct transcript_line {
    enum channel channel;
    char *text;
};

int shell_transcript(const struct session *session, const struct transcript_line **lines);
void shell_say(struct session *session, enum channel channel, const char *text);

/* The panes. These only read the session, so they may be called while a command is at work. */
void shell_draw_objects(const struct session *session, struct area area);
void shell_draw_view(const struct session *session, struct area area);

/* What the view is of, as `subject`, with the `view` shown and the `views` to choose from; whether
 * the latest command `asked` for that, and whether it was `stepping`; the `current` object; and a
 * run's `status` and `progress`. A view that says all that some lines of the transcript do has them
 * as `covers`, [first, end]. Each may be missing. */
json_t *shell_overview(const struct session *session);

/* `is_hidden` says that the present view cannot be seen, and then that is the next. */
void shell_next_view(struct session *session, bool is_hidden);

/* For keys to move about in. */
struct viewport *shell_viewport(const struct session *session);

/* Makes what the view needs, if that is not made, in a fraction of a second. It is for when no
 * command is at work, or none but one that waits. */
void shell_ready_view(struct session *session);

/* A sitting is saved automatically. Beginning one offers back any that ended without a goodbye. */
void shell_begin_sitting(struct session *session);
void shell_end_sitting(struct session *session, bool by_choice);

/* Each command saves itself, which outlasts the process. This waits until that is on the disk, to
 * outlast the machine, and is for when the user is idle. */
void shell_autosave(struct session *session);

/* The reference manual, in Markdown. */
void shell_write_reference(FILE *out);

/* A path in the user's folder of settings or of state, or NULL. The caller frees it. */
char *shell_config_path(const char *name);
char *shell_state_path(const char *name);

#endif
