/* The kinds of object that a session holds. */
#ifndef ENTENTE_OBJECTS_H
#define ENTENTE_OBJECTS_H

#include "entente/arena.h"
#include "entente/generator.h"
#include "session.h"

struct command;

extern const struct kind game_kind, run_kind, result_kind;

/* The text that an object was read from. It owns its strings. */
struct source {
    const struct format *format;
    char *path; /* absolute; NULL if the text was generated */
    char *text;
};

/* A kind of file that `load` reads. */
struct format {
    const char *extension, *summary;
    const struct kind *kind;

    /* Takes over the source if it succeeds. `file` names it in errors. */
    struct object *(*read)(const struct source *source, const char *file, struct error *error);
};

/* The formats and the generators, each followed by NULL. */
const struct format *format_at(int index);
const struct generator *generator_at(int index);
const struct format *format_find(const char *extension);
const struct generator *generator_find(const char *name, struct error *error);

void source_free(struct source *source);

struct game_object {
    struct object object;
    struct source source;
    struct game *game;
    struct arena *arena;
};

struct object *game_object_read_strips(const struct source *source, const char *file,
                                       struct error *error);
struct game_object *session_game(const struct session *session, struct error *error);
void game_object_forget(struct game_object *self);

struct run_object {
    struct object object;
    struct run *run;
    const struct command *command;
    char *line;    /* as it was typed */
    char *subject; /* the name of what it works on */
    bool kept;     /* named by the user, so that it stays when it has ended */
};

/* `done` or `paused`. */
const char *run_object_status(const struct run_object *self);

/* Keeps a reference to the result. */
struct object *result_object_new(json_t *result);

/* Writes a result, or a list of them, as JSON or CSV according to the path. */
bool export_value(FILE *out, const json_t *value, const char *path, struct error *error);

#endif
