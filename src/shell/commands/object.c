/* Bringing objects into the session, and choosing among them. */
#include "../render/render.h"
#include "../session/setup.h"
#include "commands.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/solve/logic.h"

bool call_add_object(struct call *call, struct object *object, const char *name, const char *hint)
{
    if (!object)
        return false;
    session_add(call->session, object, name, hint);
    session_focus(call->session, object);
    object_describe(object, call->result);
    return true;
}

static bool refuse_extension(const char *path, struct error *error)
{
    if (file_has_extension(path, "ent"))
        return error_set(error, "%s is a script; use `source`", path);
    if (file_has_extension(path, "session"))
        return error_set(error, "%s is a session; use `open`", path);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; format_at(i); i++)
        if (!format_at(i)->claims)
            fprintf(out, " .%s", format_at(i)->extension);
    char *known = text_end(&builder);
    error_set(error, "cannot tell the format of %s; the known extensions are%s", path, known);
    free(known);
    return false;
}

static json_t *pairs_as_text(const struct call *call)
{
    json_t *texts = json_object();
    for (int i = 0; i < call->pairs.count; i++) {
        json_t *key = result_text(call->pairs.items[i].key);
        result_put_text(texts, json_string_value(key), call->pairs.items[i].text);
        json_decref(key);
    }
    return texts;
}

/* Returns the options for a format, or NULL if the call does not suit it. */
static json_t *options_for(const struct call *call, const struct format *format)
{
    if (!session_may_name(call->session, call->name, format->kind, call->error))
        return NULL;
    return format->has_parameters ? pairs_as_text(call) : call_read_pairs(call, format->options);
}

/* A new path, or NULL. It leaves the options, since the source keeps the file itself. */
static char *take_companion(const struct call *call, const struct format *format, json_t *options)
{
    const char *option = format->companion_option;
    if (!option || !result_has(options, option))
        return NULL;
    json_object_del(options, option);
    return call_option_path(call, option);
}

bool call_load(struct call *call, const char *path)
{
    if (!format_find(file_extension(path), NULL, NULL))
        return refuse_extension(path, call->error);
    char *text = file_read(path, call->error);
    if (!text)
        return false;
    json_t *typed = pairs_as_text(call);
    const struct format *format = format_find(file_extension(path), text, typed);
    json_decref(typed);
    json_t *options = options_for(call, format);
    if (!options) {
        free(text);
        return false;
    }
    char *stem = file_stem(path);
    char *companion = take_companion(call, format, options);
    const bool loaded = call_add_object(
        call, source_load(format, path, companion, text, options, call->error), call->name, stem);
    free(companion);
    free(stem);
    return loaded;
}

static bool load(struct call *call)
{
    char *path = call_path(call, 0);
    const bool loaded = call_load(call, path);
    free(path);
    return loaded;
}

struct generation {
    const struct generator *generator;
    const json_t *options;
    struct random random;
    struct error error;
    char *text;
};

static void write_text(void *context)
{
    struct generation *self = context;
    struct text_builder builder;
    const bool written =
        self->generator->write(text_begin(&builder), self->options, &self->random, &self->error);
    char *text = text_end(&builder);
    if (written)
        self->text = text;
    else
        free(text);
}

static char *generate_text(const struct call *call, const struct generator *generator)
{
    json_t *options = call_read_pairs(call, generator->options);
    if (!options)
        return NULL;
    struct generation generation = {
        .generator = generator, .options = options, .random = {call_seed(call, options)}};
    if (!guard_isolate(write_text, &generation))
        error_set(call->error, "nothing was generated: %s", watchdog_reason());
    else if (!generation.text)
        *call->error = generation.error;
    json_decref(options);
    return generation.text;
}

/* The options stay as they were typed, so that they are checked again whenever they are read. */
static json_t *recipe_of(const struct call *call, const struct generator *generator)
{
    json_t *options = call_read_pairs(call, generator->options);
    if (!options)
        return NULL;
    json_t *recipe =
        json_pack("{sssIso}", "family", generator->name, "seed",
                  (json_int_t)call_seed(call, options), "options", pairs_as_text(call));
    json_decref(options);
    return recipe;
}

static bool generate(struct call *call)
{
    const struct generator *generator = generator_find(call_argument(call, 0), call->error);
    if (!generator)
        return call_blame(call, 0);
    struct source source = {.format =
                                format_named(generator->build ? "efg" : generator->extension)};
    if (!session_may_name(call->session, call->name, source.format->kind, call->error))
        return false;
    /* A tree is built from its recipe whenever it is read. Anything else is written as text. */
    if (generator->build) {
        source.options = recipe_of(call, generator);
        if (!source.options)
            return false;
        source.text = text_copy("");
    } else {
        source.text = generate_text(call, generator);
    }
    return call_add_object(call, source_read(source, NULL, call->error), call->name,
                           generator->name);
}

