/* A class of strategies in the session. */
#include "../render/render.h"
#include "archive.h"
#include "trees.h"

enum { MEMBERS_SHOWN = 20 };

static const struct class_object *class_of(const struct object *object)
{
    return (const struct class_object *)object;
}

struct class_object *class_object_new(struct tree_object *subject, json_t *members)
{
    struct class_object *self = memory_new(1, sizeof(*self));
    *self = (struct class_object){.object.kind = &class_kind,
                                  .subject = subject,
                                  .members = json_incref(members),
                                  .strategy_class = strategy_class_restore(subject->tree, members)};
    if (self->strategy_class)
        return self;
    object_free(&self->object);
    return NULL;
}

const struct class_object *call_class(const struct call *call, const char *name,
                                      const struct tree *tree)
{
    const struct class_object *self =
        class_of(session_require_kind(call->session, name, &class_kind, call->error));
    if (!self || !tree || self->subject->tree == tree)
        return self;
    error_set(
        call->error,
        "the class '%s' was made for another tree, then called '%s'; `machines` makes one for this",
        name, self->subject->object.name);
    return NULL;
}

static void describe(const struct object *object, json_t *result)
{
    const struct class_object *self = class_of(object);
    const int count = self->strategy_class->count;
    const long states = result_get_index(self->members, "states");
    const char *player = names_at(&self->subject->tree->agents, self->strategy_class->player);
    result_put_number(result, "count", count);
    result_put_text(result, "player", player);
    result_put(
        result, "summary",
        self->strategy_class->kind == STRATEGY_CLASS_RANDOM
            ? json_sprintf("%d random strateg%s of %s", count, count == 1 ? "y" : "ies", player)
            : json_sprintf("%d %smachine%s of up to %ld state%s for %s", count,
                           result_get_flag(self->members, "planar") ? "planar " : "",
                           text_plural(count), states, text_plural(states), player));
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct class_object *self = class_of(object);
    json_array_append_new(
        notes, json_sprintf("%d for %s", self->strategy_class->count,
                            names_at(&self->subject->tree->agents, self->strategy_class->player)));
}

static void show(FILE *out, const struct object *object)
{
    const struct strategy_class *strategy_class = class_of(object)->strategy_class;
    for (int member = 0; member < strategy_class->count && member < MEMBERS_SHOWN; member++) {
        char *text = strategy_class_machine(strategy_class, member);
        fprintf(out, "%s# Member %d\n%s", member ? "\n" : "", member + 1, text);
        free(text);
    }
    if (strategy_class->count > MEMBERS_SHOWN)
        fprintf(out, "\n# And %d more; `member` takes out any one, and `export` writes them all.\n",
                strategy_class->count - MEMBERS_SHOWN);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const struct strategy_class *strategy_class = class_of(object)->strategy_class;
    json_t *members = json_array();
    for (int member = 0; member < strategy_class->count && !watchdog_poll(); member++) {
        char *text = strategy_class_machine(strategy_class, member);
        json_array_append_new(
            members, json_pack("{siso}", "member", member + 1, "machine", result_text(text)));
        free(text);
    }
    const bool written = watchdog_poll()
                             ? error_set(error, "nothing was written: %s", watchdog_reason())
                             : export_value(out, members, path, error);
    json_decref(members);
    return written;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    return json_pack("{sosO}", "subject",
                     archive_save_object(archive, &class_of(object)->subject->object), "members",
                     class_of(object)->members);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct tree_object *subject =
        tree_object_restore(archive, json_object_get(saved, "subject"), error);
    struct class_object *self =
        subject ? class_object_new(subject, json_object_get(saved, "members")) : NULL;
    return self ? &self->object : NULL;
}

static void free_object(struct object *object)
{
    struct class_object *self = (struct class_object *)object;
    strategy_class_free(self->strategy_class);
    json_decref(self->members);
    object_free(&self->subject->object);
    free(self);
}

const struct kind class_kind = {.name = "class",
                                .group = "Classes",
                                .role = ROLE_KEPT,
                                .save = save,
                                .restore = restore,
                                .describe = describe,
                                .add_notes = add_notes,
                                .show = show,
                                .export = export,
                                .free = free_object};
