/* Commitments as values: making, comparing and storing them. */
#include "entente/solve/commitment.h"

struct commitment *commitment_new(json_t *specs)
{
    struct commitment *self = memory_new(1, sizeof(*self));
    *self = (struct commitment){.references = 1, .specs = json_incref(specs)};
    return self;
}

void commitment_add(struct commitment *self, const char *name, const char *machine)
{
    LIST_PUSH(self->machines, machine ? text_copy(machine) : NULL);
    LIST_PUSH(self->names, text_copy(name));
}

void commitment_release(struct commitment *self)
{
    if (!self || --self->references > 0)
        return;
    text_list_clear(&self->names);
    text_list_clear(&self->machines);
    json_decref(self->specs);
    free(self);
}

bool commitment_suits(const struct commitment *self, const struct game *base, struct error *error)
{
    if (self->names.count == 0)
        return error_set(error, "name a strategy");
    for (int i = 0; i < self->names.count; i++)
        if (self->machines.items[i] && base->model && base->model->abstracts)
            return error_set(error, "a machine tells the stand-ins of an unbounded sort apart, so "
                                    "nothing would follow for the real game");
    return true;
}

json_t *commitment_save(const struct commitment *self)
{
    json_t *machines = json_object();
    for (int i = 0; i < self->names.count; i++)
        if (self->machines.items[i])
            result_put(machines, self->names.items[i], result_bytes(self->machines.items[i]));
    return json_pack("{sosO*so}", "names", result_texts(&self->names), "specs", self->specs,
                     "machines", machines);
}

struct commitment *commitment_restore(const json_t *saved)
{
    struct commitment *self = commitment_new(json_object_get(saved, "specs"));
    self->names = result_to_texts(json_object_get(saved, "names"));
    for (int i = 0; i < self->names.count; i++) {
        const json_t *machine =
            json_object_get(json_object_get(saved, "machines"), self->names.items[i]);
        char *text = result_to_bytes(machine);
        /* A damaged machine must fail to be read, and not pass for a specification. */
        LIST_PUSH(self->machines, machine && !text ? text_copy("") : text);
    }
    return self;
}

commitment_list commitments_copy(const commitment_list *list)
{
    commitment_list copy = {0};
    for (int i = 0; i < list->count; i++) {
        LIST_PUSH(copy, list->items[i]);
        list->items[i]->references++;
    }
    return copy;
}

void commitments_clear(commitment_list *list)
{
    for (int i = 0; i < list->count; i++)
        commitment_release(list->items[i]);
    free(list->items);
    *list = (commitment_list){0};
}

static bool is_same(const struct commitment *self, const struct commitment *other)
{
    if (self->names.count != other->names.count ||
        (self->specs != other->specs && !json_equal(self->specs, other->specs)))
        return false;
    for (int i = 0; i < self->names.count; i++)
        if (!text_equal(self->names.items[i], other->names.items[i]) ||
            !text_equal_or_null(self->machines.items[i], other->machines.items[i]))
            return false;
    return true;
}

bool commitments_equal(const commitment_list *list, const commitment_list *other)
{
    if (list->count != other->count)
        return false;
    for (int i = 0; i < list->count; i++)
        if (!is_same(list->items[i], other->items[i]))
            return false;
    return true;
}

json_t *commitments_names(const commitment_list *list)
{
    json_t *names = json_array();
    for (int i = 0; i < list->count; i++)
        for (int j = 0; j < list->items[i]->names.count; j++)
            json_array_append_new(names, result_text(list->items[i]->names.items[j]));
    return names;
}
