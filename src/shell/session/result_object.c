/* A result that was kept with `as NAME`. */
#include "result_object.h"

#include "../render/render.h"

struct result_object {
    struct object object;
    json_t *result;
};

json_t *result_object_fields(const struct object *object)
{
    return ((const struct result_object *)object)->result;
}

static void describe(const struct object *object, json_t *result)
{
    result_put(
        result, "summary",
        json_sprintf("the result of %s", result_get_text(result_object_fields(object), "command")));
}

static void show(FILE *out, const struct object *object)
{
    render_result(out, result_object_fields(object));
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    return export_value(out, result_object_fields(object), path, error);
}

static void free_object(struct object *object)
{
    json_decref(result_object_fields(object));
    free(object);
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_array_append_new(
        notes, json_sprintf("of %s", result_get_text(result_object_fields(object), "command")));
}

static json_t *save(const struct object *object, struct archive *archive)
{
    (void)archive;
    return json_incref(result_object_fields(object));
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    (void)archive, (void)error;
    json_t *result = json_deep_copy(saved);
    struct object *object = json_is_object(result) ? result_object_new(result) : NULL;
    json_decref(result);
    return object;
}

const struct kind result_kind = {.name = "result",
                                 .group = "Results",
                                 .role = ROLE_KEPT,
                                 .save = save,
                                 .restore = restore,
                                 .describe = describe,
                                 .add_notes = add_notes,
                                 .show = show,
                                 .export = export,
                                 .free = free_object};

struct object *result_object_new(json_t *result)
{
    struct result_object *self = memory_new(1, sizeof(*self));
    *self = (struct result_object){.object.kind = &result_kind, .result = json_incref(result)};
    return &self->object;
}