static bool warn_of_lost_costs(struct call *call, const struct object *object)
{
    const struct hiring hiring = object_hiring(object);
    json_t *lost = hiring_unknown_names(&hiring);
    if (json_array_size(lost) > 0) {
        char *names = result_format_value(lost);
        result_put(call->result, "warning",
                   json_sprintf("the file no longer has %s, which had costs or odds", names));
        free(names);
    }
    json_decref(lost);
    return true;
}

static bool reload(struct call *call)
{
    struct object *current = session_current(call->session, NULL, call->error);
    if (!current)
        return false;
    const struct source *source = current->kind->source(current);
    if (!source->path)
        return error_set(call->error, "'%s' was generated, so it has no file to read again",
                         current->name);
    struct object *object = source_load(source->format, source->path, source->companion_path,
                                        file_read(source->path, call->error),
                                        json_incref(source->options), call->error);
    if (!object || !object_hiring(current).agents)
        return call_add_object(call, object, current->name, NULL);
    if (object->kind->apply(object, setup_keep(object_hiring(current).setup), call->error))
        return call_add_object(call, object, current->name, NULL) &&
               warn_of_lost_costs(call, object);
    object_free(object);
    return error_set(call->error,
                     "the goal, a commitment, a requirement or the cost formula no longer suits "
                     "the file (%s); reset it first",
                     call->error->message);
}

static bool copy(struct call *call)
{
    const struct object *object = session_current(call->session, NULL, call->error);
    if (!object || !session_may_name(call->session, call->name, object->kind, call->error))
        return false;
    return call_add_object(call, object->kind->copy(object), call->name, object->name);
}

struct object *call_object(const struct call *call)
{
    if (!call_argument(call, 0))
        return session_current(call->session, NULL, call->error);
    struct object *object = session_require(call->session, call_argument(call, 0), call->error);
    if (!object)
        call_blame(call, 0);
    return object;
}

static bool info(struct call *call)
{
    const struct object *object = call_object(call);
    if (object)
        object_describe(object, call->result);
    return object != NULL;
}

static bool list(struct call *call)
{
    result_put(call->result, "objects", session_describe(call->session, NULL));
    return true;
}

static bool use(struct call *call)
{
    struct object *object = call_object(call);
    if (!object)
        return false;
    if (object->kind->role == ROLE_KEPT && !object->kind->scene)
        return error_set(call->error, "'%s' is a %s; commands such as `show` take it by name",
                         object->name, kind_noun(object->kind));
    session_select(call->session, object);
    session_focus(call->session, object);
    object_describe(object, call->result);
    return true;
}

static bool drop(struct call *call)
{
    struct object *object = call_object(call);
    if (!object)
        return false;
    result_put_text(call->result, "name", object->name);
    session_drop(call->session, object);
    return true;
}

const struct command object_commands[] = {
    {.name = "load",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .pairs = "option=value",
     .summary = "read a game, a tree, a world or a machine from a file",
     .details = "It is named after the file and becomes the current object. `as NAME` replaces an "
                "object of that name. The options of a .game file are its parameters.",
     .example = "load examples/supply-chain.strips as chain",
     .makes_object = true,
     .execute = load,
     .render = render_summary},
    {.name = "generate",
     .parameters = {{.name = "FAMILY", .type = PARAMETER_FAMILY}},
     .pairs = "option=value",
     .summary = "make a game, a tree or a world of a seeded family",
     .details = "The same options and seed give the same game on every machine.",
     .example = "generate random agents=16 seed=7",
     .makes_object = true,
     .execute = generate,
     .render = render_summary},
    {.name = "reload",
     .summary = "read the current object's file again",
     .details = "Costs, the goal, requirements and offers are kept, and knowledge starts afresh. "
                "If the file has become bad, the object stays as it was.",
     .example = "reload",
     .execute = reload,
     .render = render_summary},
    {.name = "copy",
     .summary = "fork the current object, for a what-if",
     .details = "The copy starts with the same knowledge, and becomes current.",
     .example = "copy as variant",
     .makes_object = true,
     .execute = copy,
     .render = render_summary},
    {.name = "info",
     .parameters = {{.name = "NAME", .type = PARAMETER_OBJECT, .optional = true}},
     .summary = "describe an object",
     .example = "info",
     .execute = info,
     .render = render_info},
    {.name = "list",
     .summary = "list the objects; * marks the current ones",
     .example = "list",
     .execute = list,
     .render = render_list},
    {.name = "use",
     .parameters = {{.name = "NAME", .type = PARAMETER_OBJECT}},
     .summary = "choose the current object or run",
     .example = "use supply-chain",
     .execute = use,
     .render = render_summary},
    {.name = "drop",
     .parameters = {{.name = "NAME", .type = PARAMETER_OBJECT}},
     .summary = "remove an object",
     .details = "A paused run on a dropped game can still be finished.",
     .example = "drop supply-chain",
     .execute = drop},
    {0},
};
