/* Copies, saves and restores the subjects that are simple games. */
#include "simple_object.h"

#include "archive.h"
#include "hiring.h"

struct object *simple_object_new(const struct content_ops *ops, struct source *source,
                                 void *content, int agent_count)
{
    struct simple_object *self = memory_new(1, sizeof(*self));
    *self = (struct simple_object){.object.kind = ops->kind,
                                   .ops = ops,
                                   .source = source_keep(source),
                                   .content = content,
                                   .knowledge = knowledge_new(agent_count),
                                   .setup = setup_new()};
    return &self->object;
}

void simple_object_add_notes(const struct object *object, json_t *notes)
{
    const struct knowledge *knowledge = simple_object_of(object)->knowledge;
    json_array_append_new(notes, json_sprintf("%d agent%s", knowledge->agent_count,
                                              text_plural(knowledge->agent_count)));
    json_array_append_new(notes, knowledge_summary(knowledge));
}

struct object *simple_object_snapshot(const struct object *object)
{
    const struct simple_object *self = simple_object_of(object);
    struct simple_object *twin = memory_new(1, sizeof(*twin));
    *twin = (struct simple_object){
        .object = {.kind = object->kind, .name = object->name ? text_copy(object->name) : NULL},
        .source = source_keep(self->source),
        .ops = self->ops,
        .content = self->content,
        .knowledge = knowledge_keep(self->knowledge),
        .setup = setup_keep(self->setup)};
    self->ops->keep(self->content);
    return &twin->object;
}

/* Takes over the reference. */
static void replace_knowledge(struct object *object, struct knowledge *knowledge)
{
    struct simple_object *self = (struct simple_object *)object;
    knowledge_release(self->knowledge);
    self->knowledge = knowledge;
}

void simple_object_forget(struct object *object)
{
    replace_knowledge(object, knowledge_new(simple_object_of(object)->knowledge->agent_count));
}

struct object *simple_object_copy(const struct object *object)
{
    struct object *fork = simple_object_snapshot(object);
    simple_object_forget(fork);
    knowledge_copy(simple_object_of(fork)->knowledge, simple_object_of(object)->knowledge);
    return fork;
}

bool simple_object_apply(struct object *object, struct setup *setup, struct error *error)
{
    return hiring_replace(object_hiring(object), &((struct simple_object *)object)->setup, setup,
                          error);
}

static json_t *save_knowledge(const void *knowledge)
{
    return knowledge_save(knowledge);
}

json_t *simple_object_save(const struct object *object, struct archive *archive)
{
    const struct simple_object *self = simple_object_of(object);
    json_t *saved = json_object();
    result_put(saved, "source", archive_share_source(archive, self->source));
    result_put(saved, "knowledge", archive_share(archive, self->knowledge, save_knowledge));
    result_put(saved, "setup", setup_save(self->setup));
    return saved;
}

static bool restore_knowledge(struct object *object, struct shared *shared)
{
    if (!shared->owner) {
        simple_object_forget(object);
        shared->owner = object;
        return knowledge_restore(simple_object_of(object)->knowledge, shared->saved);
    }
    const struct simple_object *owner = simple_object_of(shared->owner);
    if (owner->content != simple_object_of(object)->content)
        return false;
    replace_knowledge(object, knowledge_keep(owner->knowledge));
    return true;
}

struct object *simple_object_restore(const struct kind *kind, const json_t *saved,
                                     struct archive *archive, struct error *error)
{
    struct shared *knowledge =
        archive_find(archive, json_object_get(saved, "knowledge"), "knowledge of a simple game");
    if (!knowledge)
        return NULL;
    struct object *object =
        archive_restore_subject(archive, json_object_get(saved, "source"), kind, error);
    if (object &&
        object->kind->apply(object, setup_restore(json_object_get(saved, "setup")), error) &&
        restore_knowledge(object, knowledge))
        return object;
    object_free(object);
    return NULL;
}

const struct source *simple_object_source(const struct object *object)
{
    return simple_object_of(object)->source;
}

void simple_object_free(struct object *object)
{
    struct simple_object *self = (struct simple_object *)object;
    knowledge_release(self->knowledge);
    self->ops->release(self->content);
    setup_release(self->setup);
    source_release(self->source);
    free(self);
}
