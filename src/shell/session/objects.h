/* The kinds of object that a session holds, and the files that they come from. */
#ifndef ENTENTE_SESSION_OBJECTS_H
#define ENTENTE_SESSION_OBJECTS_H

#include "entente/formats/generator.h"
#include "entente/solve/play.h"
#include "session.h"

struct command;

extern const struct kind game_kind, circuit_kind, tree_kind, world_kind, program_kind, outing_kind,
    class_kind, machine_kind, run_kind, play_kind, walk_kind, match_kind, result_kind;

/* The text that an object was read from. It never changes, and is shared by counting. */
struct source {
    int references;
    const struct format *format;
    char *path; /* absolute; NULL if the text was generated */
    char *text;
    json_t *options;
    char *companion_path, *companion; /* the second file of a format that has two, or NULL */
    json_t *saved_texts; /* filled when it is first saved, since a sitting does that often */
};

/* A kind of file that `load` reads. */
struct format {
    const char *name; /* in saved sessions */
    const char *extension, *summary;
    const struct kind *kind;
    const struct option_spec *options;

    /* `file` names the source in errors. */
    struct object *(*read)(struct source *source, const char *file, struct error *error);
    bool has_parameters; /* in place of options: the file says which, and they stay as text */

    /* Where formats share an extension, all but the last say whether a file is theirs, by its text
     * and by the options as they were typed. */
    bool (*claims)(const char *text, const json_t *typed);

    /* A new path for the second file of a format that has two. Optional. */
    char *(*find_companion)(const char *path);
};

/* The formats and the generators, each followed by NULL. */
const struct format *format_at(int index);
const struct generator *generator_at(int index);
const struct format *format_named(const char *name);

/* The format of a file with this extension and text, or NULL. Without a text, it is the format of
 * files that no other claims. */
const struct format *format_find(const char *extension, const char *text, const json_t *typed);
const struct generator *generator_find(const char *name, struct error *error);

/* Reads an object, taking over the path, text and options. Returns NULL at once without a text. */
struct object *source_read(struct source source, const char *file, struct error *error);

/* Reads an object from a file whose text is in hand, and from its companion if it has one. Takes
 * over the text and the options. */
struct object *source_load(const struct format *format, const char *path, char *text,
                           json_t *options, struct error *error);
struct source *source_keep(struct source *source);
bool source_is_from(const struct source *source, const char *path);
void source_release(struct source *source);
void source_write(FILE *out, const struct source *source);
json_t *source_save(const struct source *source);
struct object *source_restore(const json_t *saved, struct error *error);

struct game_object {
    struct object object;
    struct source *source;
    struct game *base; /* as the file has it */
    struct game *game; /* the same, or a fork for what the setup needs */
    json_t *setup;     /* see setup.h */
    struct arena *arena;
};

struct object *game_object_read_strips(struct source *source, const char *file,
                                       struct error *error);
struct game_object *session_game(const struct session *session, struct error *error);

/* NULL if the current subject is no game, which is no error here. */
const struct game *session_game_if_any(const struct session *session);
struct object *game_object_read_edges(struct source *source, const char *file, struct error *error);
struct object *game_object_read_ispl(struct source *source, const char *file, struct error *error);
struct object *game_object_read_rules(struct source *source, const char *file, struct error *error);
struct object *game_object_read_graphml(struct source *source, const char *file,
                                        struct error *error);
struct object *game_object_read_dot(struct source *source, const char *file, struct error *error);

/* A new play, with the game's goal and action costs. */
struct play *game_object_play(const struct game_object *self, const struct set *coalition,
                              struct error *error);

struct machine_object {
    struct object object;
    struct source *source;
    struct machine *machine;
};

struct object *machine_object_read(struct source *source, const char *file, struct error *error);
struct object *tree_object_read(struct source *source, const char *file, struct error *error);
struct object *program_object_read(struct source *source, const char *file, struct error *error);
struct object *world_object_read(struct source *source, const char *file, struct error *error);

struct run_object {
    struct object object;
    struct run *run;
    const struct command *command;
    char *line;             /* the command, spelt in full */
    char *origin;           /* what paths in the line are relative to */
    struct object *subject; /* a snapshot */
    json_t *memo;           /* see `struct call` */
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

struct play_object {
    struct object object;
    struct game_object *subject; /* a snapshot */
    struct set *coalition;
    struct set *control; /* the agents that the user moves */
    struct play *play;
    struct machine_object *machine; /* a copy of one that moves its agents, or NULL */
    bool solved;
};

/* Takes over the snapshot and the sets, even if it fails. */
struct play_object *play_object_new(struct object *subject, struct set *coalition,
                                    struct set *control, struct error *error);

/* Lets a machine move its agents. The play takes it over, even if it does not suit the game. */
bool play_object_use(struct play_object *self, struct object *machine, struct error *error);

/* Adds the summary of a play of any kind, which has had so many moves or steps. */
void put_play_summary(json_t *result, const struct object *subject, int length, const char *unit);

/* Keeps a reference to the result. */
struct object *result_object_new(json_t *result);
json_t *result_object_fields(const struct object *object);

/* Writes a result, or a list of them, as JSON or CSV according to the path. */
bool export_value(FILE *out, const json_t *value, const char *path, struct error *error);

#endif
