/* Slices a task to the actions that can be reached and are relevant, and the facts that those both
 * test and change. A literal is relevant if it is in the goal or a relevant action needs it, and an
 * action if it can give a relevant literal. The condition of an effect on a relevant fact is
 * relevant in both signs, since a plan may have to avoid the effect. */
#include "slice.h"

struct slicer {
    const struct task *task;
    const struct relaxed_task *relaxed;
    struct set *literals, *actions; /* that are relevant */
    int_list open;                  /* literals whose consequences are yet to be drawn */
    int *numbers;                   /* of each fact in the slice, or -1 */
    int_list tests, changes;
};

static void mark(struct slicer *self, int literal)
{
    if (set_has(self->literals, literal))
        return;
    set_add(self->literals, literal);
    LIST_PUSH(self->open, literal);
}

static bool can_happen(const struct slicer *self, const struct task_effect *effect)
{
    EXTENT_EACH(i, effect->condition)
        if (!relaxed_task_reached(self->relaxed, self->task->literals.items[i]))
            return false;
    return true;
}

/* For each literal, the effects that can give it. `actions` gets the action of each effect. */
static struct adjacency index_givers(const struct slicer *self, int *actions)
{
    const struct task *task = self->task;
    int_list literals = {0};
    int_list effects = {0};
    for (int action = 0; action < task->actions.count; action++) {
        if (!relaxed_task_fired(self->relaxed, action))
            continue;
        EXTENT_EACH(effect, task_effects(task, action)) {
            actions[effect] = action;
            if (!can_happen(self, &task->effects.items[effect]))
                continue;
            EXTENT_EACH(i, task->effects.items[effect].changes) {
                LIST_PUSH(literals, task->literals.items[i]);
                LIST_PUSH(effects, effect);
            }
        }
    }
    const struct adjacency givers =
        adjacency_group(literal_of(task->fact_count), literals.items, effects.items, effects.count);
    free(literals.items);
    free(effects.items);
    return givers;
}

static void find_relevant(struct slicer *self, struct literals goal)
{
    const struct task *task = self->task;
    int *actions = memory_new(task->effects.count, sizeof(int));
    struct adjacency givers = index_givers(self, actions);
    for (int i = 0; i < goal.count; i++)
        mark(self, goal.items[i]);
    while (self->open.count > 0) {
        const int literal = self->open.items[--self->open.count];
        for (int i = givers.first[literal]; i < givers.first[literal + 1]; i++) {
            const int action = actions[givers.items[i]];
            if (!set_has(self->actions, action))
                EXTENT_EACH(j, task->actions.items[action].precondition)
                    mark(self, task->literals.items[j]);
            set_add(self->actions, action);
        }
        /* The givers of a fact and of its negation lie side by side. */
        const int positive = literal_of(literal_variable(literal));
        for (int i = givers.first[positive]; i < givers.first[positive + 2]; i++) {
            EXTENT_EACH(j, task->effects.items[givers.items[i]].condition) {
                mark(self, task->literals.items[j]);
                mark(self, literal_not(task->literals.items[j]));
            }
        }
    }
    adjacency_free(&givers);
    free(actions);
}

/* Numbers the relevant facts that a relevant action can change, and returns their count. */
static int number_facts(struct slicer *self, const struct set *state)
{
    const struct task *task = self->task;
    struct set *changed = set_new(task->fact_count);
    SET_EACH(action, self->actions)
        EXTENT_EACH(effect, task_effects(task, action))
            if (can_happen(self, &task->effects.items[effect]))
                EXTENT_EACH(i, task->effects.items[effect].changes)
                    if (!literal_holds(task->literals.items[i], state))
                        set_add(changed, literal_variable(task->literals.items[i]));
    int count = 0;
    for (int fact = 0; fact < task->fact_count; fact++) {
        const bool is_relevant = set_has(self->literals, literal_of(fact)) ||
                                 set_has(self->literals, literal_not(literal_of(fact)));
        self->numbers[fact] = is_relevant && set_has(changed, fact) ? count++ : -1;
    }
    free(changed);
    return count;
}

/* A test of a fact that is left out always holds, as it can be reached and the fact never changes.
 */
static struct literals renumber(const struct slicer *self, int_list *kept, struct literals literals)
{
    kept->count = 0;
    for (int i = 0; i < literals.count; i++) {
        const int number = self->numbers[literal_variable(literals.items[i])];
        if (number >= 0)
            LIST_PUSH(*kept, literal_of(number) + literal_is_negated(literals.items[i]));
    }
    return literals_of(kept);
}

static void copy_action(struct slicer *self, struct task *slice, int action)
{
    const struct task *task = self->task;
    EXTENT_EACH(outcome, task->actions.items[action].outcomes) {
        EXTENT_EACH(i, task->outcomes.items[outcome]) {
            const struct task_effect *effect = &task->effects.items[i];
            if (can_happen(self, effect))
                task_add_effect(
                    slice, renumber(self, &self->tests, task_literals(task, effect->condition)),
                    renumber(self, &self->changes, task_literals(task, effect->changes)));
        }
        task_end_outcome(slice);
    }
    task_end_action(slice, renumber(self, &self->tests, task_precondition(task, action)));
}

struct task *task_slice(const struct relaxed_task *relaxed, const struct set *state,
                        struct literals goal, int_list *origins)
{
    const struct task *task = relaxed->task;
    struct slicer self = {.task = task,
                          .relaxed = relaxed,
                          .literals = set_new(literal_of(task->fact_count)),
                          .actions = set_new(task->actions.count),
                          .numbers = memory_new(task->fact_count, sizeof(int))};
    find_relevant(&self, goal);
    struct task *slice = task_new(number_facts(&self, state));
    SET_EACH(fact, state)
        if (self.numbers[fact] >= 0)
            set_add(slice->start, self.numbers[fact]);
    slice->goal = task_add_literals(slice, renumber(&self, &self.tests, goal));
    origins->count = 0;
    SET_EACH(action, self.actions) {
        copy_action(&self, slice, action);
        LIST_PUSH(*origins, action);
    }
    void *const blocks[] = {self.literals, self.actions,     self.open.items,
                            self.numbers,  self.tests.items, self.changes.items};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return slice;
}
