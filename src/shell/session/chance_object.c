/* A PRISM model in the session, and the way from any subject to its questions of chance. */
#include "chance_object.h"

#include "drawings.h"
#include "entente/base/file.h"
#include "entente/coalition/chance.h"
#include "entente/formats/prism.h"
#include "hiring.h"
#include "information.h"
#include "simple_object.h"

static struct chance_cache *cache_of(const struct object *object)
{
    return simple_object_of(object)->content;
}

struct game *object_prism_game(const struct object *object)
{
    return object && object->kind == &chance_kind ? cache_of(object)->game : NULL;
}

bool object_has_chance_goal(const struct object *object)
{
    return object && (object->kind == &chance_kind ||
                      (object->kind == &game_kind &&
                       arena_stated_goal(((const struct game_object *)object)->arena)->is_chance));
}

struct chance_cache *object_chance(const struct object *object, const json_t *options,
                                   struct error *error)
{
    if (object->kind == &chance_kind)
        return cache_of(object);
    const struct game_object *game = (const struct game_object *)object;
    if (object->kind != &game_kind || !game->game->model) {
        error_set(error, "probabilities need a PRISM model, a game of rules or an MCMAS model");
        return NULL;
    }
    struct arena *arena = game_arena(game, options);
    return arena_require_perfect(arena, "probabilities need", error) ? arena_chance(arena) : NULL;
}

bool object_chance_goal(const struct object *object, const struct chance_cache *cache,
                        const struct set *coalition, struct chance_query *query,
                        struct error *error)
{
    const char *goal = object_hiring(object).setup->goal;
    if (!goal)
        *query = chance_query_of_no_goal(cache->game);
    else if (!chance_query_read(query, cache->game, goal_source_of(goal), QUERY_GOAL, error))
        return false;
    set_assign(query->coalition, coalition);
    return true;
}

static void keep_cache(void *cache)
{
    chance_cache_keep(cache);
}

static void release_cache(void *cache)
{
    chance_cache_release(cache);
}

struct object *chance_object_read(struct source *source, const char *file, struct error *error)
{
    static const struct content_ops ops = {
        .kind = &chance_kind, .keep = keep_cache, .release = release_cache};
    const struct prism_files files = {.model = source->text,
                                      .model_file = file ? file : source->path,
                                      .properties = source->companion,
                                      .properties_file = source->companion_name};
    struct game *game = prism_read(&files, source->options, error);
    if (!game)
        return NULL;
    struct object *object =
        simple_object_new(&ops, source, chance_cache_new(game), game_agent_count(game));
    game_release(game);
    return object;
}

static void describe(const struct object *object, json_t *result)
{
    const struct game *game = object_prism_game(object);
    const struct simple_object *self = simple_object_of(object);
    result_put(result, "agents", result_names(game->agents));
    game->ops->describe(game, result);
    result_put_text(result, "file", self->source->path);
    result_put_text(result, "props", self->source->companion_path);
    if (self->setup->goal)
        result_put_text(result, "goal", self->setup->goal);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const char *goal = simple_object_of(object)->setup->goal;
    simple_object_add_notes(object, notes);
    if (goal)
        json_array_insert_new(notes, json_array_size(notes) - 1, json_sprintf("goal %s", goal));
}

static void show(FILE *out, const struct object *object)
{
    source_write(out, simple_object_source(object));
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct format *format = format_find(file_extension(path), NULL, NULL);
    if (file_has_extension(path, "dot"))
        return object_write_drawing(out, object, error);
    if (!format || format->kind != &chance_kind)
        return error_set(error, "this game can be written as .prism, or drawn as .dot");
    show(out, object);
    return true;
}

static void shed(struct object *object)
{
    chance_cache_shed(cache_of(object));
}

static struct hiring hiring(const struct object *object)
{
    const struct game *game = object_prism_game(object);
    return (struct hiring){
        .agents = game->agents, .actions = game->actions, .setup = simple_object_of(object)->setup};
}

static bool apply(struct object *object, struct setup *setup, struct error *error)
{
    if (setup && setup->actions) {
        setup_release(setup);
        return error_set(error, "the actions of a PRISM model have rewards and no costs; "
                                "`value reward=NAME` counts those");
    }
    const bool is_new_goal =
        setup && !text_equal_or_null(setup->goal, simple_object_of(object)->setup->goal);
    if (!simple_object_apply(object, setup, error))
        return false;
    if (is_new_goal)
        simple_object_forget(object);
    return true;
}

bool chance_object_pursue(struct object *object, struct goal_source goal, struct error *error)
{
    struct chance_query query = {0};
    struct setup *setup = NULL;
    if (!goal.place.text ||
        chance_query_read(&query, object_prism_game(object), goal, QUERY_GOAL, error)) {
        setup = setup_copy(simple_object_of(object)->setup);
        free(setup->goal);
        setup->goal = query.text ? text_copy(query.text) : NULL;
    }
    chance_query_clear(&query);
    return setup && apply(object, setup, error);
}

static struct problem *problem(const struct object *object, struct terms *terms,
                               const json_t *options)
{
    (void)options;
    const struct simple_object *self = simple_object_of(object);
    return chance_problem(cache_of(object), self->setup->goal, self->knowledge, terms);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    return simple_object_restore(&chance_kind, saved, archive, error);
}

const struct kind chance_kind = {.name = "chance",
                                 .nature = "a PRISM model",
                                 .group = "Games",
                                 .role = ROLE_SUBJECT,
                                 .save = simple_object_save,
                                 .restore = restore,
                                 .describe = describe,
                                 .add_notes = add_notes,
                                 .show = show,
                                 .export = export,
                                 .free = simple_object_free,
                                 .copy = simple_object_copy,
                                 .snapshot = simple_object_snapshot,
                                 .source = simple_object_source,
                                 .shed = shed,
                                 .hiring = hiring,
                                 .apply = apply,
                                 .problem = problem,
                                 .forget = simple_object_forget};
