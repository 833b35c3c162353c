/* A session: named objects, the current ones, settings, and the last result. */
#ifndef ENTENTE_SESSION_H
#define ENTENTE_SESSION_H

#include "entente/shell.h"

struct object;

/* What every kind of object can do. */
struct kind {
    const char *name;
    void (*describe)(const struct object *object, json_t *result); /* adds a `summary` and more */
    void (*show)(FILE *out, const struct object *object);
    bool (*export)(FILE *out, const struct object *object, const char *path, struct error *error);
    struct object *(*copy)(const struct object *object); /* optional */
    void (*shed)(struct object *object);                 /* frees what can be rebuilt; optional */
    void (*free)(struct object *object);
};

/* The first member of each kind's own struct. */
struct object {
    const struct kind *kind;
    char *name;
};

struct session {
    LIST(struct object *) objects; /* oldest first */
    struct object *current;        /* what commands work on; never a run or a result */
    struct object *current_run;
    json_t *settings;
    json_t *last_result;
    struct console console;
    const char *repeat; /* what an empty line at the prompt does */
    int script_depth;
    bool runaway; /* scripts nested too deep, and all of them must end */
    int runs_made;
    bool quit;
};

struct object *session_find(const struct session *session, const char *name);
struct object *session_require(const struct session *session, const char *name,
                               struct error *error);

/* The current object, which must be of this kind unless that is NULL. */
struct object *session_current(const struct session *session, const struct kind *kind,
                               struct error *error);

/* Whether `as NAME` may be used for an object of this kind. It replaces only one of the same. */
bool session_may_name(const struct session *session, const char *name, const struct kind *kind,
                      struct error *error);

/* Takes over an object and selects it. Without a `name`, it gets an unused one like `hint`. */
void session_add(struct session *session, struct object *object, const char *name,
                 const char *hint);
void session_select(struct session *session, struct object *object);
void session_drop(struct session *session, struct object *object);

/* Gives memory back after a limit. */
void session_shed(struct session *session);

/* Adds an object's name, kind and description to a result. */
void object_describe(const struct object *object, json_t *result);

/* A new list that describes the objects of a kind, or all if that is NULL. */
json_t *session_describe(const struct session *session, const struct kind *kind);

#endif
