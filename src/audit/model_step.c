/* The transition relation of a model and the controllable predecessor of ATL, straight from their
 * definitions: no partitions, and one agent quantified at a time. */
#include "model_step.h"

static int item_width(const struct model *model, int item)
{
    const int variables = model->variables.count;
    return item < variables ? model->variables.items[item].width
                            : model_width(model_action_count(model, item - variables) - 1);
}

/* Takes so many diagram variables from a number on, and returns it; or -1 if they are not free. */
static int take_variables(struct set *taken, const json_t *number, int count)
{
    const long first = result_index(number);
    if (first < 0 || first + count > taken->size)
        return -1;
    for (int variable = (int)first; variable < first + count; variable++) {
        if (set_has(taken, variable))
            return -1;
        set_add(taken, variable);
    }
    return (int)first;
}

static bool read_layout(struct model_step *self, const json_t *given)
{
    const struct model *model = self->encoder.model;
    const struct layout *layout = &self->encoder.layout;
    for (int item = 0; item < layout->item_count; item++) {
        const int agent = item - model->variables.count;
        const char *name = agent < 0 ? names_at(&model->variable_names, item)
                                     : names_at(&model->agent_names, agent);
        const json_t *bits =
            json_object_get(json_object_get(given, agent < 0 ? "variables" : "actions"), name);
        if (json_array_size(bits) != (size_t)item_width(model, item))
            return false;
        for (size_t i = 0; i < json_array_size(bits); i++) {
            const int variable = take_variables(self->scratch, json_array_get(bits, i), 2);
            if (variable < 0)
                return false;
            LIST_PUSH(layout->bits[item], variable);
            dd_renaming_add(self->forwards, variable, variable + 1);
        }
        if (agent < 0)
            continue;
        layout->hired[agent] = take_variables(
            self->scratch, json_object_get(json_object_get(given, "hired"), name), 1);
        if (layout->hired[agent] < 0)
            return false;
    }
    return true;
}

struct model_step *model_step_new(struct model *model, const json_t *layout)
{
    const int items = model->variables.count + model->agents.count;
    int end = model->agents.count;
    for (int item = 0; item < items; item++)
        end += 2 * item_width(model, item);
    dd_reserve(end);
    struct model_step *self = memory_new(1, sizeof(*self));
    *self = (struct model_step){
        .encoder = {.model = model,
                    .layout = {.bits = memory_new(items, sizeof(int_list)),
                               .hired = memory_new(model->agents.count, sizeof(int)),
                               .item_count = items,
                               .end = end}},
        .scratch = set_new(end),
        .forwards = dd_renaming_new()};
    if (read_layout(self, layout))
        return self;
    model_step_free(self);
    return NULL;
}

void model_step_free(struct model_step *self)
{
    if (!self)
        return;
    dd *const slots[] = {&self->state_bits, &self->next_bits, &self->action_bits,
                         &self->starts,     &self->moves,     &self->outcomes};
    for (int i = 0; i < COUNT_OF(slots); i++)
        dd_store(slots[i], DD_FALSE);
    dd_renaming_free(self->forwards);
    encoder_clear(&self->encoder);
    layout_free(&self->encoder.layout);
    free(self->scratch);
    free(self);
}

/* The bits of some items, or their twins. */
static dd cube_of(const struct model_step *self, int first_item, int end_item, bool twins)
{
    set_clear(self->scratch);
    for (int item = first_item; item < end_item; item++)
        for (int i = 0; i < self->encoder.layout.bits[item].count; i++)
            set_add(self->scratch, self->encoder.layout.bits[item].items[i] + twins);
    return dd_cube(self->scratch, true);
}

static dd stays(const struct model_step *self, int variable)
{
    const int_list *bits = &self->encoder.layout.bits[variable];
    dd same = DD_TRUE;
    for (int i = 0; i < bits->count; i++)
        same = dd_minus(
            same, dd_xor(dd_literal(bits->items[i], true), dd_literal(bits->items[i] + 1, true)));
    return same;
}

/* Its bits may have patterns to spare. */
static dd is_in_range(const struct model_step *self, int variable)
{
    const struct interval range = self->encoder.model->variables.items[variable].range;
    const int_list *bits = &self->encoder.layout.bits[variable];
    dd at_most = DD_TRUE;
    for (int i = 0; i < bits->count; i++) {
        const dd is_clear = dd_literal(bits->items[i], false);
        at_most = (range.most - range.least) >> i & 1 ? dd_or(is_clear, at_most)
                                                      : dd_and(is_clear, at_most);
    }
    return at_most;
}

