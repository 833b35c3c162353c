/* State elimination without subtraction, in Markowitz's order of the least fill.
 *
 * A state's predecessors take over its targets. A loop that this makes is dropped, and the row is
 * later divided by the sum of what remains, so no digits cancel however slowly the chain mixes.
 *
 * By the matrix-tree theorem a value is a ratio of two sums of products, each of which has at most
 * one factor from each row. So a relative error in one row changes it by at most twice that. */
#include "elimination.h"

#include <float.h>

#include "bounds.h"
#include "entente/base/heap.h"

/* About 250 MB of either. */
enum { MOST_REAL_ENTRIES = 1 << 22, MOST_EXACT_ENTRIES = 1 << 19 };

struct entry {
    union number weight;
    int target;
};

struct row {
    union number gain, exit;
    LIST(struct entry) entries;
    int_list sources; /* of which some may be eliminated */
    int source_count; /* of those that are not */
    int64_t key;      /* its least in the queue */
    bool is_eliminated;
};

struct elimination {
    struct arithmetic *arithmetic;
    int count;
    struct row *rows;
    heap queue;
    int *order;
    int queued, eliminated, substituted;
    int *positions; /* from 1, of each target in the row that is being changed; otherwise 0 */
    long entry_count;
    double roundings;
};

struct elimination *elimination_new(struct arithmetic *arithmetic, int count)
{
    const struct elimination self = {.arithmetic = arithmetic,
                                     .count = count,
                                     .rows = memory_new(count, sizeof(struct row)),
                                     .order = memory_new(count, sizeof(int)),
                                     .positions = memory_new(count, sizeof(int))};
    return memory_copy(&self, 1, sizeof(self));
}

void elimination_free(struct elimination *self)
{
    if (!self)
        return;
    for (struct row *row = self->rows; row < self->rows + self->count; row++) {
        number_clear(self->arithmetic, &row->gain);
        number_clear(self->arithmetic, &row->exit);
        for (int i = 0; i < row->entries.count; i++)
            number_clear(self->arithmetic, &row->entries.items[i].weight);
        free(row->entries.items);
        free(row->sources.items);
    }
    free(self->rows);
    free(self->queue.items);
    free(self->order);
    free(self->positions);
    free(self);
}

/* Returns the weight of a new entry, which is 0. */
static union number *add_entry(struct elimination *self, int state, int target)
{
    struct row *row = &self->rows[state];
    LIST_PUSH(row->entries, (struct entry){.target = target});
    LIST_PUSH(self->rows[target].sources, state);
    self->rows[target].source_count++;
    self->entry_count++;
    self->arithmetic->work += 20;
    return &row->entries.items[row->entries.count - 1].weight;
}

void elimination_define(struct elimination *self, int state, const union number *gain,
                        const union number *exit, int count, const int *targets,
                        const union number *weights)
{
    number_add(self->arithmetic, &self->rows[state].gain, gain);
    number_add(self->arithmetic, &self->rows[state].exit, exit);
    for (int i = 0; i < count; i++)
        number_add(self->arithmetic, add_entry(self, state, targets[i]), &weights[i]);
    self->arithmetic->work += 100;
}

static int64_t fill_of(const struct row *row)
{
    return (int64_t)row->source_count * row->entries.count;
}

/* Ties are scattered, so that a path is halved again and again and its fractions stay short. */
static void enqueue(struct elimination *self, int state)
{
    struct row *row = &self->rows[state];
    row->key = fill_of(row);
    heap_push(&self->queue, (struct heap_entry){.key = row->key,
                                                .tie = __builtin_ctz((unsigned)state + 1),
                                                .item = state});
    self->arithmetic->work += 50;
}

/* A state whose fill has grown is queued again only when its turn comes. */
static int next_pivot(struct elimination *self)
{
    for (;;) {
        const struct heap_entry entry = heap_pop(&self->queue);
        const struct row *row = &self->rows[entry.item];
        if (row->is_eliminated || entry.key != row->key)
            continue;
        if (fill_of(row) <= entry.key)
            return entry.item;
        enqueue(self, entry.item);
    }
}

