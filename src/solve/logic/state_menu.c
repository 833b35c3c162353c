/* A menu of states. A few are listed one by one, under the values in which they differ. More are
 * split by the first variable that varies, so that a few choices reach any one of 2^100 starts. */
#include "state_menu.h"

#include <assert.h>
#include <inttypes.h>

#include "entente/base/guard.h"

enum { MOST_ENTRIES = 16 };

void state_menu_clear(struct state_menu *self)
{
    for (int i = 0; i < self->entries.count; i++) {
        region_store(self->space, &self->entries.items[i].states, REGION_EMPTY);
        free(self->entries.items[i].name);
    }
    DISCARD(free, self->entries.items);
    self->entries.count = self->entries.capacity = 0;
}

/* Takes over the name. */
static void add_entry(struct state_menu *self, region states, char *name)
{
    LIST_PUSH(self->entries, (struct state_menu_entry){0});
    struct state_menu_entry *entry = &self->entries.items[self->entries.count - 1];
    entry->name = name;
    region_store(self->space, &entry->states, states);
}

static void write_value(FILE *out, const struct variable *variable, int64_t value)
{
    if (variable->is_truth)
        fputs(value ? "true" : "false", out);
    else if (names_count(&variable->values) > 0)
        fputs(names_at(&variable->values, (int)value), out);
    else
        fprintf(out, "%" PRId64, value);
}

/* By the values of the variables, in their order. */
static bool comes_before(const struct model *model, const uint64_t *state, const uint64_t *other)
{
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        if (variable_get(variable, state) != variable_get(variable, other))
            return variable_get(variable, state) < variable_get(variable, other);
    }
    return false;
}

static char *name_among(const struct model *model, uint64_t *const *states, int count, int which)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        const int64_t value = variable_get(variable, states[which]);
        bool varies = false;
        for (int other = 0; other < count; other++)
            varies |= variable_get(variable, states[other]) != value;
        if (!varies || variable->is_derived)
            continue;
        fprintf(out, "%s%s=", ftell(out) ? " " : "", names_at(&model->variable_names, i));
        write_value(out, variable, value);
    }
    return text_end(&builder);
}

static region region_of_state(struct space *space, const uint64_t *state)
{
    return space_adopt(space, space->ops->single(space, state));
}

/* Fails, and adds nothing, if the states are too many. */
static bool list_one_by_one(struct state_menu *self, region left)
{
    struct space *space = self->space;
    uint64_t *states[MOST_ENTRIES];
    int count = 0;
    while (!watchdog_poll() && left && count < MOST_ENTRIES) {
        uint64_t *state = region_pick(space, left);
        left = region_minus(space, left, region_of_state(space, state));
        int place = count++; /* an insertion sort, since each engine picks in its own order */
        for (; place > 0 && comes_before(space->model, state, states[place - 1]); place--)
            states[place] = states[place - 1];
        states[place] = state;
    }
    for (int i = 0; !left && i < count; i++)
        add_entry(self, region_of_state(space, states[i]),
                  name_among(space->model, states, count, i));
    for (int i = 0; i < count; i++)
        free(states[i]);
    return !left;
}

static region restricted(struct space *space, region states, int variable, struct interval range)
{
    struct pool *pool = &space->model->pool;
    const int value = model_variable(space->model, variable);
    const int below = pool_apply(pool, OP_LESS, value, pool_constant(pool, range.least));
    const int above = pool_apply(pool, OP_LESS, pool_constant(pool, range.most), value);
    return region_minus(space, states, region_where(space, pool_apply(pool, OP_OR, below, above)));
}

static char *name_of_range(const struct model *model, int variable, struct interval range)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%s=", names_at(&model->variable_names, variable));
    write_value(out, &model->variables.items[variable], range.least);
    if (range.most > range.least) {
        fputs("..", out);
        write_value(out, &model->variables.items[variable], range.most);
    }
    return text_end(&builder);
}

/* Cuts a range into equal parts, and lists those that have states. If one has them all, it is cut
 * in turn. Adds nothing if the variable has one value throughout. */
static void split(struct state_menu *self, region states, int variable, struct interval range)
{
    const int64_t width = (range.most - range.least) / MOST_ENTRIES + 1;
    for (int64_t least = range.least; least <= range.most && !watchdog_poll(); least += width) {
        const struct interval part = {
            .least = least, .most = range.most - least < width ? range.most : least + width - 1};
        const region some = restricted(self->space, states, variable, part);
        if (!region_minus(self->space, states, some)) {
            if (part.most > part.least)
                split(self, states, variable, part);
            return;
        }
        if (some)
            add_entry(self, some, name_of_range(self->space->model, variable, part));
    }
}

void state_menu_fill(struct state_menu *self, region states)
{
    struct space *space = self->space;
    const int mark = space_mark(space);
    states = region_or(space, states, REGION_EMPTY); /* a reference that outlasts the old entries */
    state_menu_clear(self);
    if (!list_one_by_one(self, states))
        for (int i = 0; i < space->model->variables.count && self->entries.count == 0; i++)
            if (!space->model->variables.items[i].is_derived)
                split(self, states, i, space->model->variables.items[i].range);
    space_release(space, mark);
    assert(self->entries.count > 0 || watchdog_poll());
}
