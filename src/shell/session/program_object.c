/* Programs for a Tileworld in the session. They keep the text that they were read from. */
#include "entente/base/file.h"
#include "worlds.h"

static const struct program_object *program_of(const struct object *object)
{
    return (const struct program_object *)object;
}

static void free_object(struct object *object)
{
    source_release(program_of(object)->source);
    free(object);
}

struct object *program_object_read(struct source *source, const char *file, struct error *error)
{
    struct program_object *self = memory_new(1, sizeof(*self));
    self->object.kind = &program_kind;
    self->source = source_keep(source);
    if (programs_read(&self->programs, source->text, file, error))
        return &self->object;
    free_object(&self->object);
    return NULL;
}

static json_t *summary_of(const struct programs *programs)
{
    int size = 0;
    for (int i = 0; i < programs->count; i++)
        size += programs->each[i].genes[0].size;
    return json_sprintf("%d program%s, %d symbol%s", programs->count, text_plural(programs->count),
                        size, text_plural(size));
}

static void describe(const struct object *object, json_t *result)
{
    result_put_number(result, "programs", program_of(object)->programs.count);
    result_put(result, "summary", summary_of(&program_of(object)->programs));
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_array_append_new(notes, summary_of(&program_of(object)->programs));
}

static void show(FILE *out, const struct object *object)
{
    source_write(out, program_of(object)->source);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    if (!file_has_extension(path, "lisp"))
        return error_set(error, "a program can be written as .lisp");
    show(out, object);
    return true;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    (void)archive;
    return source_save(program_of(object)->source);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    (void)archive;
    return text_equal(result_get_text(saved, "format"), "lisp") ? source_restore(saved, error)
                                                                : NULL;
}

const struct kind program_kind = {.name = "program",
                                  .group = "Programs",
                                  .role = ROLE_KEPT,
                                  .save = save,
                                  .restore = restore,
                                  .describe = describe,
                                  .add_notes = add_notes,
                                  .show = show,
                                  .export = export,
                                  .free = free_object};
