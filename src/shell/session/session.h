/* A session: named objects, the current ones, settings, and a record of what was done. */
#ifndef ENTENTE_SESSION_H
#define ENTENTE_SESSION_H

#include "entente/coalition/setup.h"
#include "entente/shell.h"
#include "entente/ui/view.h"

struct object;
struct archive;
struct findings;
struct pane;
struct source;
struct problem;

/* Of each role but the last, one object is the current one. */
enum role { ROLE_SUBJECT, ROLE_RUN, ROLE_PLAY, ROLE_KEPT };

/* What a kind of object can do. A session accepts an object only if its kind is in the table of
 * kinds and can be saved and restored. */
struct kind {
    const char *name, *group;
    const char *nature; /* of a kind that users know as a game, though it has no arena; else NULL */
    enum role role;
    json_t *(*save)(const struct object *object, struct archive *archive);

    /* Returns NULL if the value is damaged, and may then leave the error unset. */
    struct object *(*restore)(const json_t *saved, struct archive *archive, struct error *error);
    void (*describe)(const struct object *object, json_t *result); /* adds a `summary` and more */
    void (*add_notes)(const struct object *object, json_t *notes); /* short, for the side pane */
    void (*show)(FILE *out, const struct object *object);
    bool (*export)(FILE *out, const struct object *object, const char *path, struct error *error);
    void (*free)(struct object *object);

    /* A subject has these. A snapshot stays as the object is now, but shares what is learnt. */
    struct object *(*copy)(const struct object *object);
    struct object *(*snapshot)(const struct object *object);
    const struct source *(*source)(const struct object *object);

    /* The rest is optional. */
    void (*shed)(struct object *object); /* frees what can be rebuilt */

    /* Returns a new reference to the facts that views draw, and sets the run if there is one. */
    json_t *(*scene)(const struct object *object, const struct run **run);

    /* A subject whose agents can be hired has these. `apply` takes over a setup, and changes
     * nothing if that does not suit. `problem` takes over the terms; `options` are a command's. */
    struct hiring (*hiring)(const struct object *object);
    bool (*apply)(struct object *object, struct setup *setup, struct error *error);
    struct problem *(*problem)(const struct object *object, struct terms *terms,
                               const json_t *options);
    void (*forget)(struct object *object); /* if it keeps knowledge: begins that afresh */
};

extern const struct kind game_kind, circuit_kind, task_kind, tree_kind, world_kind, program_kind,
    class_kind, machine_kind, run_kind, play_kind, result_kind;

/* The kinds, then NULL. */
const struct kind *kind_at(int index);

/* What users know it as: a circuit is a game. Objects with
 * one noun replace each other. */
const char *kind_noun(const struct kind *kind);

/* The first member of each kind's own struct. */
struct object {
    const struct kind *kind;
    char *name;
    bool replaceable; /* the user did not name it, and the next of its sort takes its place */
    struct findings *findings; /* of a subject: what has been asked of it, or NULL */
};

/* What `open` replaces. */
struct workspace {
    LIST(struct object *) objects; /* oldest first */
    struct object *current[ROLE_KEPT];
    struct object *focus; /* what the view follows */
    json_t *last_result;
    text_list journal; /* the commands that made all this */
    int journal_noted; /* how many of those have their files among the session's inputs */
    int runs_made;
};

struct session {
    struct workspace work;
    json_t *settings;
    json_t *fixed_settings; /* those given as options of the program */
    struct console console;
    LIST(struct transcript_line) transcript;
    size_t transcript_bytes;
    struct pane *pane;
    struct autosave *autosave;
    bool changed;              /* since the automatic save was last forced to the disk */
    const char *promised_name; /* after the `as` of the command at work, or NULL */
    const char *repeat;        /* what an empty line at the prompt does */
    json_t *parameters;        /* of the script in hand: texts by name */
    const struct script_block
        *loop_body;      /* of the `for` that is about to be carried out, or NULL */
    json_t *recorded;    /* columns for a sweep's row */
    double last_seconds; /* that the last result took of the processor */
    char *progress;      /* of a sweep at work, or NULL */

    /* In a run of a sweep, which prints nothing: its parameters; else NULL. */
    json_t *swept;
    char *first_trouble;

    struct names inputs; /* the files that commands have taken something from, even before `open` */
    text_list scripts;   /* those that are running, the outermost first */
    int script_depth;
    bool runaway; /* scripts nested too deep, and all of them must end */
    bool quit;
    bool has_failed; /* the latest command gave an error, if only because of a limit */
};

struct object *session_find(const struct session *session, const char *name);
struct object *session_require(const struct session *session, const char *name,
                               struct error *error);

struct object *session_require_kind(const struct session *session, const char *name,
                                    const struct kind *kind, struct error *error);

/* The current subject, which must be of this kind unless that is NULL. */
struct object *session_current(const struct session *session, const struct kind *kind,
                               struct error *error);

/* Whether `as NAME` may be used for an object of this kind. It replaces only one of the same. */
bool session_may_name(const struct session *session, const char *name, const struct kind *kind,
                      struct error *error);

/* Takes over an object and selects it. Without a `name`, it gets an unused one like `hint`. */
void session_add(struct session *session, struct object *object, const char *name,
                 const char *hint);

/* The same, but without a `name` it replaces the last that was added with that `hint`. */
void session_add_or_replace(struct session *session, struct object *object, const char *name,
                            const char *hint);
void session_select(struct session *session, struct object *object);
void session_drop(struct session *session, struct object *object);

/* Turns the view to an object, if it can be drawn. That does not make it current. */
void session_focus(struct session *session, struct object *object);

/* Gives memory back after a limit. */
void session_shed(struct session *session);

/* Frees an object that is in no session. */
void object_free(struct object *object);

/* Adds an object's name, kind and description to a result. */
void object_describe(const struct object *object, json_t *result);

/* A new list that describes the objects of a kind, or all if that is NULL. */
json_t *session_describe(const struct session *session, const struct kind *kind);
bool session_is_current(const struct session *session, const struct object *object);

#endif
