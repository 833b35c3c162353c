/* A game in the session. */
#include "archive.h"
#include "entente/file.h"
#include "entente/graph.h"
#include "entente/strips.h"
#include "objects.h"

/* Takes over the references to the game and the arena. */
static struct game_object *game_object_new(struct source *source, struct game *game,
                                           struct arena *arena)
{
    struct game_object *self = memory_new(1, sizeof(*self));
    *self = (struct game_object){{.kind = &game_kind}, source_keep(source), game, arena};
    return self;
}

struct object *game_object_read_strips(struct source *source, const char *file, struct error *error)
{
    struct strips *strips = strips_read(source->text, file, error);
    struct game *game = strips ? strips_game(strips) : NULL;
    return game ? &game_object_new(source, game, arena_new(game))->object : NULL;
}

struct game_object *session_game(const struct session *session, struct error *error)
{
    return (struct game_object *)session_current(session, &game_kind, error);
}

void game_object_forget(struct game_object *self)
{
    arena_release(self->arena);
    self->arena = arena_new(self->game);
}

static void describe(const struct object *object, json_t *result)
{
    const struct game_object *self = (const struct game_object *)object;
    const int agents = game_agent_count(self->game);
    result_put(result, "agents", result_names(self->game->agents));
    self->game->ops->describe(self->game, result);
    result_put_text(result, "file", self->source->path);
    result_put(result, "summary",
               json_sprintf("%d agent%s, %s", agents, text_plural(agents),
                            result_get_text(result, "summary")));
}

static void show(FILE *out, const struct object *object)
{
    strips_write(out, strips_of(((const struct game_object *)object)->game));
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct game_object *self = (const struct game_object *)object;
    if (file_has_extension(path, "lp"))
        return graph_write_asp(out, self->game, error);
    if (!file_has_extension(path, "strips"))
        return error_set(error, "a game can be written as .strips or .lp");
    show(out, object);
    return true;
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct game_object *self = (const struct game_object *)object;
    const struct knowledge *knowledge = arena_knowledge(self->arena);
    const int winners = knowledge->winners.count;
    const int cores = knowledge->cores.count;
    json_array_append_new(notes, json_sprintf("%d agent%s", knowledge->agent_count,
                                              text_plural(knowledge->agent_count)));
    json_array_append_new(notes,
                          knowledge->complete ? json_string("knows every winner")
                          : winners + cores == 0
                              ? json_string("knows nothing yet")
                              : json_sprintf("knows %d winner%s, %d core%s", winners,
                                             text_plural(winners), cores, text_plural(cores)));
}

static struct object *snapshot(const struct object *object)
{
    const struct game_object *self = (const struct game_object *)object;
    struct game_object *twin =
        game_object_new(self->source, game_keep(self->game), arena_keep(self->arena));
    twin->object.name = object->name ? text_copy(object->name) : NULL;
    return &twin->object;
}

static struct object *copy(const struct object *object)
{
    struct game_object *fork = (struct game_object *)snapshot(object);
    game_object_forget(fork);
    knowledge_copy(arena_knowledge(fork->arena),
                   arena_knowledge(((const struct game_object *)object)->arena));
    return &fork->object;
}

static json_t *save_source(const void *source)
{
    return source_save(source);
}

static json_t *save_arena(const void *arena)
{
    return knowledge_save(arena_knowledge(arena));
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct game_object *self = (const struct game_object *)object;
    json_t *saved = json_object();
    result_put(saved, "source", archive_share(archive, self->source, save_source));
    result_put(saved, "knowledge", archive_share(archive, self->arena, save_arena));
    return saved;
}

static bool restore_knowledge(struct game_object *self, struct shared *shared)
{
    const struct game_object *owner = (const struct game_object *)shared->owner;
    if (!owner) {
        game_object_forget(self);
        shared->owner = &self->object;
        return knowledge_restore(arena_knowledge(self->arena), shared->saved);
    }
    struct arena *arena = arena_keep(owner->arena);
    arena_release(self->arena);
    self->arena = arena;
    return owner->game == self->game;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct shared *source = archive_find(archive, json_object_get(saved, "source"), "game");
    struct shared *knowledge =
        archive_find(archive, json_object_get(saved, "knowledge"), "knowledge");
    if (!source || !knowledge)
        return NULL;
    struct object *object =
        source->owner ? snapshot(source->owner) : source_restore(source->saved, error);
    source->owner = source->owner ? source->owner : object;
    if (object && object->kind == &game_kind &&
        restore_knowledge((struct game_object *)object, knowledge))
        return object;
    object_free(object);
    return NULL;
}

static void shed(struct object *object)
{
    arena_shed(((struct game_object *)object)->arena);
}

static void free_object(struct object *object)
{
    struct game_object *self = (struct game_object *)object;
    arena_release(self->arena);
    game_release(self->game);
    source_release(self->source);
    free(self);
}

const struct kind game_kind = {"game", "Games", ROLE_SUBJECT, save, restore,  describe, add_notes,
                               show,   export,  free_object,  copy, snapshot, shed};
