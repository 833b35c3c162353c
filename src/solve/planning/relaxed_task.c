/* The additive heuristic by a generalised Dijkstra's algorithm, and the FF heuristic from its best
 * supporters. Each operator counts the literals that it still waits for. */
#include "relaxed_task.h"

#include <assert.h>
#include <string.h>

/* Sums of costs can grow exponentially, and past this they all count alike. */
enum { MOST_COST = 1 << 14, WORK_PER_READER = 3, WORK_PER_LITERAL = 12 };

struct operator_counter {
    int waiting, cost;
};

struct cost_entry {
    int literal, next;
};

/* A bucket queue, whose buckets are linked lists. */
struct cost_queue {
    int heads[MOST_COST + 1]; /* an entry's number plus one */
    LIST(struct cost_entry) entries;
    int highest;
};

static void note_negations(struct relaxed_task *self, struct extent tests)
{
    EXTENT_EACH(i, tests)
        if (literal_is_negated(self->task->literals.items[i]))
            set_add(self->negated, literal_variable(self->task->literals.items[i]));
}

static void append(struct relaxed_task *self, struct extent literals)
{
    EXTENT_EACH(i, literals) {
        const int literal = self->task->literals.items[i];
        if (!literal_is_negated(literal) || set_has(self->negated, literal_variable(literal)))
            LIST_PUSH(self->literals, literal);
    }
}

/* Adds the operator of a conditional effect, or without one that of the action itself. */
static void add_operator(struct relaxed_task *self, int action, const struct task_effect *effect)
{
    const struct task *task = self->task;
    struct relaxed_operator added = {.action = action, .needs.first = self->literals.count};
    append(self, task->actions.items[action].precondition);
    if (effect)
        append(self, effect->condition);
    added.needs.end = added.gives.first = self->literals.count;
    if (effect)
        append(self, effect->changes);
    else
        EXTENT_EACH(i, task_effects(task, action))
            if (task_literals(task, task->effects.items[i].condition).count == 0)
                append(self, task->effects.items[i].changes);
    added.gives.end = self->literals.count;
    LIST_PUSH(self->operators, added);
}

static void index_readers(struct relaxed_task *self)
{
    int *keys = memory_new(self->literals.count, sizeof(int));
    int *readers = memory_new(self->literals.count, sizeof(int));
    int count = 0;
    self->counters = memory_new(self->operators.count, sizeof(*self->counters));
    self->fresh_counters = memory_new(self->operators.count, sizeof(*self->counters));
    for (int number = 0; number < self->operators.count; number++) {
        const struct extent needs = self->operators.items[number].needs;
        self->fresh_counters[number].waiting = needs.end - needs.first;
        if (needs.end == needs.first)
            LIST_PUSH(self->unconditional, number);
        EXTENT_EACH(i, needs) {
            keys[count] = self->literals.items[i];
            readers[count++] = number;
        }
    }
    self->readers = adjacency_group(literal_of(self->task->fact_count), keys, readers, count);
    free(readers);
    free(keys);
}

struct relaxed_task *relaxed_task_new(const struct task *task)
{
    const int literals = literal_of(task->fact_count);
    struct relaxed_task *self = memory_new(1, sizeof(*self));
    *self = (struct relaxed_task){.task = task,
                                  .negated = set_new(task->fact_count),
                                  .queue = memory_new(1, sizeof(struct cost_queue)),
                                  .costs = memory_new(literals, sizeof(int)),
                                  .supporters = memory_new(literals, sizeof(int)),
                                  .work = 10L * task->literals.count};
    note_negations(self, task->goal);
    for (int action = 0; action < task->actions.count; action++)
        note_negations(self, task->actions.items[action].precondition);
    for (int i = 0; i < task->effects.count; i++)
        note_negations(self, task->effects.items[i].condition);
    for (int action = 0; action < task->actions.count; action++)
        add_operator(self, action, NULL);
    for (int action = 0; action < task->actions.count; action++)
        EXTENT_EACH(i, task_effects(task, action))
            if (task_literals(task, task->effects.items[i].condition).count > 0)
                add_operator(self, action, &task->effects.items[i]);
    index_readers(self);
    return self;
}

