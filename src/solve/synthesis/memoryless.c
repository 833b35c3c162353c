/* Whether one choice for each position can win a goal that has memory. That is NP-hard, so this is
 * backtracking with a budget: choose at the first position that is reached and has no choice yet,
 * and go back once a vertex is lost or the choices so far allow a losing cycle. Cycles are found as
 * in a check of a parity automaton for emptiness, by strongly connected components for each odd
 * priority. */
#include "entente/base/components.h"
#include "parity_table.h"

enum { MOST_VERTICES = 5000, BUDGET = 20000000, WORK_PER_MOVE = 10 };

struct search {
    struct parity_table *table;
    int_list choices; /* by position, or -1 */
    long budget;

    /* For a vertex and a choice: how many vertices follow, or -1 if it loses; and then those. */
    struct map successor_heads;
    int_list successors;

    /* What the choices so far reach, as a graph. */
    int_list reached, first, targets;
    int_list hopeful; /* the places where the play may end, has no choice yet, or does not await
                         fairness */
    struct map places;
};

static const int *successors_of(struct search *self, int vertex, int choice)
{
    struct parity_table *table = self->table;
    const int head =
        map_intern(&self->successor_heads, map_pair(vertex, choice), self->successors.count);
    if (head == self->successors.count) {
        const long before = table->work;
        LIST_PUSH(self->successors, 0);
        const struct aim aim =
            parity_solver_safe_aim(table->parity, table->vertices.items[vertex].edge);
        const bool is_safe = parity_table_enter(table, vertex) > 0 &&
                             parity_table_try(table, vertex, choice, &aim, &self->successors);
        self->successors.items[head] = is_safe ? self->successors.count - head - 1 : -1;
        self->budget -= WORK_PER_MOVE * (table->work - before);
        table->work = before;
    }
    while (self->choices.count < table->positions.count)
        LIST_PUSH(self->choices, -1);
    return self->successors.items + head;
}

static int place_of(struct search *self, int vertex)
{
    const int place = map_intern(&self->places, (uint64_t)vertex, self->reached.count);
    if (place == self->reached.count)
        LIST_PUSH(self->reached, vertex);
    return place;
}

/* Returns false if a choice loses. Sets the first vertex without one, or -1. */
static bool reach(struct search *self, int *open)
{
    const struct parity_table *table = self->table;
    map_free(&self->places);
    self->reached.count = self->first.count = self->targets.count = self->hopeful.count = 0;
    *open = -1;
    for (int vertex = 0; vertex < table->start_count; vertex++)
        place_of(self, vertex);
    for (int i = 0; i < self->reached.count; i++) {
        const int vertex = self->reached.items[i];
        const int choice = self->choices.items[table->vertices.items[vertex].position];
        const int *next = choice < 0 ? &(int){0} : successors_of(self, vertex, choice);
        if (*next < 0)
            return false;
        *open = choice < 0 && *open < 0 ? vertex : *open;
        LIST_PUSH(self->first, self->targets.count);
        bool is_hopeful = choice < 0 || !table->vertices.items[vertex].edge->awaits;
        for (int j = 1; j <= *next; j++) {
            if (next[j] == VERTEX_OVER)
                is_hopeful = true;
            else
                LIST_PUSH(self->targets, place_of(self, next[j]));
        }
        if (is_hopeful)
            LIST_PUSH(self->hopeful, i);
        self->budget -= *next + 1;
    }
    LIST_PUSH(self->first, self->targets.count);
    return true;
}

static int priority_at(const struct search *self, int place)
{
    return self->table->vertices.items[self->reached.items[place]].edge->priority;
}

/* One whose highest priority is this. Vertices above it are cut off by sending their edges home. */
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
    struct parity_table *table = self->table;
    int open = -1;
    if (self->budget < 0 || table->vertices.count > MOST_VERTICES)
        return UNSURE;
    const bool is_sound = reach(self, &open) && !has_bad_cycle(self) && !has_unfair_trap(self);
    if (table->table.obstacle)
        return UNSURE;
    if (!is_sound || open < 0)
        return is_sound ? SURELY : SURELY_NOT;

    /* The choice of the strategy with memory is the likeliest, and goes first. */
    const int position = table->vertices.items[open].position;
    const int count = parity_table_enter(table, open);
    const int first = table->usual.items[position] < 0 ? 0 : table->usual.items[position];
    enum certainty found = table->table.obstacle ? UNSURE : SURELY_NOT;
    for (int i = 0; i < count && found == SURELY_NOT; i++) {
        self->choices.items[position] = (first + i) % count;
        found = extend(self);
    }
    if (found != SURELY)
        self->choices.items[position] = -1;
    return found;
}

enum certainty parity_table_find_memoryless(struct parity_table *self)
{
    struct search search = {.table = self, .budget = BUDGET};
    while (search.choices.count < self->positions.count)
        LIST_PUSH(search.choices, -1);
    const enum certainty found = extend(&search);
    for (int i = 0; found == SURELY && i < search.choices.count; i++)
        self->usual.items[i] = search.choices.items[i];
    self->table.obstacle = NULL; /* it was met off the plays of the strategy with memory */
    map_free(&search.successor_heads);
    map_free(&search.places);
    int_list *lists[] = {&search.choices, &search.successors, &search.reached,
                         &search.first,   &search.targets,    &search.hopeful};
    for (int i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
    return found;
}
