/* Whether one choice for each position can win a goal that has memory. That is NP-hard, so this is
 * a search with a budget: choose at the first position that is reached and has no choice yet, and
 * go back once a stage is lost or a cycle is bad. */
#include "entente/base/components.h"
#include "parity_table.h"

enum { MOST_STAGES = 5000, BUDGET = 20000000, WORK_PER_MOVE = 10 };

struct search {
    struct strategy_table *table;
    int_list choices; /* by position, or -1 */
    long budget;

    /* For a stage and a choice: how many stages follow, or -1 if it loses; and then those. */
    struct map fan_numbers;
    int_list fans;

    /* What the choices so far reach, as a graph. */
    int_list reached, first, targets;
    int_list hopeful; /* the places where the play may end, has no choice yet, or does not await
                         fairness */
    struct map places;
};

static const int *fan_of(struct search *self, int stage, int choice)
{
    struct strategy_table *table = self->table;
    const int head = map_intern(&self->fan_numbers, map_pair(stage, choice), self->fans.count);
    if (head == self->fans.count) {
        const long before = table->work;
        LIST_PUSH(self->fans, 0);
        const struct aim aim =
            parity_solver_safe_aim(table->parity, table->stages.items[stage].edge);
        const bool is_safe = strategy_table_enter(table, stage) > 0 &&
                             strategy_table_try(table, stage, choice, &aim, &self->fans);
        self->fans.items[head] = is_safe ? self->fans.count - head - 1 : -1;
        self->budget -= WORK_PER_MOVE * (table->work - before);
        table->work = before;
    }
    while (self->choices.count < table->positions.count)
        LIST_PUSH(self->choices, -1);
    return self->fans.items + head;
}

static int place_of(struct search *self, int stage)
{
    const int place = map_intern(&self->places, (uint64_t)stage, self->reached.count);
    if (place == self->reached.count)
        LIST_PUSH(self->reached, stage);
    return place;
}

/* Returns false if a choice loses. Sets the first stage without one, or -1. */
static bool reach(struct search *self, int *open)
{
    const struct strategy_table *table = self->table;
    map_free(&self->places);
    self->reached.count = self->first.count = self->targets.count = self->hopeful.count = 0;
    *open = -1;
    for (int stage = 0; stage < table->start_count; stage++)
        place_of(self, stage);
    for (int i = 0; i < self->reached.count; i++) {
        const int stage = self->reached.items[i];
        const int choice = self->choices.items[table->stages.items[stage].position];
        const int *fan = choice < 0 ? &(int){0} : fan_of(self, stage, choice);
        if (*fan < 0)
            return false;
        *open = choice < 0 && *open < 0 ? stage : *open;
        LIST_PUSH(self->first, self->targets.count);
        bool is_hopeful = choice < 0 || !table->stages.items[stage].edge->awaits;
        for (int j = 1; j <= *fan; j++) {
            if (fan[j] == STAGE_OVER)
                is_hopeful = true;
            else
                LIST_PUSH(self->targets, place_of(self, fan[j]));
        }
        if (is_hopeful)
            LIST_PUSH(self->hopeful, i);
        self->budget -= *fan + 1;
    }
    LIST_PUSH(self->first, self->targets.count);
    return true;
}

static int priority_at(const struct search *self, int place)
{
    return self->table->stages.items[self->reached.items[place]].edge->priority;
}

/* One whose highest priority is this. Stages above it are cut off by sending their edges home. */
static bool has_cycle_of(struct search *self, int priority)
{
    int *targets = memory_new(self->targets.count, sizeof(int));
    for (int place = 0; place < self->reached.count; place++)
        for (int i = self->first.items[place]; i < self->first.items[place + 1]; i++)
            targets[i] = priority_at(self, place) > priority ? place : self->targets.items[i];
    int *components = components_find(self->reached.count, self->first.items, targets);
    bool found = false;
    for (int place = 0; place < self->reached.count; place++)
        for (int i = self->first.items[place]; i < self->first.items[place + 1]; i++)
            found |=
                priority_at(self, place) == priority && components[targets[i]] == components[place];
    self->budget -= self->targets.count + self->reached.count;
    free(components);
    free(targets);
    return found;
}

static bool has_bad_cycle(struct search *self)
{
    int highest = 0;
    for (int place = 0; place < self->reached.count; place++)
        highest = priority_at(self, place) > highest ? priority_at(self, place) : highest;
    for (int priority = 1; priority <= highest; priority += 2)
        if (has_cycle_of(self, priority))
            return true;
    return false;
}

/* A component that cannot be left, and in which every play is unfair. */
static bool has_unfair_trap(struct search *self)
{
    if (self->hopeful.count == self->reached.count)
        return false;
    int *components = components_find(self->reached.count, self->first.items, self->targets.items);
    struct set *traps = set_new(self->reached.count);
    for (int place = 0; place < self->reached.count; place++)
        set_add(traps, components[place]);
    for (int i = 0; i < self->hopeful.count; i++)
        set_remove(traps, components[self->hopeful.items[i]]);
    for (int place = 0; place < self->reached.count; place++)
        for (int i = self->first.items[place]; i < self->first.items[place + 1]; i++)
            if (components[self->targets.items[i]] != components[place])
                set_remove(traps, components[place]);
    const bool found = !set_is_empty(traps);
    self->budget -= self->targets.count + self->reached.count;
    free(traps);
    free(components);
    return found;
}

static enum certainty extend(struct search *self)
{
    struct strategy_table *table = self->table;
    int open = -1;
    if (self->budget < 0 || table->stages.count > MOST_STAGES)
        return UNSURE;
    const bool is_sound = reach(self, &open) && !has_bad_cycle(self) && !has_unfair_trap(self);
    if (!is_sound || open < 0)
        return table->obstacle ? UNSURE : is_sound ? SURELY : SURELY_NOT;
    const int position = table->stages.items[open].position;
    const int count = strategy_table_enter(table, open);
    const int first = table->usual.items[position] < 0 ? 0 : table->usual.items[position];
    enum certainty found = table->obstacle ? UNSURE : SURELY_NOT;
    for (int i = 0; i < count && found == SURELY_NOT; i++) {
        self->choices.items[position] = (first + i) % count;
        found = extend(self);
    }
    if (found != SURELY)
        self->choices.items[position] = -1;
    return found;
}

enum certainty strategy_table_forget(struct strategy_table *self)
{
    struct search search = {.table = self, .budget = BUDGET};
    while (search.choices.count < self->positions.count)
        LIST_PUSH(search.choices, -1);
    const enum certainty found = extend(&search);
    for (int i = 0; found == SURELY && i < search.choices.count; i++)
        self->usual.items[i] = search.choices.items[i];
    self->obstacle = NULL;
    map_free(&search.fan_numbers);
    map_free(&search.places);
    int_list *lists[] = {&search.choices, &search.fans,    &search.reached,
                         &search.first,   &search.targets, &search.hopeful};
    for (int i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
    return found;
}
