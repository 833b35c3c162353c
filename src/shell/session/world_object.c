/* A world in the session: a terrain to explore, or a Tileworld, whose agents can be hired. */
#include "archive.h"
#include "entente/base/file.h"
#include "hiring.h"
#include "worlds.h"

static const struct world_object *world_of(const struct object *object)
{
    return (const struct world_object *)object;
}

/* Takes over the terrain or the board. */
static struct object *world_new(struct source *source, struct terrain *terrain, struct board *board)
{
    if (!terrain && !board)
        return NULL;
    struct world_object *self = memory_new(1, sizeof(*self));
    *self = (struct world_object){.object.kind = &world_kind,
                                  .source = source_keep(source),
                                  .terrain = terrain,
                                  .board = board,
                                  .setup = setup_new()};
    return &self->object;
}

struct object *world_object_read(struct source *source, const char *file, struct error *error)
{
    if (text_equal(source->format->extension, "tiles"))
        return world_new(source, NULL, board_read(source->text, file, error));
    if (text_equal(source->format->extension, "map"))
        return world_new(source, terrain_read_map(source->text, file, source->options, error),
                         NULL);
    return world_new(source, terrain_read(source->text, file, error), NULL);
}

const struct world_object *session_world(const struct session *session, struct error *error)
{
    return world_of(session_current(session, &world_kind, error));
}

struct world_object *session_tileworld_if_any(const struct session *session)
{
    struct object *object = session->work.current[ROLE_SUBJECT];
    return object && object->kind == &world_kind && world_of(object)->board
               ? (struct world_object *)object
               : NULL;
}

const struct world_object *session_tileworld(const struct session *session, struct error *error)
{
    const struct object *object = session_current(session, NULL, error);
    if (object && !session_tileworld_if_any(session))
        error_set(
            error,
            "this needs a Tileworld, and '%s' is none; load a .tiles file, or `generate tileworld`",
            object->name);
    return session_tileworld_if_any(session);
}

static struct hiring hiring(const struct object *object)
{
    static const struct names no_actions;
    const struct world_object *self = world_of(object);
    return (struct hiring){.agents = self->board ? &self->board->agents : NULL,
                           .actions = &no_actions,
                           .setup = self->setup};
}

static bool apply(struct object *object, struct setup *setup, struct error *error)
{
    return hiring_replace(hiring(object), &((struct world_object *)object)->setup, setup, error);
}

static struct problem *problem(const struct object *object, struct terms *terms,
                               const json_t *options)
{
    const int deadline = result_has(options, "deadline")
                             ? (int)result_get_number(options, "deadline")
                             : NO_DEADLINE - 1;
    return deadline_problem(world_of(object)->board, deadline, terms);
}

static void describe(const struct object *object, json_t *result)
{
    const struct world_object *self = world_of(object);
    if (self->board)
        board_describe(self->board, result);
    else
        terrain_describe(self->terrain, result);
    result_put_text(result, "file", self->source->path);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct board *board = world_of(object)->board;
    const struct terrain *terrain = world_of(object)->terrain;
    const int agents = board ? board->agent_count : terrain->agent_count;
    json_array_append_new(notes, json_sprintf("%d by %d, %d agent%s",
                                              board ? board->columns : terrain->walls.width,
                                              board ? board->rows : terrain->walls.height, agents,
                                              text_plural(agents)));
}

static void show(FILE *out, const struct object *object)
{
    source_write(out, world_of(object)->source);
}

/* A map holds neither its scale, nor the team, nor the enemies. */
static bool is_as_its_file(const struct source *source)
{
    json_t *defaults = options_new(source->format->options);
    const bool is_same = !source->format->options || json_equal(defaults, source->options);
    json_decref(defaults);
    return is_same;
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct world_object *self = world_of(object);
    if (file_has_extension(path, self->source->format->extension) && is_as_its_file(self->source))
        show(out, object);
    else if (file_has_extension(path, "svg") && self->board)
        board_write_svg(out, self->board, &self->board->start);
    else if (file_has_extension(path, "svg"))
        terrain_write_svg(out, self->terrain);
    else if (file_has_extension(path, "world") && self->terrain)
        terrain_write(out, self->terrain);
    else
        return error_set(error, "this world can be written as .%s or .svg",
                         self->board ? "tiles" : "world");
    return true;
}

static struct object *snapshot(const struct object *object)
{
    const struct world_object *self = world_of(object);
    struct world_object *twin = memory_new(1, sizeof(*twin));
    *twin = (struct world_object){
        .object = {.kind = &world_kind, .name = object->name ? text_copy(object->name) : NULL},
        .source = source_keep(self->source),
        .terrain = self->terrain ? terrain_keep(self->terrain) : NULL,
        .board = self->board ? board_keep(self->board) : NULL,
        .setup = setup_keep(self->setup)};
    return &twin->object;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    return json_pack("{soso}", "source", archive_share_source(archive, world_of(object)->source),
                     "setup", setup_save(world_of(object)->setup));
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct object *object =
        archive_restore_subject(archive, json_object_get(saved, "source"), &world_kind, error);
    json_t *setup = json_object_get(saved, "setup");
    if (object && json_is_object(setup) &&
        (!world_of(object)->board || apply(object, setup_restore(setup), error)))
        return object;
    object_free(object);
    return NULL;
}

static void free_object(struct object *object)
{
    struct world_object *self = (struct world_object *)object;
    terrain_release(self->terrain);
    board_release(self->board);
    setup_release(self->setup);
    source_release(self->source);
    free(self);
}

static const struct source *source_of(const struct object *object)
{
    return world_of(object)->source;
}

static json_t *scene(const struct object *object, const struct run **run)
{
    const struct world_object *self = world_of(object);
    *run = NULL;
    if (self->terrain)
        return terrain_sketch(self->terrain);
    json_t *facts = json_pack("{ss}", "shows", "board");
    board_sketch(self->board, &self->board->start, facts);
    return facts;
}

const struct kind world_kind = {.name = "world",
                                .group = "Worlds",
                                .role = ROLE_SUBJECT,
                                .save = save,
                                .restore = restore,
                                .describe = describe,
                                .add_notes = add_notes,
                                .show = show,
                                .export = export,
                                .free = free_object,
                                .copy = snapshot,
                                .snapshot = snapshot,
                                .source = source_of,
                                .scene = scene,
                                .hiring = hiring,
                                .apply = apply,
                                .problem = problem};
