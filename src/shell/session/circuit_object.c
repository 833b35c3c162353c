/* A circuit in the session: a fault tree, an attack graph or a vote, with its costs and knowledge.
 */
#include "circuit_object.h"

#include "archive.h"
#include "drawings.h"
#include "entente/base/file.h"
#include "entente/formats/circuit_files.h"
#include "hiring.h"

static const struct circuit_object *circuit_object_of(const struct object *object)
{
    return (const struct circuit_object *)object;
}

struct object *circuit_object_new(struct source *source, struct circuit *circuit)
{
    if (!circuit)
        return NULL;
    struct circuit_object *self = memory_new(1, sizeof(*self));
    *self = (struct circuit_object){.object.kind = &circuit_kind,
                                    .source = source_keep(source),
                                    .circuit = circuit,
                                    .knowledge = knowledge_new(circuit_agent_count(circuit)),
                                    .setup = setup_new()};
    return &self->object;
}

struct object *circuit_object_read_open_psa(struct source *source, const char *file,
                                            struct error *error)
{
    return circuit_object_new(source, open_psa_read(source->text, file, source->options, error));
}

struct object *circuit_object_read_mulval(struct source *source, const char *file,
                                          struct error *error)
{
    /* A damaged session may lack the arcs. Errors name them as the user would, from `file`. */
    char *arcs_file = file ? mulval_find_arcs(file) : NULL;
    const struct mulval_files files = {.vertices = source->text,
                                       .vertices_file = file,
                                       .arcs = source->companion ? source->companion : "",
                                       .arcs_file = arcs_file};
    struct circuit *circuit = mulval_read(&files, source->options, error);
    free(arcs_file);
    return circuit_object_new(source, circuit);
}

struct object *circuit_object_read_vote(struct source *source, const char *file,
                                        struct error *error)
{
    return circuit_object_new(source, vote_read(source->text, file, source->options, error));
}

struct object *circuit_object_read_text(struct source *source, const char *file,
                                        struct error *error)
{
    return circuit_object_new(source,
                              circuit_text_read(source->text, file, source->options, error));
}

static void describe(const struct object *object, json_t *result)
{
    const struct circuit_object *self = circuit_object_of(object);
    result_put(result, "agents", result_names(&self->circuit->agents));
    json_object_update(result, self->circuit->notes);
    result_put_text(result, "file", self->source->path);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct knowledge *knowledge = circuit_object_of(object)->knowledge;
    json_array_append_new(notes, json_sprintf("%d agent%s", knowledge->agent_count,
                                              text_plural(knowledge->agent_count)));
    json_array_append_new(notes, knowledge_summary(knowledge));
}

/* What a person has typed keeps its comments. Other files are shown as they were understood. */
static void show(FILE *out, const struct object *object)
{
    const struct circuit_object *self = circuit_object_of(object);
    if (self->source->format->read == circuit_object_read_text &&
        !result_has(self->source->options, "goal"))
        source_write(out, self->source);
    else
        circuit_text_write(out, self->circuit);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct circuit_object *self = circuit_object_of(object);
    const struct format *format = self->source->format;
    /* Half of a pair of files would be of no use, and a copy would have the file's own goal. */
    const bool has_own = !format->find_companion && format->read != circuit_object_read_text &&
                         !result_has(self->source->options, "goal");
    if (file_has_extension(path, "circuit"))
        show(out, object);
    else if (file_has_extension(path, "dot") || file_has_extension(path, "gv"))
        return object_write_drawing(out, object, error);
    else if (has_own && file_has_extension(path, format->extension))
        source_write(out, self->source);
    else if (has_own)
        return error_set(error, "this game can be written as .%s, .circuit or .dot",
                         format->extension);
    else
        return error_set(error, "this game can be written as .circuit or .dot");
    return true;
}

static struct object *snapshot(const struct object *object)
{
    const struct circuit_object *self = circuit_object_of(object);
    struct circuit_object *twin = memory_new(1, sizeof(*twin));
    *twin = (struct circuit_object){
        .object = {.kind = &circuit_kind, .name = object->name ? text_copy(object->name) : NULL},
        .source = source_keep(self->source),
        .circuit = circuit_keep(self->circuit),
        .knowledge = knowledge_keep(self->knowledge),
        .setup = setup_keep(self->setup)};
    return &twin->object;
}

/* Takes over the reference. */
static void replace_knowledge(struct object *object, struct knowledge *knowledge)
{
    struct circuit_object *self = (struct circuit_object *)object;
    knowledge_release(self->knowledge);
    self->knowledge = knowledge;
}

static void forget(struct object *object)
{
    replace_knowledge(object,
                      knowledge_new(circuit_agent_count(circuit_object_of(object)->circuit)));
}

static struct object *copy(const struct object *object)
{
    struct object *fork = snapshot(object);
    forget(fork);
    knowledge_copy(circuit_object_of(fork)->knowledge, circuit_object_of(object)->knowledge);
    return fork;
}

static struct hiring hiring(const struct object *object)
{
    static const struct names no_actions;
    const struct circuit_object *self = circuit_object_of(object);
    return (struct hiring){.agents = &self->circuit->agents,
                           .actions = &no_actions,
                           .wages = self->circuit->wages,
                           .odds = self->circuit->odds,
                           .setup = self->setup};
}

static bool apply(struct object *object, struct setup *setup, struct error *error)
{
    return hiring_replace(hiring(object), &((struct circuit_object *)object)->setup, setup, error);
}

static struct problem *problem(const struct object *object, struct terms *terms,
                               const json_t *options)
{
    (void)options;
    const struct circuit_object *self = circuit_object_of(object);
    return circuit_problem(self->circuit, self->knowledge, terms);
}

static json_t *save_knowledge(const void *knowledge)
{
    return knowledge_save(knowledge);
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct circuit_object *self = circuit_object_of(object);
    json_t *saved = json_object();
    result_put(saved, "source", archive_share_source(archive, self->source));
    result_put(saved, "knowledge", archive_share(archive, self->knowledge, save_knowledge));
    result_put(saved, "setup", setup_save(self->setup));
    return saved;
}

static bool restore_knowledge(struct object *object, struct shared *shared)
{
    if (!shared->owner) {
        forget(object);
        shared->owner = object;
        return knowledge_restore(circuit_object_of(object)->knowledge, shared->saved);
    }
    const struct circuit_object *owner = circuit_object_of(shared->owner);
    if (owner->circuit != circuit_object_of(object)->circuit)
        return false;
    replace_knowledge(object, knowledge_keep(owner->knowledge));
    return true;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct shared *knowledge =
        archive_find(archive, json_object_get(saved, "knowledge"), "knowledge of a circuit");
    if (!knowledge)
        return NULL;
    struct object *object =
        archive_restore_subject(archive, json_object_get(saved, "source"), &circuit_kind, error);
    if (object && apply(object, setup_restore(json_object_get(saved, "setup")), error) &&
        restore_knowledge(object, knowledge))
        return object;
    object_free(object);
    return NULL;
}

static const struct source *source_of(const struct object *object)
{
    return circuit_object_of(object)->source;
}

static void free_object(struct object *object)
{
    struct circuit_object *self = (struct circuit_object *)object;
    knowledge_release(self->knowledge);
    circuit_release(self->circuit);
    setup_release(self->setup);
    source_release(self->source);
    free(self);
}

const struct kind circuit_kind = {.name = "circuit",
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
                                  .hiring = hiring,
                                  .apply = apply,
                                  .problem = problem,
                                  .forget = forget};