void relaxed_task_free(struct relaxed_task *self)
{
    if (!self)
        return;
    adjacency_free(&self->readers);
    void *const blocks[] = {self->operators.items,
                            self->literals.items,
                            self->unconditional.items,
                            self->negated,
                            self->counters,
                            self->fresh_counters,
                            self->queue->entries.items,
                            self->queue,
                            self->costs,
                            self->supporters,
                            self->applicable.items,
                            self->plan.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static inline void offer(struct relaxed_task *self, int literal, int cost, int supporter)
{
    struct cost_queue *queue = self->queue;
    if (cost >= self->costs[literal])
        return;
    self->costs[literal] = cost;
    self->supporters[literal] = supporter;
    queue->highest = cost > queue->highest ? cost : queue->highest;
    LIST_PUSH(queue->entries, (struct cost_entry){.literal = literal, .next = queue->heads[cost]});
    queue->heads[cost] = queue->entries.count;
}

static inline void fire(struct relaxed_task *self, int number, int cost)
{
    if (cost == 0 && number < self->task->actions.count)
        LIST_PUSH(self->applicable, number);
    cost = cost < MOST_COST ? cost + 1 : MOST_COST;
    EXTENT_EACH(i, self->operators.items[number].gives)
        offer(self, self->literals.items[i], cost, number);
}

static inline void settle(struct relaxed_task *self, int literal, int cost)
{
    const int *const end = self->readers.items + self->readers.first[literal + 1];
    const int *reader = self->readers.items + self->readers.first[literal];
    self->work += WORK_PER_LITERAL + WORK_PER_READER * (end - reader);
    for (; reader < end; reader++) {
        struct operator_counter *counter = &self->counters[*reader];
        counter->cost = counter->cost + cost < MOST_COST ? counter->cost + cost : MOST_COST;
        if (--counter->waiting == 0)
            fire(self, *reader, counter->cost);
    }
}

static void begin_at(struct relaxed_task *self, const struct set *state)
{
    const int literals = literal_of(self->task->fact_count);
    memset(self->queue->heads, 0, (self->queue->highest + 1) * sizeof(int));
    self->queue->highest = self->queue->entries.count = self->applicable.count = 0;
    memcpy(self->counters, self->fresh_counters, self->operators.count * sizeof(*self->counters));
    for (int literal = 0; literal < literals; literal++)
        self->costs[literal] = RELAXED_UNREACHED;
    self->work += 100 + (self->operators.count + literals) / 2;
    SET_EACH(fact, state)
        offer(self, literal_of(fact), 0, -1);
    SET_EACH(fact, self->negated)
        if (!set_has(state, fact))
            offer(self, literal_not(literal_of(fact)), 0, -1);
    for (int i = 0; i < self->unconditional.count; i++)
        fire(self, self->unconditional.items[i], 0);
}

bool relaxed_task_explore(struct relaxed_task *self, const struct set *state, struct literals goal,
                          bool thorough)
{
    struct cost_queue *queue = self->queue;
    begin_at(self, state);
    /* A literal is final once the queue has come to its cost, and all that is applicable is known
     * after cost 0. */
    int met = 0;
    for (int cost = 0; cost <= queue->highest; cost++) {
        while (cost > 0 && met < goal.count && self->costs[goal.items[met]] <= cost)
            met++;
        if (cost > 0 && met == goal.count && !thorough)
            return true;
        while (queue->heads[cost]) {
            const struct cost_entry entry = queue->entries.items[queue->heads[cost] - 1];
            queue->heads[cost] = entry.next;
            if (self->costs[entry.literal] == cost)
                settle(self, entry.literal, cost);
        }
    }
    while (met < goal.count && relaxed_task_reached(self, goal.items[met]))
        met++;
    return met == goal.count;
}

bool relaxed_task_fired(const struct relaxed_task *self, int number)
{
    return self->counters[number].waiting == 0;
}

/* An operator that is in the plan is marked by a counter below zero. */
static void want(struct relaxed_task *self, int literal)
{
    assert(relaxed_task_reached(self, literal));
    const int number = self->supporters[literal];
    if (number < 0 || self->counters[number].waiting < 0)
        return;
    LIST_PUSH(self->plan, (struct relaxed_step){
                              .cost = self->costs[literal], .number = number, .literal = literal});
    self->counters[number].waiting = -1;
}

int relaxed_task_find_plan(struct relaxed_task *self, struct literals goal)
{
    self->plan.count = 0;
    for (int i = 0; i < goal.count; i++)
        want(self, goal.items[i]);
    for (int step = 0; step < self->plan.count; step++)
        EXTENT_EACH(i, self->operators.items[self->plan.items[step].number].needs)
            want(self, self->literals.items[i]);
    for (int step = 0; step < self->plan.count; step++)
        self->counters[self->plan.items[step].number].waiting = 0;
    self->work += 20L * self->plan.count;
    return self->plan.count;
}
