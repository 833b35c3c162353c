/* A machine in the session. It keeps the text that it was read from, comments and all. */
#include "machine_object.h"

#include "../figures/figures.h"
#include "../render/render.h"
#include "entente/base/file.h"

enum { RULES_SHOWN = 30 };

static const struct machine_object *machine_of(const struct object *object)
{
    return (const struct machine_object *)object;
}

struct object *machine_object_read(struct source *source, const char *file, struct error *error)
{
    struct machine *machine = machine_read(source->text, file, error);
    if (!machine)
        return NULL;
    struct machine_object *self = memory_new(1, sizeof(*self));
    *self = (struct machine_object){
        .object.kind = &machine_kind, .source = source_keep(source), .machine = machine};
    return &self->object;
}

static void describe(const struct object *object, json_t *result)
{
    const struct machine *machine = machine_of(object)->machine;
    int rules = 0;
    for (int i = 0; i < machine->states.count; i++)
        rules += machine->states.items[i].outputs.count;
    result_put(result, "agents", result_names(&machine->agents));
    result_put_number(result, "states", machine->states.count);
    result_put_number(result, "rules", rules);
    const int acting = machine_acting_states(machine);
    const int transitions = machine_transitions(machine);
    result_put_number(result, "acting_states", acting);
    result_put_number(result, "transitions", transitions);
    result_put(result, "summary",
               json_sprintf("%d %sstate%s, %d transition%s, %d rule%s", acting,
                            acting < machine->states.count ? "acting " : "", text_plural(acting),
                            transitions, text_plural(transitions), rules, text_plural(rules)));
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_t *description = json_object();
    describe(object, description);
    json_array_append(notes, json_object_get(description, "summary"));
    json_decref(description);
}

static void show(FILE *out, const struct object *object)
{
    source_write(out, machine_of(object)->source);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    if (file_has_extension(path, "svg"))
        return machine_figure_write(out, machine_of(object)->machine, error);
    if (file_has_extension(path, "dot"))
        machine_write_dot(out, machine_of(object)->machine);
    else if (file_has_extension(path, "machine"))
        show(out, object);
    else
        return error_set(error, "a machine can be written as .machine, .svg or .dot");
    return true;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    (void)archive;
    return source_save(machine_of(object)->source);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    (void)archive;
    return text_equal(result_get_text(saved, "format"), "machine") ? source_restore(saved, error)
                                                                   : NULL;
}

static void free_object(struct object *object)
{
    struct machine_object *self = (struct machine_object *)object;
    machine_free(self->machine);
    source_release(self->source);
    free(self);
}

static json_t *scene(const struct object *object, const struct run **run)
{
    *run = NULL;
    return json_pack("{so}", "machine", machine_describe(machine_of(object)->machine));
}

const struct kind machine_kind = {.name = "machine",
                                  .group = "Machines",
                                  .role = ROLE_KEPT,
                                  .save = save,
                                  .restore = restore,
                                  .describe = describe,
                                  .add_notes = add_notes,
                                  .show = show,
                                  .export = export,
                                  .free = free_object,
                                  .scene = scene};

const struct machine_object *call_machine(const struct call *call, const char *name)
{
    return machine_of(session_require_kind(call->session, name, &machine_kind, call->error));
}

struct object *call_keep_machine(const struct call *call, char *text, const char *name,
                                 const char *hint)
{
    struct object *machine = source_read(
        (struct source){.format = format_named("machine"), .text = text}, NULL, call->error);
    if (machine)
        session_add_or_replace(call->session, machine, name, hint);
    return machine;
}

bool call_keep_strategy(const struct call *call, const struct run *run, const char *name,
                        const char *hint)
{
    struct object *machine = call_keep_machine(call, result_to_bytes(run->product), name, hint);
    if (!machine)
        return false;
    session_focus(call->session, machine);
    result_put_text(call->result, "name", machine->name);
    if (result_get_number(call->result, "rules") <= RULES_SHOWN)
        json_object_set(call->result, "text", run->product);
    return true;
}

bool render_strategy_size(FILE *out, const json_t *result)
{
    const long states = (long)result_get_number(result, "states");
    const long rules = (long)result_get_number(result, "rules");
    fprintf(out, "%s: a machine of %ld state%s and %ld rule%s", result_get_text(result, "name"),
            states, text_plural(states), rules, text_plural(rules));
    return rules <= RULES_SHOWN;
}
