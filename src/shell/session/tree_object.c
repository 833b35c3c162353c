/* A tree in the session. A generated one has no text, and its source holds the recipe instead. */
#include "../figures/figures.h"
#include "archive.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/formats/gambit.h"
#include "entente/formats/payoff_matrix.h"
#include "entente/tree/profile.h"
#include "entente/tree/subtree.h"
#include "trees.h"

static const struct tree_object *tree_of(const struct object *object)
{
    return (const struct tree_object *)object;
}

static struct tree *follow_recipe(const json_t *recipe, struct error *error)
{
    const struct generator *generator = generator_find(result_get_text(recipe, "family"), error);
    if (!generator || !generator->build)
        return NULL;
    json_t *options = options_new(generator->options);
    const char *name = NULL;
    const json_t *text = NULL;
    bool valid = true;
    json_object_foreach(json_object_get(recipe, "options"), name, text) {
        const struct option_spec *option =
            valid ? options_find(generator->options, name, error) : NULL;
        valid = option && json_is_string(text) &&
                option_parse(option, json_string_value(text), options, error);
    }
    struct random random = {(uint64_t)result_get_index(recipe, "seed")};
    struct tree *tree = valid ? generator->build(options, &random, error) : NULL;
    json_decref(options);
    return tree;
}

/* Takes over the tree. Returns NULL if that is NULL. */
static struct object *tree_object_new(struct source *source, struct tree *tree)
{
    if (!tree)
        return NULL;
    struct tree_object *self = memory_new(1, sizeof(*self));
    *self = (struct tree_object){.object = {.kind = &tree_kind},
                                 .source = source_keep(source),
                                 .tree = tree,
                                 .bound_cache = bound_cache_new()};
    return &self->object;
}

struct object *tree_object_read(struct source *source, const char *file, struct error *error)
{
    return tree_object_new(source, result_has(source->options, "family")
                                       ? follow_recipe(source->options, error)
                                       : gambit_read(source->text, file, error));
}

struct object *tree_object_read_matrix(struct source *source, const char *file, struct error *error)
{
    return tree_object_new(source, payoff_matrix_read(source->text, file, source->options, error));
}

struct tree_object *session_tree(const struct session *session, struct error *error)
{
    return (struct tree_object *)session_current(session, &tree_kind, error);
}

struct tree_object *call_solvable_tree(const struct call *call)
{
    struct tree_object *self = session_tree(call->session, call->error);
    return self && tree_require_recall(self->tree, call->error) ? self : NULL;
}

void session_set_strategy(const struct session *session, const struct object *snapshot,
                          json_t *strategy)
{
    struct tree_object *self = (struct tree_object *)session_find(session, snapshot->name);
    if (!json_is_object(strategy) || !self || self->object.kind != &tree_kind ||
        self->tree != tree_of(snapshot)->tree)
        return;
    json_incref(strategy);
    json_decref(self->strategy);
    self->strategy = strategy;
}

double *tree_object_profile(const struct tree_object *self)
{
    double *profile = profile_new(self->tree);
    profile_read_all(self->tree, profile, self->strategy);
    return profile;
}

static void describe(const struct object *object, json_t *result)
{
    const struct tree_object *self = tree_of(object);
    tree_describe(self->tree, result);
    result_put_text(result, "file", self->source->path);
    if (self->tree->warning)
        result_put_text(result, "warning", self->tree->warning);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct tree *tree = tree_of(object)->tree;
    json_array_append_new(notes, json_sprintf("%d player%s, %d node%s", tree->players.count,
                                              text_plural(tree->players.count), tree->nodes.count,
                                              text_plural(tree->nodes.count)));
}

static void show(FILE *out, const struct object *object)
{
    gambit_write_tree(out, tree_of(object)->tree);
}

static bool is_table(const struct tree_object *self)
{
    return self->source->format != format_named("efg");
}

