/* A subject's setup as a value: copying, comparing and storing it. */
#include "entente/coalition/setup.h"

struct setup *setup_new(void)
{
    struct setup *self = memory_new(1, sizeof(*self));
    self->references = 1;
    return self;
}

struct setup *setup_copy(const struct setup *self)
{
    struct setup *copy = setup_new();
    copy->hire = cost_table_copy(self->hire);
    copy->actions = cost_table_copy(self->actions);
    copy->formula = self->formula ? text_copy(self->formula) : NULL;
    copy->requirements = text_list_copy(&self->requirements);
    copy->block = cost_table_copy(self->block);
    copy->block_requirements = text_list_copy(&self->block_requirements);
    copy->odds = cost_table_copy(self->odds);
    copy->offers = offers_copy(&self->offers);
    copy->goal = self->goal ? text_copy(self->goal) : NULL;
    copy->specs = json_incref(self->specs);
    copy->commitments = commitments_copy(&self->commitments);
    return copy;
}

struct setup *setup_keep(struct setup *self)
{
    self->references++;
    return self;
}

void setup_release(struct setup *self)
{
    if (!self || --self->references > 0)
        return;
    cost_table_free(self->hire);
    cost_table_free(self->actions);
    free(self->formula);
    text_list_clear(&self->requirements);
    cost_table_free(self->block);
    text_list_clear(&self->block_requirements);
    cost_table_free(self->odds);
    offers_clear(&self->offers);
    free(self->goal);
    json_decref(self->specs);
    commitments_clear(&self->commitments);
    free(self);
}

bool setup_is_empty(const struct setup *self)
{
    return !self->hire && !self->actions && !self->formula && self->requirements.count == 0 &&
           !self->block && self->block_requirements.count == 0 && !self->odds &&
           self->offers.count == 0 && !self->goal && !self->specs && self->commitments.count == 0;
}

bool setup_has_same_winners(const struct setup *self, const struct setup *other)
{
    return text_equal_or_null(self->goal, other->goal) &&
           commitments_equal(&self->commitments, &other->commitments);
}

/* The stored forms are compared, since there the order of names does not count. */
bool setup_has_same_answers(const struct setup *self, const struct setup *other)
{
    if (self == other)
        return true;
    json_t *forms[] = {setup_save(self), setup_save(other)};
    json_object_del(forms[0], "specs");
    json_object_del(forms[1], "specs");
    const bool are_same = json_equal(forms[0], forms[1]);
    json_decref(forms[0]);
    json_decref(forms[1]);
    return are_same;
}

json_t *setup_save(const struct setup *self)
{
    json_t *saved = json_pack("{so*so*so*so*sO*}", "hire", cost_table_save(self->hire), "actions",
                              cost_table_save(self->actions), "block", cost_table_save(self->block),
                              "odds", cost_table_save(self->odds), "specs", self->specs);
    if (self->formula)
        result_put_text(saved, "formula", self->formula);
    if (self->goal)
        result_put_text(saved, "goal", self->goal);
    if (self->requirements.count > 0)
        result_put(saved, "require", result_texts(&self->requirements));
    if (self->block_requirements.count > 0)
        result_put(saved, "require_block", result_texts(&self->block_requirements));
    if (self->offers.count > 0)
        result_put(saved, "offers", offers_save(&self->offers));
    if (self->commitments.count > 0)
        result_put(saved, "commit", json_array());
    for (int i = 0; i < self->commitments.count; i++)
        json_array_append_new(json_object_get(saved, "commit"),
                              commitment_save(self->commitments.items[i]));
    return saved;
}

/* A field that is no text reads as "", which is no formula, and so is refused later. */
static char *restore_text(const json_t *saved, const char *field)
{
    return result_has(saved, field) ? text_copy(result_get_text(saved, field)) : NULL;
}

struct setup *setup_restore(const json_t *saved)
{
    struct setup *self = setup_new();
    self->hire = cost_table_restore(json_object_get(saved, "hire"));
    self->actions = cost_table_restore(json_object_get(saved, "actions"));
    self->formula = restore_text(saved, "formula");
    self->requirements = result_to_texts(json_object_get(saved, "require"));
    self->block = cost_table_restore(json_object_get(saved, "block"));
    self->block_requirements = result_to_texts(json_object_get(saved, "require_block"));
    self->odds = cost_table_restore(json_object_get(saved, "odds"));
    self->goal = restore_text(saved, "goal");
    self->specs = json_incref(json_object_get(saved, "specs"));
    const json_t *commitments = json_object_get(saved, "commit");
    for (size_t i = 0; i < json_array_size(commitments); i++)
        LIST_PUSH(self->commitments, commitment_restore(json_array_get(commitments, i)));
    if (json_is_object(saved) && offers_restore(&self->offers, json_object_get(saved, "offers")))
        return self;
    setup_release(self);
    return NULL;
}
