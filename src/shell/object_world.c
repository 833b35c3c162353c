/* A world in the session. */
#include "archive.h"
#include "entente/file.h"
#include "worlds.h"

static const struct world_object *world_of(const struct object *object)
{
    return (const struct world_object *)object;
}

struct object *world_object_read_terrain(struct source *source, const char *file,
                                         struct error *error)
{
    struct terrain *terrain = text_equal(source->format->extension, "map")
                                  ? terrain_read_map(source->text, file, source->options, error)
                                  : terrain_read(source->text, file, error);
    if (!terrain)
        return NULL;
    struct world_object *self = memory_new(1, sizeof(*self));
    *self = (struct world_object){{.kind = &world_kind}, source_keep(source), terrain};
    return &self->object;
}

const struct world_object *session_world(const struct session *session, struct error *error)
{
    return world_of(session_current(session, &world_kind, error));
}

static void describe(const struct object *object, json_t *result)
{
    terrain_describe(world_of(object)->terrain, result);
    result_put_text(result, "file", world_of(object)->source->path);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct terrain *terrain = world_of(object)->terrain;
    json_array_append_new(notes, json_sprintf("%d by %d, %d agent%s", terrain->walls.width,
                                              terrain->walls.height, terrain->agent_count,
                                              text_plural(terrain->agent_count)));
}

static void show(FILE *out, const struct object *object)
{
    source_write(out, world_of(object)->source);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct world_object *self = world_of(object);
    if (file_has_extension(path, self->source->format->extension))
        show(out, object);
    else if (file_has_extension(path, "world"))
        terrain_write(out, self->terrain);
    else if (file_has_extension(path, "svg"))
        terrain_write_svg(out, self->terrain);
    else
        return error_set(error, "this world can be written as .world or .svg");
    return true;
}

static struct object *snapshot(const struct object *object)
{
    const struct world_object *self = world_of(object);
    struct world_object *twin = memory_new(1, sizeof(*twin));
    *twin = (struct world_object){{&world_kind, object->name ? text_copy(object->name) : NULL},
                                  source_keep(self->source),
                                  terrain_keep(self->terrain)};
    return &twin->object;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    return json_pack("{so}", "source", archive_share_source(archive, world_of(object)->source));
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    return archive_restore_subject(archive, json_object_get(saved, "source"), &world_kind, error);
}

static void free_object(struct object *object)
{
    struct world_object *self = (struct world_object *)object;
    terrain_release(self->terrain);
    source_release(self->source);
    free(self);
}

static const struct source *source_of(const struct object *object)
{
    return world_of(object)->source;
}

static json_t *scene(const struct object *object, const struct run **run)
{
    *run = NULL;
    return terrain_sketch(world_of(object)->terrain);
}

const struct kind world_kind = {"world",  "Worlds",  ROLE_SUBJECT, save,          restore,
                                describe, add_notes, show,         export,        free_object,
                                snapshot, snapshot,  source_of,    .scene = scene};