/* Returns false if nothing leaves the state. */
static bool normalize(struct arithmetic *arithmetic, struct row *row)
{
    union number total = {0};
    number_add(arithmetic, &total, &row->exit);
    for (int i = 0; i < row->entries.count; i++)
        number_add(arithmetic, &total, &row->entries.items[i].weight);
    const bool leaves = !number_is_zero(arithmetic, &total);
    if (leaves) {
        number_divide(arithmetic, &row->gain, &total);
        number_divide(arithmetic, &row->exit, &total);
        for (int i = 0; i < row->entries.count; i++)
            number_divide(arithmetic, &row->entries.items[i].weight, &total);
    }
    number_clear(arithmetic, &total);
    return leaves;
}

/* Replaces a state's entry for the pivot by the pivot's own. */
static void bypass(struct elimination *self, int state, int pivot)
{
    struct arithmetic *arithmetic = self->arithmetic;
    struct row *row = &self->rows[state];
    const struct row *through = &self->rows[pivot];
    for (int i = 0; i < row->entries.count; i++)
        self->positions[row->entries.items[i].target] = i + 1;
    const int position = self->positions[pivot] - 1;
    const union number share = row->entries.items[position].weight;

    number_add_product(arithmetic, &row->gain, &share, &through->gain);
    number_add_product(arithmetic, &row->exit, &share, &through->exit);
    for (int i = 0; i < through->entries.count; i++) {
        const struct entry *entry = &through->entries.items[i];
        if (entry->target == state)
            continue;
        const int known = self->positions[entry->target];
        union number *weight =
            known ? &row->entries.items[known - 1].weight : add_entry(self, state, entry->target);
        number_add_product(arithmetic, weight, &share, &entry->weight);
    }

    for (int i = 0; i < row->entries.count; i++)
        self->positions[row->entries.items[i].target] = 0;
    number_clear(arithmetic, &row->entries.items[position].weight);
    row->entries.items[position] = row->entries.items[--row->entries.count];
    arithmetic->work += 10 + row->entries.count;
    if (fill_of(row) < row->key)
        enqueue(self, state);
}

static bool eliminate(struct elimination *self, int pivot)
{
    struct row *row = &self->rows[pivot];
    if (!normalize(self->arithmetic, row))
        return false;
    row->is_eliminated = true;
    self->order[self->eliminated++] = pivot;

    /* Those of the sum and the division, of each change to a source, and of the substitution. */
    self->roundings += (row->source_count + 2.0) * (row->entries.count + 4);
    for (int i = 0; i < row->sources.count; i++)
        if (!self->rows[row->sources.items[i]].is_eliminated)
            bypass(self, row->sources.items[i], pivot);
    for (int i = 0; i < row->entries.count; i++) {
        struct row *target = &self->rows[row->entries.items[i].target];
        target->source_count--;
        if (fill_of(target) < target->key)
            enqueue(self, row->entries.items[i].target);
    }
    return true;
}

/* The states that were eliminated later are the only targets left, and have their values. */
static void substitute(struct elimination *self, int state, union number *values)
{
    const struct row *row = &self->rows[state];
    number_clear(self->arithmetic, &values[state]);
    number_add(self->arithmetic, &values[state], &row->gain);
    for (int i = 0; i < row->entries.count; i++)
        number_add_product(self->arithmetic, &values[state], &row->entries.items[i].weight,
                           &values[row->entries.items[i].target]);
    self->arithmetic->work += 10;
}

enum outcome elimination_step(struct elimination *self, union number *values)
{
    const struct arithmetic *arithmetic = self->arithmetic;
    const long most = arithmetic->is_exact ? MOST_EXACT_ENTRIES : MOST_REAL_ENTRIES;
    const long enough = arithmetic->work + WORK_PER_STEP;
    while (!arithmetic->is_exhausted && self->entry_count <= most) {
        if (self->substituted == self->count)
            return OUTCOME_SOLVED;
        if (arithmetic->work >= enough)
            return OUTCOME_PENDING;
        if (self->queued < self->count)
            enqueue(self, self->queued++);
        else if (self->eliminated == self->count)
            substitute(self, self->order[self->count - ++self->substituted], values);
        else if (!eliminate(self, next_pivot(self)))
            break;
    }
    return OUTCOME_FAILED;
}

double elimination_error(const struct elimination *self)
{
    return expm1(2 * self->roundings * (double)LDBL_EPSILON);
}
