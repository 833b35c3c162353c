/* What the subjects share that have no arena: a source, what was read from it, and the setup and
 * knowledge of the simple game that it defines. Most functions here serve as a kind's operations.
 */
#ifndef ENTENTE_SHELL_SIMPLE_OBJECT_H
#define ENTENTE_SHELL_SIMPLE_OBJECT_H

#include "source.h"

/* How one kind's content is shared by counting. */
struct content_ops {
    const struct kind *kind;
    void (*keep)(void *content);
    void (*release)(void *content);
};

struct simple_object {
    struct object object;
    const struct content_ops *ops;
    struct source *source;
    void *content;
    struct knowledge *knowledge;
    struct setup *setup;
};

/* Takes over the reference to the content. */
struct object *simple_object_new(const struct content_ops *ops, struct source *source,
                                 void *content, int agent_count);

static inline const struct simple_object *simple_object_of(const struct object *object)
{
    return (const struct simple_object *)object;
}

void simple_object_add_notes(const struct object *object, json_t *notes);
struct object *simple_object_snapshot(const struct object *object);
struct object *simple_object_copy(const struct object *object);
void simple_object_forget(struct object *object);
bool simple_object_apply(struct object *object, struct setup *setup, struct error *error);
json_t *simple_object_save(const struct object *object, struct archive *archive);
struct object *simple_object_restore(const struct kind *kind, const json_t *saved,
                                     struct archive *archive, struct error *error);
const struct source *simple_object_source(const struct object *object);
void simple_object_free(struct object *object);

#endif
