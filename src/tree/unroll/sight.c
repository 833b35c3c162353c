/* An agent knows which actions it has. So where those depend on something that it does not see,
 * they are part of what it observes. */
#include "entente/game/features.h"
#include "outlook.h"

static bool is_inner(const struct outlook *outlook, int state)
{
    return outlook->junctions.items[state].successors >= 0;
}

static int64_t value_in(const struct outlook *outlook, int state, int variable)
{
    return variable_get(&outlook->model->variables.items[variable],
                        states_at(&outlook->states, state));
}

static bool may_do(const struct sight *self, int state, int action)
{
    const int *options = outlook_options(self->outlook, state, self->agent);
    int low = 1;
    for (int high = *options; low < high;) {
        const int middle = (low + high) / 2;
        if (options[middle] < action)
            low = middle + 1;
        else
            high = middle;
    }
    return *options > 0 && options[low] == action;
}

static void find_variables(struct sight *self)
{
    const struct outlook *outlook = self->outlook;
    const int_list *seen = &outlook->model->agents.items[self->agent].seen;
    struct set *changing = set_new(outlook->model->variables.count);
    for (int state = 1; state < outlook->states.count; state++)
        for (int i = 0; is_inner(outlook, state) && i < seen->count; i++)
            if (value_in(outlook, state, seen->items[i]) != value_in(outlook, 0, seen->items[i]))
                set_add(changing, seen->items[i]);
    SET_EACH(variable, changing)
        LIST_PUSH(self->variables, variable);
    free(changing);
}

/* Sets each state's observation to the first state with the same visible values. */
static void group_by_values(struct sight *self)
{
    const struct outlook *outlook = self->outlook;
    struct states looks = {.words = outlook->states.words};
    uint64_t *look = memory_new(looks.words, sizeof(*look));
    int_list firsts = {0};
    for (int state = 0; state < outlook->states.count; state++) {
        if (!is_inner(outlook, state))
            continue;
        for (int i = 0; i < self->variables.count; i++)
            variable_put(&outlook->model->variables.items[self->variables.items[i]], look,
                         value_in(outlook, state, self->variables.items[i]));
        LIST_RESERVE(firsts, looks.count + 1);
        firsts.items[looks.count] = state;
        self->observations[state] = firsts.items[states_intern(&looks, look)];
    }
    free(firsts.items);
    free(look);
    states_clear(&looks);
}

static void add_missing(const struct sight *self, struct set *actions, int state, int other)
{
    const int *options = outlook_options(self->outlook, state, self->agent);
    for (int i = 1; i <= *options; i++)
        if (!may_do(self, other, options[i]))
            set_add(actions, options[i]);
}

static void find_telling(struct sight *self)
{
    struct set *telling = set_new(model_action_count(self->outlook->model, self->agent));
    for (int state = 0; state < self->outlook->states.count; state++) {
        if (is_inner(self->outlook, state) && self->observations[state] != state) {
            add_missing(self, telling, state, self->observations[state]);
            add_missing(self, telling, self->observations[state], state);
        }
    }
    /* To wait is possible just when nothing else is. */
    set_remove(telling, 0);
    SET_EACH(action, telling)
        LIST_PUSH(self->telling, action);
    free(telling);
}

static void split_by_options(struct sight *self)
{
    const struct outlook *outlook = self->outlook;
    struct map parts = {0};
    for (int state = 0; state < outlook->states.count; state++)
        for (int i = 0; is_inner(outlook, state) && i < self->telling.count; i++)
            if (may_do(self, state, self->telling.items[i]))
                self->observations[state] =
                    map_intern(&parts, map_pair(self->observations[state], i),
                               outlook->states.count + parts.count);
    map_free(&parts);
}

/* A start where the game has ended has no observation. */
static bool tells_starts_apart(const struct sight *self)
{
    int first = -1;
    for (int start = 0; start < self->outlook->start_count; start++) {
        if (!is_inner(self->outlook, start))
            continue;
        first = first < 0 ? start : first;
        if (self->observations[start] != self->observations[first])
            return true;
    }
    return false;
}

struct sight sight_new(const struct outlook *outlook, int agent)
{
    struct sight self = {.outlook = outlook,
                         .agent = agent,
                         .observations = memory_new(outlook->states.count, sizeof(int))};
    find_variables(&self);
    group_by_values(&self);
    find_telling(&self);
    split_by_options(&self);
    self.tells_starts_apart = tells_starts_apart(&self);
    return self;
}

void sight_free(struct sight *self)
{
    free(self->variables.items);
    free(self->telling.items);
    free(self->observations);
}

bool sight_write(FILE *out, const struct sight *self, int state, int earlier)
{
    const struct model *model = self->outlook->model;
    int written = 0;
    for (int i = 0; i < self->variables.count; i++) {
        const int variable = self->variables.items[i];
        const int64_t value = value_in(self->outlook, state, variable);
        if (earlier >= 0 && value == value_in(self->outlook, earlier, variable))
            continue;
        fputs(written++ ? FEATURE_JOINT : "", out);
        feature_write_value(out, model, variable, value);
    }
    for (int i = 0; i < self->telling.count; i++) {
        const bool possible = may_do(self, state, self->telling.items[i]);
        if (earlier >= 0 && possible == may_do(self, earlier, self->telling.items[i]))
            continue;
        fputs(written++ ? FEATURE_JOINT : "", out);
        feature_write_option(out, model, self->agent, self->telling.items[i], possible);
    }
    return written > 0;
}
