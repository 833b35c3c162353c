/* Lookahead as in the planner YAHSP. The steps of the relaxed plan are taken as they become
 * applicable, first those that spoil no other applicable step. When none is, a step is replaced by
 * an applicable action that gives the same literal. Where little interferes, as in transport, this
 * goes a long way for the price of one evaluation. */
#include "plan_lookahead.h"

struct plan_lookahead {
    struct relaxed_task *relaxed;
    const struct task *task;
    struct adjacency givers; /* of each literal, the operators */
    LIST(struct relaxed_step) pending;
    int *demands; /* of each literal: how many applicable steps need it, and the goal */
    int_list ready;
    struct set *next;
};

struct plan_lookahead *plan_lookahead_new(struct relaxed_task *relaxed)
{
    const struct task *task = relaxed->task;
    int *keys = memory_new(relaxed->literals.count, sizeof(int));
    int *givers = memory_new(relaxed->literals.count, sizeof(int));
    int count = 0;
    for (int number = 0; number < relaxed->operators.count; number++) {
        EXTENT_EACH(i, relaxed->operators.items[number].gives) {
            keys[count] = relaxed->literals.items[i];
            givers[count++] = number;
        }
    }
    struct plan_lookahead *self = memory_new(1, sizeof(*self));
    *self = (struct plan_lookahead){
        .relaxed = relaxed,
        .task = task,
        .givers = adjacency_group(literal_of(task->fact_count), keys, givers, count),
        .demands = memory_new(literal_of(task->fact_count), sizeof(int)),
        .next = set_new(task->fact_count)};
    free(keys);
    free(givers);
    return self;
}

void plan_lookahead_free(struct plan_lookahead *self)
{
    adjacency_free(&self->givers);
    free(self->pending.items);
    free(self->demands);
    free(self->ready.items);
    free(self->next);
    free(self);
}

static struct literals needs_of(const struct plan_lookahead *self, int number)
{
    const struct extent needs = self->relaxed->operators.items[number].needs;
    return (struct literals){.items = self->relaxed->literals.items + needs.first,
                             .count = needs.end - needs.first};
}

static void count_demands(struct plan_lookahead *self, struct literals literals, int change)
{
    for (int i = 0; i < literals.count; i++)
        self->demands[literals.items[i]] += change;
}

/* Whether an operator's action undoes what something else demands. */
static bool spoils(struct plan_lookahead *self, int number, const struct set *state)
{
    const struct task *task = self->task;
    bool is_harmful = false;
    EXTENT_EACH(effect, task_effects(task, self->relaxed->operators.items[number].action)) {
        EXTENT_EACH(i, task->effects.items[effect].changes) {
            const int undone = literal_not(task->literals.items[i]);
            is_harmful |= self->demands[undone] > 0 && literal_holds(undone, state);
        }
    }
    return is_harmful;
}

/* The position of the pending step to take next, or -1 if none is applicable. */
static int choose(struct plan_lookahead *self, const struct set *state)
{
    self->ready.count = 0;
    for (int i = 0; i < self->pending.count; i++) {
        const struct literals needs = needs_of(self, self->pending.items[i].number);
        if (!literals_hold(needs, state))
            continue;
        LIST_PUSH(self->ready, i);
        count_demands(self, needs, 1);
    }
    int chosen = -1;
    for (int i = 0; chosen < 0 && i < self->ready.count; i++) {
        const int number = self->pending.items[self->ready.items[i]].number;
        count_demands(self, needs_of(self, number), -1);
        chosen = spoils(self, number, state) ? -1 : self->ready.items[i];
        count_demands(self, needs_of(self, number), 1);
    }
    for (int i = 0; i < self->ready.count; i++)
        count_demands(self, needs_of(self, self->pending.items[self->ready.items[i]].number), -1);
    self->relaxed->work += 5L * self->pending.count + 20L * self->ready.count;
    return chosen < 0 && self->ready.count > 0 ? self->ready.items[0] : chosen;
}

/* Gives the first step that can have one an applicable operator. Returns its position, or -1. */
static int repair(struct plan_lookahead *self, const struct set *state)
{
    for (int i = 0; i < self->pending.count; i++) {
        struct relaxed_step *step = &self->pending.items[i];
        if (literal_holds(step->literal, state))
            continue;
        for (int j = self->givers.first[step->literal]; j < self->givers.first[step->literal + 1];
             j++) {
            const int number = self->givers.items[j];
            self->relaxed->work += 5;
            if (literals_hold(needs_of(self, number), state) && !spoils(self, number, state)) {
                step->number = number;
                return i;
            }
        }
    }
    return -1;
}

static int cheapest_first(const void *a, const void *b)
{
    const struct relaxed_step *first = a;
    const struct relaxed_step *second = b;
    return first->cost != second->cost ? first->cost - second->cost
                                       : first->number - second->number;
}

void plan_lookahead_run(struct plan_lookahead *self, struct set *state, int_list *actions)
{
    const struct task *task = self->task;
    const struct literals goal = task_literals(task, task->goal);
    self->pending.count = 0;
    for (int i = 0; i < self->relaxed->plan.count; i++)
        LIST_PUSH(self->pending, self->relaxed->plan.items[i]);
    if (self->pending.count > 1)
        qsort(self->pending.items, self->pending.count, sizeof(struct relaxed_step),
              cheapest_first);
    count_demands(self, goal, 1);
    while (!literals_hold(goal, state)) {
        int position = choose(self, state);
        position = position >= 0 ? position : repair(self, state);
        if (position < 0)
            break;
        const int action =
            self->relaxed->operators.items[self->pending.items[position].number].action;
        task_apply(task, task->actions.items[action].outcomes.first, state, self->next);
        set_assign(state, self->next);
        LIST_PUSH(*actions, action);
        for (self->pending.count--; position < self->pending.count; position++)
            self->pending.items[position] = self->pending.items[position + 1];
    }
    count_demands(self, goal, -1);
}
