/* A game in the session. */
#include "game_object.h"

#include <strings.h>

#include "archive.h"
#include "drawings.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/formats/edge_list.h"
#include "entente/formats/graph_files.h"
#include "entente/formats/rules.h"
#include "entente/game/edge_game.h"
#include "entente/game/graph.h"
#include "entente/game/strips.h"
#include "entente/solve/logic.h"
#include "information.h"
#include "setup.h"

/* Takes over the reference to the game. */
static struct object *game_object_new(struct source *source, struct game *game)
{
    if (!game)
        return NULL;
    struct game_object *self = memory_new(1, sizeof(*self));
    *self = (struct game_object){.object = {.kind = &game_kind},
                                 .source = source_keep(source),
                                 .base = game,
                                 .game = game,
                                 .setup = setup_new(),
                                 .arena = arena_new(game)};
    game_set_reading(self, game_own_reading(self));
    return &self->object;
}

struct object *game_object_read_strips(struct source *source, const char *file, struct error *error)
{
    struct strips *strips = strips_read(source->text, file, error);
    return game_object_new(source, strips ? strips_game(strips) : NULL);
}

struct object *game_object_read_edges(struct source *source, const char *file, struct error *error)
{
    return game_object_new(source, edge_list_read(source->text, file, source->options, error));
}

struct object *game_object_read_ispl(struct source *source, const char *file, struct error *error)
{
    struct model *model = ispl_read(source->text, file, error);
    return game_object_new(source, model ? &model->game : NULL);
}

static void free_abandoned(void *object)
{
    object_free(object);
}

/* A game that a session has saved was inspected when it was loaded. */
struct object *game_object_read_rules(struct source *source, const char *file, struct error *error)
{
    json_t *parameters = source_parameters(source);
    struct model *model = rules_read(source->text, file ? file : source->path, parameters, error);
    json_decref(parameters);
    struct object *object = game_object_new(source, model ? &model->game : NULL);
    if (!object || !file)
        return object;
    /* The inspection polls, and may use diagrams, which a guard cannot free. */
    guard_commit();
    guard_hold(free_abandoned, object);
    const bool is_sound =
        space_cache_inspect(arena_spaces(((struct game_object *)object)->arena, error), error);
    guard_let_go(object);
    if (is_sound)
        return object;
    object_free(object);
    return NULL;
}

struct object *game_object_read_graphml(struct source *source, const char *file,
                                        struct error *error)
{
    return game_object_new(source, graphml_read(source->text, file, source->options, error));
}

struct object *game_object_read_dot(struct source *source, const char *file, struct error *error)
{
    return game_object_new(source, dot_read(source->text, file, source->options, error));
}

struct game_object *session_game(const struct session *session, struct error *error)
{
    return (struct game_object *)session_current(session, &game_kind, error);
}

const struct game *session_game_if_any(const struct session *session)
{
    const struct object *current = session->work.current[ROLE_SUBJECT];
    return current && current->kind == &game_kind ? ((const struct game_object *)current)->game
                                                  : NULL;
}

static void forget(struct object *object)
{
    struct game_object *self = (struct game_object *)object;
    struct arena *fresh = arena_renew(self->arena);
    arena_release(self->arena);
    self->arena = fresh;
}

static void describe(const struct object *object, json_t *result)
{
    const struct game_object *self = (const struct game_object *)object;
    const int agents = game_agent_count(self->game);
    result_put(result, "agents", result_names(self->game->agents));
    self->base->ops->describe(self->base, result);
    if (self->source->format->has_parameters)
        result_put(result, "parameters", rules_parameters(self->base->model));
    if (self->setup->commitments.count > 0)
        result_put(result, "committed", commitments_names(&self->setup->commitments));
    if (self->base->model && self->base->model->goal_text)
        result_put_text(result, "goal", self->base->model->goal_text);
    if (self->base->model &&
        (model_hides(self->base->model) || game_information(self, NULL).is_observed))
        result_put_text(result, "information",
                        information_name(self->reading == READING_OBSERVED ? READING_OBSERVED
                                                                           : READING_PERFECT));
    result_put_text(result, "file", self->source->path);
    if (self->setup->goal)
        result_put_text(result, "goal", self->setup->goal);
    result_put(result, "summary",
               json_sprintf("%d agent%s, %s", agents, text_plural(agents),
                            result_get_text(result, "summary")));
}

static void show(FILE *out, const struct object *object)
{
    const struct game_object *self = (const struct game_object *)object;
    if (strips_of(self->base)) {
        strips_write(out, strips_of(self->base));
    } else if (self->source->format->has_parameters) {
        char *text = rules_text(self->base->model, self->source->options);
        source_write(out, &(struct source){.text = text});
        free(text);
    } else {
        source_write(out, self->source);
    }
}

static bool is_dot(const char *extension)
{
    return strcasecmp(extension, "dot") == 0 || strcasecmp(extension, "gv") == 0;
}

