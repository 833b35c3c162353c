/* Row-weighting local search for hitting sets, after RWLS for set covering (Gao and others, 2015).
 * It stays just below the ceiling, swapping elements to hit a missed row. A row's penalty grows
 * while it is missed, which drives the search out of local optima, and the last element added or
 * removed is tabu. */
#include <assert.h>

#include "entente/coalition/hitting.h"

enum { WORK_PER_STEP = 50000 };

struct local_row {
    int_list members;
    int hits;
    int missed_at; /* its place in the list of missed rows */
    long penalty;
};

struct local_element {
    int_list rows;
    long score; /* the penalty of the rows that only it hits, or that it would newly hit */
    long changed_at;
};

struct local_search {
    const int64_t *weights;
    struct random random;
    LIST(struct local_row) rows;
    struct local_element *elements;
    int_list missed;
    struct set *chosen;
    int64_t cost;
    long clock, work;
    long offered_at;
    int last_added, last_removed;
};

struct local_search *local_search_new(int size, const int64_t *weights, uint64_t seed)
{
    struct local_search *self = memory_new(1, sizeof(*self));
    *self = (struct local_search){.weights = weights,
                                  .random = {seed},
                                  .elements = memory_new(size, sizeof(struct local_element)),
                                  .chosen = set_new(size),
                                  .offered_at = -1,
                                  .last_added = -1,
                                  .last_removed = -1};
    return self;
}

void local_search_free(struct local_search *self)
{
    for (int i = 0; i < self->rows.count; i++)
        free(self->rows.items[i].members.items);
    for (int i = 0; i < self->chosen->size; i++)
        free(self->elements[i].rows.items);
    free(self->rows.items);
    free(self->elements);
    free(self->missed.items);
    free(self->chosen);
    free(self);
}

/* Adds to the scores of those whom a row concerns: all if it is missed, or its only hitter. */
static void credit(struct local_search *self, const struct local_row *row, long amount)
{
    if (row->hits > 1)
        return;
    for (int i = 0; i < row->members.count; i++)
        if (row->hits == 0 || set_has(self->chosen, row->members.items[i]))
            self->elements[row->members.items[i]].score += amount;
    self->work += row->members.count;
}

static void enter_row(struct local_search *self, int number)
{
    struct local_row *row = &self->rows.items[number];
    credit(self, row, row->penalty);
    if (row->hits == 0) {
        row->missed_at = self->missed.count;
        LIST_PUSH(self->missed, number);
    }
}

static void leave_row(struct local_search *self, int number)
{
    const struct local_row *row = &self->rows.items[number];
    credit(self, row, -row->penalty);
    if (row->hits == 0) {
        const int moved = self->missed.items[--self->missed.count];
        self->missed.items[row->missed_at] = moved;
        self->rows.items[moved].missed_at = row->missed_at;
    }
}

void local_search_add(struct local_search *self, const struct set *core)
{
    assert(!set_is_empty(core));
    struct local_row row = {.penalty = 1};
    SET_EACH(element, core) {
        LIST_PUSH(row.members, element);
        LIST_PUSH(self->elements[element].rows, self->rows.count);
        row.hits += set_has(self->chosen, element);
    }
    LIST_PUSH(self->rows, row);
    enter_row(self, self->rows.count - 1);
}

/* Adds or removes an element. Its rows are taken out of the scores before, and put back after. */
static void flip(struct local_search *self, int element)
{
    const int_list *rows = &self->elements[element].rows;
    const int change = set_has(self->chosen, element) ? -1 : 1;
    for (int i = 0; i < rows->count; i++)
        leave_row(self, rows->items[i]);
    if (change > 0) {
        set_add(self->chosen, element);
        self->last_added = element;
    } else {
        set_remove(self->chosen, element);
        self->last_removed = element;
    }
    self->cost += change * self->weights[element];
    self->elements[element].changed_at = ++self->clock;
    for (int i = 0; i < rows->count; i++) {
        self->rows.items[rows->items[i]].hits += change;
        enter_row(self, rows->items[i]);
    }
    self->work += 2L * rows->count + 1;
}

/* Whether an element beats another, by score for its weight and then by age. `sign` is 1 where a
 * large score is better, and -1 where a small one is. */
static bool beats(const struct local_search *self, int element, int other, double sign)
{
    if (other < 0)
        return true;
    const double mine = sign * (double)self->elements[element].score * (double)self->weights[other];
    const double theirs =
        sign * (double)self->elements[other].score * (double)self->weights[element];
    return mine > theirs || (mine == theirs &&
                             self->elements[element].changed_at < self->elements[other].changed_at);
}

static int least_useful(struct local_search *self, int spared)
{
    int best = -1;
    SET_EACH(element, self->chosen) {
        if (element != spared && beats(self, element, best, -1))
            best = element;
        self->work += 2;
    }
    return best < 0 ? spared : best;
}

static void hit_a_missed_row(struct local_search *self)
{
    const int_list *members =
        &self->rows.items[self->missed.items[random_below(&self->random, self->missed.count)]]
             .members;
    int best = -1;
    for (int i = 0; i < members->count; i++)
        if (members->items[i] != self->last_removed && beats(self, members->items[i], best, 1))
            best = members->items[i];
    flip(self, best < 0 ? members->items[0] : best);
    for (int i = 0; i < self->missed.count; i++) {
        struct local_row *row = &self->rows.items[self->missed.items[i]];
        row->penalty++;
        credit(self, row, 1);
    }
}

/* Makes one move. Returns true instead if the set is a new candidate with nothing to spare. */
static bool move(struct local_search *self, int64_t ceiling)
{
    if (self->cost < ceiling && self->missed.count > 0) {
        hit_a_missed_row(self);
        return false;
    }
    const int victim =
        least_useful(self, self->missed.count > 0 || self->cost >= ceiling ? self->last_added : -1);
    if (self->cost < ceiling && self->offered_at != self->clock &&
        (victim < 0 || self->elements[victim].score > 0)) {
        self->offered_at = self->clock;
        return true;
    }
    if (victim >= 0 && set_has(self->chosen, victim))
        flip(self, victim);
    return false;
}

const struct set *local_search_step(struct local_search *self, int64_t ceiling, long *work)
{
    bool found = false;
    for (self->work = 0; !found && self->work < WORK_PER_STEP; self->work++)
        found = move(self, ceiling);
    *work += self->work;
    return found ? self->chosen : NULL;
}
