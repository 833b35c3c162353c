/* The texts that objects are read from, and the formats and generators that they come in. */
#ifndef ENTENTE_SHELL_SOURCE_H
#define ENTENTE_SHELL_SOURCE_H

#include "entente/formats/generator.h"
#include "session.h"

/* The text that an object was read from. It never changes, and is shared by counting. */
struct source {
    int references;
    const struct format *format;
    char *path; /* absolute; NULL if the text was generated */
    char *text;
    json_t *options;
    char *companion_path, *companion; /* the second file of a format that has two, or NULL */
    const char *companion_name;       /* for errors, and only while it is read; may be NULL */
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

    /* For a format that has two files: a new path for the second. It is NULL if this text needs
     * none, or else with an error. The user may name it by an option instead. Both are optional. */
    char *(*find_companion)(const char *path, const char *text, struct error *error);
    const char *companion_option;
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

/* Reads an object from a file whose text is in hand, and from its companion if it has one. That is
 * looked for unless its path is given. Takes over the text and the options. */
struct object *source_load(const struct format *format, const char *path, const char *companion,
                           char *text, json_t *options, struct error *error);
struct source *source_keep(struct source *source);
bool source_is_from(const struct source *source, const char *path);
void source_release(struct source *source);
void source_write(FILE *out, const struct source *source);
json_t *source_save(const struct source *source);
struct object *source_restore(const json_t *saved, struct error *error);

struct object *tree_object_read(struct source *source, const char *file, struct error *error);
struct object *tree_object_read_matrix(struct source *source, const char *file,
                                       struct error *error);
struct object *program_object_read(struct source *source, const char *file, struct error *error);
struct object *world_object_read(struct source *source, const char *file, struct error *error);

#endif