/* A network's other options cannot be forgotten, since `load` asks for them. */
static bool is_reinterpreted(const struct source *source)
{
    return !source->format->has_parameters && (result_get_flag(source->options, "undirected") ||
                                               result_has(source->options, "columns"));
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct game_object *self = (const struct game_object *)object;
    const char *own = self->source->format->extension;
    const bool is_graph = edge_game_of(self->base) != NULL;
    /* A table's own file keeps the columns that the game does not use. */
    if (is_graph && file_has_extension(path, "csv") &&
        !(self->source->path && file_is_same(path, self->source->path)))
        return network_write_csv(out, self->base, error);
    if (file_has_extension(path, own) || (is_dot(own) && is_dot(file_extension(path)))) {
        if (!file_has_extension(path, "csv") && is_reinterpreted(self->source))
            return error_set(error,
                             "a copy of the file would load as another game without undirected= "
                             "or columns=; write .csv, or `save` the session");
        if (is_dot(own))
            return object_write_marked_source(out, object, error);
        show(out, object);
        return true;
    }
    if (file_has_extension(path, "lp"))
        return arena_require_perfect(self->arena, "a logic program needs", error) &&
               graph_write_asp(out, arena_game(arena_of_moves(self->arena)), error);
    if (!is_dot(file_extension(path)))
        return error_set(error, "this game can be written as .%s%s%s", own,
                         is_graph && !text_equal(own, "csv") ? ", .csv" : "",
                         is_dot(own) ? " or .lp" : ", .dot or .lp");
    return object_write_drawing(out, object, error);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct game_object *self = (const struct game_object *)object;
    const struct knowledge *knowledge = arena_knowledge(self->arena);
    json_array_append_new(notes, json_sprintf("%d agent%s", knowledge->agent_count,
                                              text_plural(knowledge->agent_count)));
    if (self->setup->goal)
        json_array_append_new(notes, json_sprintf("goal %s", self->setup->goal));
    if (self->setup->commitments.count > 0)
        json_array_append_new(notes, json_string("has commitments"));
    json_array_append_new(notes, knowledge_summary(knowledge));
}

static struct object *snapshot(const struct object *object)
{
    const struct game_object *self = (const struct game_object *)object;
    struct game_object *twin = memory_new(1, sizeof(*twin));
    *twin = (struct game_object){.object = {.kind = &game_kind},
                                 .source = source_keep(self->source),
                                 .base = game_keep(self->base),
                                 .game = self->game,
                                 .setup = setup_keep(self->setup),
                                 .reading = self->reading,
                                 .arena = arena_keep(self->arena)};
    twin->object.name = object->name ? text_copy(object->name) : NULL;
    return &twin->object;
}

static struct object *copy(const struct object *object)
{
    struct game_object *fork = (struct game_object *)snapshot(object);
    forget(&fork->object);
    const struct arena *arena = ((const struct game_object *)object)->arena;
    knowledge_copy(arena_knowledge(fork->arena), arena_knowledge(arena));
    if (arena_rests_on_memory(arena))
        arena_note_bounded_loss(fork->arena);
    return &fork->object;
}

static json_t *save_arena(const void *arena)
{
    return arena_save_knowledge(arena);
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct game_object *self = (const struct game_object *)object;
    json_t *saved = json_object();
    result_put(saved, "source", archive_share_source(archive, self->source));
    result_put(saved, "knowledge", archive_share(archive, self->arena, save_arena));
    result_put(saved, "setup", setup_save(self->setup));
    if (information_name(self->reading))
        result_put_text(saved, "information", information_name(self->reading));
    return saved;
}

static bool restore_knowledge(struct game_object *self, struct shared *shared, bool is_outdated)
{
    const struct game_object *owner = (const struct game_object *)shared->owner;
    if (!owner) {
        forget(&self->object);
        shared->owner = &self->object;
        return is_outdated || arena_restore_knowledge(self->arena, shared->saved);
    }
    if (owner->base != self->base || !setup_has_same_winners(owner->setup, self->setup) ||
        !information_equal(arena_information(owner->arena), arena_information(self->arena)))
        return false;
    struct arena *arena = arena_keep(owner->arena);
    arena_release(self->arena);
    self->arena = arena;
    self->game = owner->game;
    return true;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct shared *knowledge =
        archive_find(archive, json_object_get(saved, "knowledge"), "knowledge");
    if (!knowledge)
        return NULL;
    struct object *object =
        archive_restore_subject(archive, json_object_get(saved, "source"), &game_kind, error);
    /* What was saved without a reading was worked out with perfect information. */
    const int reading =
        option_choice_index(information_name, result_get_text(saved, "information"));
    if (object)
        game_set_reading((struct game_object *)object, reading < 0 ? READING_ASSUMED : reading);
    struct setup *setup = object ? setup_restore(json_object_get(saved, "setup")) : NULL;
    if (setup && setup_apply((struct game_object *)object, setup, error) &&
        restore_knowledge((struct game_object *)object, knowledge,
                          archive_discards(archive, object, NULL)))
        return object;
    object_free(object);
    return NULL;
}

static const struct source *source_of(const struct object *object)
{
    return ((const struct game_object *)object)->source;
}

static void shed(struct object *object)
{
    arena_shed(((struct game_object *)object)->arena);
}

static void free_object(struct object *object)
{
    struct game_object *self = (struct game_object *)object;
    arena_release(self->arena);
    game_release(self->base);
    setup_release(self->setup);
    source_release(self->source);
    free(self);
}

static struct hiring hiring(const struct object *object)
{
    const struct game_object *self = (const struct game_object *)object;
    const struct game *game = self->game;
    return (struct hiring){.agents = game->agents,
                           .actions = game->actions,
                           .wages = game->wages,
                           .prices = game->prices,
                           .setup = self->setup};
}

static bool apply(struct object *object, struct setup *setup, struct error *error)
{
    return setup_apply((struct game_object *)object, setup, error);
}

static struct problem *problem(const struct object *object, struct terms *terms,
                               const json_t *options)
{
    return arena_problem(game_arena((const struct game_object *)object, options), terms);
}

const struct kind game_kind = {.name = "game",
                               .group = "Games",
                               .role = ROLE_SUBJECT,
                               .save = save,
                               .restore = restore,
                               .describe = describe,
                               .add_notes = add_notes,
                               .show = show,
                               .export = export,
                               .free = free_object,
                               .copy = copy,
                               .snapshot = snapshot,
                               .source = source_of,
                               .shed = shed,
                               .hiring = hiring,
                               .apply = apply,
                               .problem = problem,
                               .forget = forget};
