/* The texts that objects are read from. A saved session holds these, and so needs no other file. */
#include "source.h"

#include <assert.h>

#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/base/scanner.h"
#include "hiring.h"

struct reading {
    struct source *source;
    const char *file;
    struct error error;
    struct object *object;
};

static void read_object(void *context)
{
    struct reading *reading = context;
    /* A copy, since references to older values would be left standing by a reader that is
     * abandoned. */
    reading->source->options = json_deep_copy(reading->source->options);
    reading->object =
        reading->source->format->read(reading->source, reading->file, &reading->error);
}

/* A reader touches nothing older than itself but the source, so it can be isolated. What a command
 * has made before it was stopped is its best answer, and is read whole. */
struct object *source_read(struct source source, const char *file, struct error *error)
{
    struct source *shared = memory_copy(&source, 1, sizeof(source));
    shared->references = 1;
    shared->saved_texts = json_array();
    struct reading reading = {.source = shared, .file = file};
    if (!source.text) {
        source_release(shared);
        return NULL;
    }
    if ((watchdog_noticed() ? guard_try : guard_isolate)(read_object, &reading)) {
        json_decref(source.options);
        if (reading.error.message)
            error_assign(error, &reading.error);
        error_clear(&reading.error);
    } else {
        /* The object that held a reference, and the copy of the options, have been freed. */
        shared->references = 1;
        shared->options = source.options;
        error_set(error, "%s was not read: %s", file ? file : "the object", watchdog_reason());
    }
    shared->companion_name = NULL;
    source_release(shared);
    return reading.object;
}

/* Returns false if there should be one, and it cannot be read. */
static bool read_companion(struct source *source, const char *path, bool is_named,
                           struct error *error)
{
    if (!source->companion_name)
        return !error->message;
    source->companion_path = realpath(source->companion_name, NULL);
    source->companion = file_read(source->companion_name, error);
    if (!source->companion && !is_named)
        error_set(error, "%s; %s needs that file beside it", error->message, path);
    return source->companion != NULL;
}

struct object *source_load(const struct format *format, const char *path, const char *companion,
                           char *text, json_t *options, struct error *error)
{
    char *found = text && !companion && format->find_companion
                      ? format->find_companion(path, text, error)
                      : NULL;
    struct source source = {.format = format,
                            .path = realpath(path, NULL),
                            .options = options,
                            .companion_name = companion ? companion : found};
    if (text && read_companion(&source, path, companion != NULL, error))
        source.text = text;
    else
        free(text);
    struct object *object = source_read(source, path, error);
    free(found);
    const struct hiring hiring = object_hiring(object);
    if (!hiring.agents || hiring_is_exact(hiring, error))
        return object;
    object_free(object);
    error_locate(error, &(struct place){.file = path}, -1);
    return NULL;
}

struct source *source_keep(struct source *source)
{
    source->references++;
    return source;
}

bool source_is_from(const struct source *source, const char *path)
{
    return (source->path && file_is_same(source->path, path)) ||
           (source->companion_path && file_is_same(source->companion_path, path));
}

void source_release(struct source *source)
{
    assert(source->references > 0);
    if (--source->references > 0)
        return;
    free(source->path);
    free(source->text);
    free(source->companion_path);
    free(source->companion);
    json_decref(source->options);
    json_decref(source->saved_texts);
    free(source);
}

void source_write(FILE *out, const struct source *source)
{
    struct line_reader lines = {.rest = source->text};
    while (line_reader_next(&lines))
        fprintf(out, "%s\n", lines.place.text);
    line_reader_free(&lines);
}

json_t *source_save(const struct source *source)
{
    json_t *texts = source->saved_texts;
    if (json_array_size(texts) == 0) {
        json_array_append_new(texts, result_bytes(source->text));
        json_array_append_new(texts, result_bytes(source->companion));
    }
    json_t *saved =
        json_pack("{sssosOsO*}", "format", source->format->name, "path", result_bytes(source->path),
                  "text", json_array_get(texts, 0), "options", source->options);
    if (source->companion) {
        result_put(saved, "companion_path", result_bytes(source->companion_path));
        json_object_set(saved, "companion", json_array_get(texts, 1));
    }
    return saved;
}

struct object *source_restore(const json_t *saved, struct error *error)
{
    const struct format *format = format_named(result_get_text(saved, "format"));
    if (!format)
        return NULL;
    return source_read(
        (struct source){.format = format,
                        .path = result_to_bytes(json_object_get(saved, "path")),
                        .text = result_to_bytes(json_object_get(saved, "text")),
                        .options = json_incref(json_object_get(saved, "options")),
                        .companion_path = result_to_bytes(json_object_get(saved, "companion_path")),
                        .companion = result_to_bytes(json_object_get(saved, "companion"))},
        NULL, error);
}
