/* A circuit in the session: a fault tree, an attack graph or a vote, with its costs and knowledge.
 */
#include "circuit_object.h"

#include "drawings.h"
#include "entente/base/file.h"
#include "entente/formats/circuit_files.h"
#include "hiring.h"
#include "simple_object.h"

struct circuit *object_circuit(const struct object *object)
{
    return object->kind == &circuit_kind ? simple_object_of(object)->content : NULL;
}

static void keep_circuit(void *circuit)
{
    circuit_keep(circuit);
}

static void release_circuit(void *circuit)
{
    circuit_release(circuit);
}

/* Takes over the reference to a finished circuit. Returns NULL if that is NULL. */
static struct object *circuit_object_new(struct source *source, struct circuit *circuit)
{
    static const struct content_ops ops = {
        .kind = &circuit_kind, .keep = keep_circuit, .release = release_circuit};
    return circuit ? simple_object_new(&ops, source, circuit, circuit_agent_count(circuit)) : NULL;
}

struct object *circuit_object_read_open_psa(struct source *source, const char *file,
                                            struct error *error)
{
    return circuit_object_new(source, open_psa_read(source->text, file, source->options, error));
}

struct object *circuit_object_read_mulval(struct source *source, const char *file,
                                          struct error *error)
{
    /* A damaged session may lack the arcs. */
    const struct mulval_files files = {.vertices = source->text,
                                       .vertices_file = file,
                                       .arcs = source->companion ? source->companion : "",
                                       .arcs_file = source->companion_name};
    return circuit_object_new(source, mulval_read(&files, source->options, error));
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
    const struct simple_object *self = simple_object_of(object);
    result_put(result, "agents", result_names(&object_circuit(object)->agents));
    json_object_update(result, object_circuit(object)->notes);
    result_put_text(result, "file", self->source->path);
}

/* What a person has typed keeps its comments. Other files are shown as they were understood. */
static void show(FILE *out, const struct object *object)
{
    const struct simple_object *self = simple_object_of(object);
    if (self->source->format->read == circuit_object_read_text &&
        !result_has(self->source->options, "goal"))
        source_write(out, self->source);
    else
        circuit_text_write(out, object_circuit(object));
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct simple_object *self = simple_object_of(object);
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

static struct hiring hiring(const struct object *object)
{
    static const struct names no_actions;
    const struct simple_object *self = simple_object_of(object);
    return (struct hiring){.agents = &object_circuit(object)->agents,
                           .actions = &no_actions,
                           .wages = object_circuit(object)->wages,
                           .odds = object_circuit(object)->odds,
                           .setup = self->setup};
}

static struct problem *problem(const struct object *object, struct terms *terms,
                               const json_t *options)
{
    (void)options;
    const struct simple_object *self = simple_object_of(object);
    return circuit_problem(object_circuit(object), self->knowledge, terms);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    return simple_object_restore(&circuit_kind, saved, archive, error);
}

const struct kind circuit_kind = {.name = "circuit",
                                  .nature = "a circuit",
                                  .group = "Games",
                                  .role = ROLE_SUBJECT,
                                  .save = simple_object_save,
                                  .restore = restore,
                                  .describe = describe,
                                  .add_notes = simple_object_add_notes,
                                  .show = show,
                                  .export = export,
                                  .free = simple_object_free,
                                  .copy = simple_object_copy,
                                  .snapshot = simple_object_snapshot,
                                  .source = simple_object_source,
                                  .hiring = hiring,
                                  .apply = simple_object_apply,
                                  .problem = problem,
                                  .forget = simple_object_forget};