static dd is_allowed(struct model_step *self, int agent)
{
    const struct model *model = self->encoder.model;
    const int_list *conditions = &model->agents.items[agent].allowed;
    const int mark = dd_mark();
    dd allowed = DD_FALSE;
    for (int action = 0; action < conditions->count; action++) {
        const dd takes = encode_value(&self->encoder, model->variables.count + agent, action);
        const dd may = encode_condition(&self->encoder, conditions->items[action]);
        allowed = dd_release_but(mark, dd_or(allowed, dd_and(takes, may)));
    }
    return allowed;
}

/* Adds to `scratch` the variables that a block may assign. */
static void note_assigned(const struct model_step *self, const struct block *block)
{
    for (int i = 0; i < block->lines.count; i++)
        for (int j = 0; j < block->lines.items[i].assignments.count; j++)
            set_add(self->scratch, block->lines.items[i].assignments.items[j].variable);
}

/* One enabled line fires, or else nothing changes. */
static dd block_step(struct model_step *self, const struct block *block)
{
    set_clear(self->scratch);
    note_assigned(self, block);
    const int mark = dd_mark();
    dd step = DD_TRUE;
    SET_EACH(variable, self->scratch)
        step = dd_and(step, stays(self, variable));
    for (int i = 0; i < block->lines.count; i++)
        step = dd_release_but(
            mark, dd_minus(step, encode_condition(&self->encoder, block->lines.items[i].guard)));
    for (int i = 0; i < block->lines.count; i++) {
        const struct line *line = &block->lines.items[i];
        dd fires = encode_condition(&self->encoder, line->guard);
        note_assigned(self, block);
        for (int j = 0; j < line->assignments.count; j++) {
            fires = dd_and(fires, encode_assignment(&self->encoder, &line->assignments.items[j]));
            set_remove(self->scratch, line->assignments.items[j].variable);
        }
        SET_EACH(variable, self->scratch)
            fires = dd_and(fires, stays(self, variable));
        step = dd_release_but(mark, dd_or(step, fires));
    }
    return step;
}

void model_step_build(struct model_step *self, dd states)
{
    const struct model *model = self->encoder.model;
    const int variables = model->variables.count;
    dd_store(&self->state_bits, cube_of(self, 0, variables, false));
    dd_store(&self->next_bits, cube_of(self, 0, variables, true));
    dd_store(&self->action_bits, cube_of(self, variables, self->encoder.layout.item_count, false));

    const int mark = dd_mark();
    dd starts = encode_condition(&self->encoder, model->start);
    for (int variable = 0; variable < variables; variable++)
        starts = dd_release_but(mark, dd_and(starts, is_in_range(self, variable)));
    dd_store(&self->starts, starts);

    dd step = states;
    for (int agent = 0; agent < model->agents.count; agent++)
        step = dd_release_but(mark, dd_and(step, is_allowed(self, agent)));
    dd_store(&self->moves, step);

    for (int i = 0; i < model->blocks.count; i++)
        step = dd_release_but(mark, dd_and(step, block_step(self, &model->blocks.items[i])));
    set_clear(self->scratch);
    for (int i = 0; i < model->blocks.count; i++)
        note_assigned(self, &model->blocks.items[i]);
    for (int variable = 0; variable < variables; variable++)
        if (!set_has(self->scratch, variable))
            step = dd_release_but(mark, dd_and(step, stays(self, variable)));
    dd_store(&self->outcomes, step);
}

dd model_step_into(const struct model_step *self, dd target)
{
    return dd_and_exists(self->outcomes, dd_rename(target, self->forwards), self->next_bits);
}

/* `f` for some actions of the agents who are not hired. */
static dd for_some_reply(const struct model_step *self, const struct set *coalition, dd f)
{
    const struct model *model = self->encoder.model;
    const int mark = dd_mark();
    for (int agent = 0; agent < model->agents.count; agent++) {
        if (coalition && set_has(coalition, agent))
            continue;
        const int item = model->variables.count + agent;
        const dd is_hired =
            coalition ? DD_FALSE : dd_literal(self->encoder.layout.hired[agent], true);
        const dd open = dd_exists(f, cube_of(self, item, item + 1, false));
        f = dd_release_but(mark, dd_choose(is_hired, f, open));
    }
    return f;
}

/* A choice that has an outcome is an allowed one. */
dd model_step_force(struct model_step *self, const struct set *coalition, dd target)
{
    const dd goes_on = for_some_reply(self, coalition, model_step_into(self, DD_TRUE));
    const dd may_leave = for_some_reply(self, coalition, model_step_into(self, dd_not(target)));
    return dd_exists(dd_minus(goes_on, may_leave), self->action_bits);
}
