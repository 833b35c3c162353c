/* An agent's indistinguishability relation, by partition refinement. States are grouped by the
 * variables that it sees, and then split by the actions that it has: an agent knows those, so where
 * they depend on something hidden, they are part of what it observes. */
#include "observer.h"
#include "entente/game/features.h"

static int64_t value_in(const struct lookahead *lookahead, int state, int variable)
{
    return variable_get(&lookahead->model->variables.items[variable],
                        states_at(&lookahead->graph->states, state));
}

static bool may_do(const struct observer *self, int state, int action)
{
    const int *options = lookahead_options(self->lookahead, state, self->agent);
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

/* Sets each state's observation to the first state with the same visible values. */
static void group_by_values(struct observer *self)
{
    const struct lookahead *lookahead = self->lookahead;
    struct states looks = {.words = lookahead->graph->states.words};
    uint64_t *look = memory_new(looks.words, sizeof(*look));
    int_list firsts = {0};
    for (int state = 0; state < lookahead->graph->states.count; state++) {
        if (!lookahead_goes_on(lookahead, state))
            continue;
        for (int i = 0; i < self->variables.count; i++)
            variable_put(&lookahead->model->variables.items[self->variables.items[i]], look,
                         value_in(lookahead, state, self->variables.items[i]));
        LIST_RESERVE(firsts, looks.count + 1);
        firsts.items[looks.count] = state;
        self->observations[state] = firsts.items[states_intern(&looks, look)];
    }
    free(firsts.items);
    free(look);
    states_clear(&looks);
}

static void add_missing(const struct observer *self, struct set *actions, int state, int other)
{
    const int *options = lookahead_options(self->lookahead, state, self->agent);
    for (int i = 1; i <= *options; i++)
        if (!may_do(self, other, options[i]))
            set_add(actions, options[i]);
}

struct observer observer_new(const struct lookahead *lookahead, int agent)
{
    const int states = lookahead->graph->states.count;
    struct observer self = {
        .lookahead = lookahead, .agent = agent, .observations = memory_new(states, sizeof(int))};
    const int_list *seen = &lookahead->model->agents.items[agent].seen;
    struct set *changing = set_new(lookahead->model->variables.count);
    for (int state = 1; state < states; state++)
        for (int i = 0; lookahead_goes_on(lookahead, state) && i < seen->count; i++)
            if (value_in(lookahead, state, seen->items[i]) !=
                value_in(lookahead, 0, seen->items[i]))
                set_add(changing, seen->items[i]);
    SET_EACH(variable, changing)
        LIST_PUSH(self.variables, variable);
    free(changing);
    group_by_values(&self);

    /* An action reveals something if only some states of a group offer it. */
    struct set *revealing = set_new(model_action_count(lookahead->model, agent));
    for (int state = 0; state < states; state++) {
        if (lookahead_goes_on(lookahead, state) && self.observations[state] != state) {
            add_missing(&self, revealing, state, self.observations[state]);
            add_missing(&self, revealing, self.observations[state], state);
        }
    }
    /* To wait is possible just when nothing else is. */
    set_remove(revealing, 0);
    SET_EACH(action, revealing)
        LIST_PUSH(self.revealing, action);
    free(revealing);

    /* Each of them splits the groups. The new ones are numbered after all the states. */
    struct map parts = {0};
    for (int state = 0; state < states; state++)
        for (int i = 0; lookahead_goes_on(lookahead, state) && i < self.revealing.count; i++)
            if (may_do(&self, state, self.revealing.items[i]))
                self.observations[state] =
                    map_intern(&parts, map_pair(self.observations[state], i), states + parts.count);
    map_free(&parts);

    /* A start where the game has ended has no observation. */
    for (int start = 0, first = -1; start < lookahead->graph->starts.count; start++) {
        if (!lookahead_goes_on(lookahead, start))
            continue;
        first = first < 0 ? start : first;
        self.tells_starts_apart |= self.observations[start] != self.observations[first];
    }
    return self;
}

void observer_free(struct observer *self)
{
    free(self->variables.items);
    free(self->revealing.items);
    free(self->observations);
}

bool observer_write(FILE *out, const struct observer *self, int state, int earlier)
{
    const struct model *model = self->lookahead->model;
    int written = 0;
    for (int i = 0; i < self->variables.count; i++) {
        const int variable = self->variables.items[i];
        const int64_t value = value_in(self->lookahead, state, variable);
        if (earlier >= 0 && value == value_in(self->lookahead, earlier, variable))
            continue;
        fputs(written++ ? FEATURE_JOINT : "", out);
        feature_write_value(out, model, variable, value);
    }
    for (int i = 0; i < self->revealing.count; i++) {
        const bool possible = may_do(self, state, self->revealing.items[i]);
        if (earlier >= 0 && possible == may_do(self, earlier, self->revealing.items[i]))
            continue;
        fputs(written++ ? FEATURE_JOINT : "", out);
        feature_write_option(out, model, self->agent, self->revealing.items[i], possible);
    }
    return written > 0;
}
