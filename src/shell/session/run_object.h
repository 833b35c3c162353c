/* A run in the session, and how a call begins one, advances it and reports on it. */
#ifndef ENTENTE_SHELL_RUN_OBJECT_H
#define ENTENTE_SHELL_RUN_OBJECT_H

#include "../call.h"
#include "entente/base/run.h"

struct run_object {
    struct object object;
    struct run *run;
    const struct command *command;
    char *line;             /* the command, spelt in full */
    char *origin;           /* what paths in the line are relative to */
    struct object *subject; /* a snapshot */
    json_t *memo;           /* see `struct call` */
    json_t *options;        /* of the call that began it */
    json_int_t seed;        /* the session's, when it began */
    bool watched;           /* begun with `start` */
    bool kept;              /* named by the user, so that it stays when it has ended */
};

/* `done` or `paused`. */
const char *run_object_status(const struct run_object *self);

/* Whether the game of its name has had another file, goal, cost or requirement since it began. */
bool run_object_is_outdated(const struct run_object *self, const struct session *session);

/* A new list of all the recorded events, as they look with hindsight. */
json_t *run_object_trace(const struct run_object *self);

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

#endif
