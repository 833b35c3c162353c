/* Local search for hitting sets. It stays just below the ceiling, swapping elements to hit a missed
 * row. Rows gain pressure while they are missed, which drives the search out of local optima. */
#include "entente/coalition/hitting.h"

enum { WORK_PER_STEP = 50000 };

struct walk_row {
    int_list members;
    int hits;
    int missed_at; /* its place in the list of missed rows */
    long pressure;
};

struct walk_element {
    int_list rows;
    long stake; /* the pressure of the rows that only it hits, or that it would newly hit */
    long changed_at;
};

struct hitting_walk {
    const int64_t *weights;
    struct random random;
    LIST(struct walk_row) rows;
    struct walk_element *elements;
    int_list missed;
    struct set *chosen;
    int64_t cost;
    long clock, work;
    long offered_at;
    int last_added, last_removed;
};

struct hitting_walk *hitting_walk_new(int size, const int64_t *weights, uint64_t seed)
{
    struct hitting_walk *walk = memory_new(1, sizeof(*walk));
    *walk = (struct hitting_walk){.weights = weights,
                                  .random = {seed},
                                  .elements = memory_new(size, sizeof(struct walk_element)),
                                  .chosen = set_new(size),
                                  .offered_at = -1,
                                  .last_added = -1,
                                  .last_removed = -1};
    return walk;
}

void hitting_walk_free(struct hitting_walk *walk)
{
    for (int i = 0; i < walk->rows.count; i++)
        free(walk->rows.items[i].members.items);
    for (int i = 0; i < walk->chosen->size; i++)
        free(walk->elements[i].rows.items);
    free(walk->rows.items);
    free(walk->elements);
    free(walk->missed.items);
    free(walk->chosen);
    free(walk);
}

/* Adds to the stakes of those with one in a row: all if it is missed, or its only hitter. */
static void credit(struct hitting_walk *walk, const struct walk_row *row, long amount)
{
    if (row->hits > 1)
        return;
    for (int i = 0; i < row->members.count; i++)
        if (row->hits == 0 || set_has(walk->chosen, row->members.items[i]))
            walk->elements[row->members.items[i]].stake += amount;
    walk->work += row->members.count;
}

static void enter_row(struct hitting_walk *walk, int number)
{
    struct walk_row *row = &walk->rows.items[number];
    credit(walk, row, row->pressure);
    if (row->hits == 0) {
        row->missed_at = walk->missed.count;
        LIST_PUSH(walk->missed, number);
    }
}

static void leave_row(struct hitting_walk *walk, int number)
{
    const struct walk_row *row = &walk->rows.items[number];
    credit(walk, row, -row->pressure);
    if (row->hits == 0) {
        const int moved = walk->missed.items[--walk->missed.count];
        walk->missed.items[row->missed_at] = moved;
        walk->rows.items[moved].missed_at = row->missed_at;
    }
}

void hitting_walk_add(struct hitting_walk *walk, const struct set *core)
{
    struct walk_row row = {.pressure = 1};
    SET_EACH(element, core) {
        LIST_PUSH(row.members, element);
        LIST_PUSH(walk->elements[element].rows, walk->rows.count);
        row.hits += set_has(walk->chosen, element);
    }
    LIST_PUSH(walk->rows, row);
    enter_row(walk, walk->rows.count - 1);
}

static void flip(struct hitting_walk *walk, int element)
{
    const int_list *rows = &walk->elements[element].rows;
    const int change = set_has(walk->chosen, element) ? -1 : 1;
    for (int i = 0; i < rows->count; i++)
        leave_row(walk, rows->items[i]);
    (change > 0 ? set_add : set_remove)(walk->chosen, element);
    *(change > 0 ? &walk->last_added : &walk->last_removed) = element;
    walk->cost += change * walk->weights[element];
    walk->elements[element].changed_at = ++walk->clock;
    for (int i = 0; i < rows->count; i++) {
        walk->rows.items[rows->items[i]].hits += change;
        enter_row(walk, rows->items[i]);
    }
    walk->work += 2L * rows->count + 1;
}

/* Whether an element beats another, by stake for its weight and then by age. `sign` is 1 where a
 * large stake is better, and -1 where a small one is. */
static bool beats(const struct hitting_walk *walk, int element, int other, double sign)
{
    if (other < 0)
        return true;
    const double mine = sign * (double)walk->elements[element].stake * (double)walk->weights[other];
    const double theirs =
        sign * (double)walk->elements[other].stake * (double)walk->weights[element];
    return mine > theirs || (mine == theirs &&
                             walk->elements[element].changed_at < walk->elements[other].changed_at);
}

static int least_useful(struct hitting_walk *walk, int spared)
{
    int best = -1;
    SET_EACH(element, walk->chosen) {
        if (element != spared && beats(walk, element, best, -1))
            best = element;
        walk->work += 2;
    }
    return best < 0 ? spared : best;
}

static void hit_a_missed_row(struct hitting_walk *walk)
{
    const int_list *members =
        &walk->rows.items[walk->missed.items[random_below(&walk->random, walk->missed.count)]]
             .members;
    int best = -1;
    for (int i = 0; i < members->count; i++)
        if (members->items[i] != walk->last_removed && beats(walk, members->items[i], best, 1))
            best = members->items[i];
    flip(walk, best < 0 ? members->items[0] : best);
    for (int i = 0; i < walk->missed.count; i++) {
        struct walk_row *row = &walk->rows.items[walk->missed.items[i]];
        row->pressure++;
        credit(walk, row, 1);
    }
}

/* Makes one move. Returns true instead if the set is a new candidate with nothing to spare. */
static bool move(struct hitting_walk *walk, int64_t ceiling)
{
    if (walk->cost < ceiling && walk->missed.count > 0) {
        hit_a_missed_row(walk);
        return false;
    }
    const int victim =
        least_useful(walk, walk->missed.count > 0 || walk->cost >= ceiling ? walk->last_added : -1);
    if (walk->cost < ceiling && walk->offered_at != walk->clock &&
        (victim < 0 || walk->elements[victim].stake > 0)) {
        walk->offered_at = walk->clock;
        return true;
    }
    if (victim >= 0 && set_has(walk->chosen, victim))
        flip(walk, victim);
    return false;
}

const struct set *hitting_walk_step(struct hitting_walk *walk, int64_t ceiling, long *work)
{
    bool found = false;
    for (walk->work = 0; !found && walk->work < WORK_PER_STEP; walk->work++)
        found = move(walk, ceiling);
    *work += walk->work;
    return found ? walk->chosen : NULL;
}