bool tree_object_write_figure(FILE *out, const struct object *object, bool as_table,
                              struct error *error)
{
    const struct tree_object *self = tree_of(object);
    if (as_table)
        return table_figure_write(out, self->tree, self->strategy, error);
    tree_figure_write(out, self->tree, self->strategy);
    return true;
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct tree_object *self = tree_of(object);
    if (file_has_extension(path, "nfg"))
        return gambit_write_table(out, self->tree, error);
    if (file_has_extension(path, "svg"))
        return tree_object_write_figure(out, object, is_table(self), error);
    if (file_has_extension(path, "dot"))
        return tree_write_dot(out, self->tree, error);
    if (file_has_extension(path, "efg")) {
        show(out, object);
        return true;
    }
    if (!file_has_extension(path, "csv"))
        return error_set(
            error, "a tree can be written as .efg, .nfg, .svg or .dot, and its strategies as .csv");
    if (!self->strategy)
        return error_set(error,
                         "there is no strategy yet; `nash`, `stackelberg` or `evaluate` gives one");
    profile_write_sheet(out, self->strategy);
    return true;
}

static struct object *snapshot(const struct object *object)
{
    const struct tree_object *self = tree_of(object);
    struct tree_object *twin = memory_new(1, sizeof(*twin));
    *twin = (struct tree_object){
        .object = {.kind = &tree_kind, .name = object->name ? text_copy(object->name) : NULL},
        .source = source_keep(self->source),
        .tree = tree_keep(self->tree),
        .bound_cache = bound_cache_keep(self->bound_cache),
        .strategy = json_incref(self->strategy)};
    return &twin->object;
}

static json_t *save_strategy(const void *object)
{
    return json_deep_copy(object);
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct tree_object *self = tree_of(object);
    json_t *saved = json_pack("{so}", "source", archive_share_source(archive, self->source));
    result_put(saved, "exact", bound_cache_save(self->bound_cache));
    if (self->strategy)
        result_put(saved, "strategy", archive_share(archive, self->strategy, save_strategy));
    return saved;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    const struct shared *strategy =
        archive_find(archive, json_object_get(saved, "strategy"), "strategy");
    struct object *object =
        archive_restore_subject(archive, json_object_get(saved, "source"), &tree_kind, error);
    if (!object)
        return NULL;
    struct tree_object *self = (struct tree_object *)object;
    bound_cache_restore(self->bound_cache, json_object_get(saved, "exact"));
    DISCARD(json_decref, self->strategy);
    self->strategy = strategy ? json_deep_copy(strategy->saved) : NULL;
    return object;
}

struct tree_object *tree_object_restore(struct archive *archive, const json_t *saved,
                                        struct error *error)
{
    struct object *object = archive_restore_object(archive, saved, error);
    if (object && object->kind == &tree_kind)
        return (struct tree_object *)object;
    object_free(object);
    return NULL;
}

static void free_object(struct object *object)
{
    struct tree_object *self = (struct tree_object *)object;
    json_decref(self->strategy);
    bound_cache_release(self->bound_cache);
    tree_release(self->tree);
    source_release(self->source);
    free(self);
}

static const struct source *source_of(const struct object *object)
{
    return tree_of(object)->source;
}

/* Runs in progress keep the bound cache that they have. */
static void shed(struct object *object)
{
    struct tree_object *self = (struct tree_object *)object;
    json_t *exact = bound_cache_save(self->bound_cache);
    DISCARD(bound_cache_release, self->bound_cache);
    self->bound_cache = bound_cache_new();
    bound_cache_restore(self->bound_cache, exact);
    json_decref(exact);
}

static json_t *scene(const struct object *object, const struct run **run)
{
    *run = NULL;
    json_t *facts = subtree_describe(tree_of(object)->tree, 0);
    result_put_flag(facts, "is_table", is_table(tree_of(object)));
    return facts;
}

const struct kind tree_kind = {.name = "tree",
                               .group = "Trees",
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
                               .shed = shed,
                               .scene = scene};
