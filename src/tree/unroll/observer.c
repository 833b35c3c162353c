/* An agent's indistinguishability relation, by partition refinement. States are grouped by the
 * variables that it sees, and then split by the actions that it has: an agent knows those, so where
 * they depend on something hidden, they are part of what it observes. */
#include "observer.h"
#include "entente/base/watchdog.h"
#include "entente/game/features.h"

static int64_t value_in(const struct lookahead *lookahead, int state, int variable)
{
    return variable_get(&lookahead->model->variables.items[variable],
                        states_at(&lookahead->states, state));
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
    struct states looks = {.words = lookahead->states.words};
    uint64_t *look = memory_new(looks.words, sizeof(*look));
    int_list firsts = {0};
    for (int state = 0; state < lookahead->states.count; state++) {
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

int observer_history(struct observer *self, int past, int state)
{
    return map_intern(&self->records, map_pair(past, self->observations[state]),
                      self->records.count + 1);
}

int observer_past(struct observer *self, int history, int action)
{
    return map_intern(&self->records, map_pair(history, action), self->records.count + 1);
}

/* The features are the variables and then the revealing actions. One more stands for any of them.
 */
static int feature_count(const struct observer *self)
{
    return self->variables.count + self->revealing.count;
}

static int64_t feature_in(const struct observer *self, int state, int feature)
{
    return feature < self->variables.count
               ? value_in(self->lookahead, state, self->variables.items[feature])
               : may_do(self, state, self->revealing.items[feature - self->variables.count]);
}

struct foresight {
    struct map examples; /* by past: the first state that followed it */
    struct map visited;  /* pairs of a past and a state */
};

/* Notes in which features the states after a past differ, for all the plays that go on from here.
 */
static void foresee(struct observer *self, struct foresight *foresight, int past, int state,
                    int steps)
{
    const struct lookahead *lookahead = self->lookahead;
    const int visits = foresight->visited.count;
    if (steps == 0 || !lookahead_goes_on(lookahead, state) || watchdog_poll() ||
        map_intern(&foresight->visited, map_pair(past, state), visits) < visits)
        return;
    const int example = map_intern(&foresight->examples, (uint64_t)past, state);
    if (self->observations[example] != self->observations[state]) {
        map_intern(&self->unforeseen, map_pair(past, feature_count(self)), 0);
        for (int feature = 0; feature < feature_count(self); feature++)
            if (feature_in(self, example, feature) != feature_in(self, state, feature))
                map_intern(&self->unforeseen, map_pair(past, feature), 0);
    }
    const int history = observer_history(self, past, state);
    for (int move = 0; steps > 1 && move < lookahead->menus.items[state].moves; move++) {
        const int next =
            observer_past(self, history, lookahead_action(lookahead, state, move, self->agent));
        int count = 0;
        const struct transition *outcomes = lookahead_outcomes(lookahead, state, move, &count);
        for (int i = 0; i < count; i++)
            foresee(self, foresight, next, outcomes[i].target, steps - 1);
    }
}

struct observer observer_new(const struct lookahead *lookahead, int agent, int horizon)
{
    const int states = lookahead->states.count;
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

    struct foresight foresight = {0};
    for (int start = 0; start < lookahead->starts; start++)
        foresee(&self, &foresight, 0, start, horizon);
    map_free(&foresight.examples);
    map_free(&foresight.visited);
    return self;
}

void observer_free(struct observer *self)
{
    free(self->variables.items);
    free(self->revealing.items);
    free(self->observations);
    map_free(&self->records);
    map_free(&self->unforeseen);
}

bool observer_is_unsure(const struct observer *self, int past)
{
    return map_find(&self->unforeseen, map_pair(past, feature_count(self))) >= 0;
}

static void write_feature(FILE *out, const struct observer *self, int state, int feature)
{
    const struct model *model = self->lookahead->model;
    const int64_t value = feature_in(self, state, feature);
    if (feature < self->variables.count)
        feature_write_value(out, model, self->variables.items[feature], value);
    else
        feature_write_option(out, model, self->agent,
                             self->revealing.items[feature - self->variables.count], value);
}

bool observer_write(FILE *out, const struct observer *self, int state)
{
    for (int feature = 0; feature < feature_count(self); feature++) {
        fputs(feature ? FEATURE_JOINT : "", out);
        write_feature(out, self, state, feature);
    }
    return feature_count(self) > 0;
}

bool observer_write_news(FILE *out, const struct observer *self, const char *prefix, int past,
                         int state, int earlier)
{
    int written = 0;
    for (int feature = 0; feature < feature_count(self); feature++) {
        if (map_find(&self->unforeseen, map_pair(past, feature)) < 0 ||
            (earlier >= 0 &&
             feature_in(self, state, feature) == feature_in(self, earlier, feature)))
            continue;
        fputs(written++ ? FEATURE_JOINT : prefix, out);
        write_feature(out, self, state, feature);
    }
    return written > 0;
}
