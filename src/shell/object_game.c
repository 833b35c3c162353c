/* A game in the session. */
#include "entente/file.h"
#include "entente/graph.h"
#include "entente/strips.h"
#include "objects.h"

static struct game_object *game_object_new(const struct source *source, struct game *game)
{
    struct game_object *self = memory_new(1, sizeof(*self));
    *self = (struct game_object){{.kind = &game_kind}, *source, game, arena_new(game)};
    return self;
}

struct object *game_object_read_strips(const struct source *source, const char *file,
                                       struct error *error)
{
    struct strips *strips = strips_read(source->text, file, error);
    return strips ? &game_object_new(source, strips_game(strips))->object : NULL;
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
    result_put_text(result, "file", self->source.path);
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

static struct object *copy(const struct object *object)
{
    const struct game_object *self = (const struct game_object *)object;
    const struct source source = {self->source.format,
                                  self->source.path ? text_copy(self->source.path) : NULL,
                                  text_copy(self->source.text)};
    struct game_object *fork = game_object_new(&source, game_keep(self->game));
    knowledge_copy(arena_knowledge(fork->arena), arena_knowledge(self->arena));
    return &fork->object;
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
    source_free(&self->source);
    free(self);
}

const struct kind game_kind = {"game", describe, show, export, copy, shed, free_object};
