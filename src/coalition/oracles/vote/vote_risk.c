/* A dynamic programme over the number and the weight of those who join.
 *
 * A member's measure is read from the distribution of all the others. Taking a member out of the
 * whole distribution would subtract, and lose the small figures. So the members are halved again
 * and again, and each half is counted into the table that serves the other. A table merges the
 * sizes and weights that are past caring about, and those too low for the uncounted to make up. */
#include "vote_risk.h"

#include <assert.h>
#include <math.h>

#include "entente/base/watchdog.h"

enum { MOST_CELLS = 20000000 };

/* The amounts from `least` to `most`, where the last stands for all above it. */
struct span {
    int64_t least, most;
};

/* The distribution of all the members but those from `first` up to `end`. */
struct table {
    int first, end;
    struct span sizes, weights;
    long double *cells;       /* a row for each size */
    long double hopeless;     /* the chance of falling short of the spans */
    int goal_first, goal_end; /* the members that it is to leave out in the end */
};

struct vote_risk {
    const struct vote *vote;
    const struct chance *chances;
    int64_t *sums;              /* of the weights before each member */
    struct span sizes, weights; /* from the least that can pass to the least that always does */
    LIST(struct table) stack;
    long double *measures;
    struct chance passing;
};

static int64_t length(struct span span)
{
    return span.most - span.least + 1;
}

static struct span deciding_sizes(const struct vote *vote)
{
    struct span sizes = {0};
    while (sizes.least < vote->count && vote->quotas[sizes.least] == VOTE_NEVER)
        sizes.least++;
    while (vote->quotas[sizes.most] != vote->quotas[vote->count])
        sizes.most++;
    return sizes;
}

bool vote_risk_suits(const struct vote *vote)
{
    if (vote->count == 0 || vote->quotas[vote->count] == VOTE_NEVER)
        return false;
    const double cells =
        ((double)deciding_sizes(vote).most + 1) * ((double)vote->highest_quota + 1);
    return cells <= MOST_CELLS && cells <= 64 * exp2(vote->count / 2.0);
}

struct vote_risk *vote_risk_new(const struct vote *vote, const struct chance *chances,
                                int agent_count)
{
    assert(vote_risk_suits(vote));
    struct vote_risk *self = memory_new(1, sizeof(*self));
    *self = (struct vote_risk){
        .vote = vote,
        .chances = chances,
        .sums = memory_new(vote->count + 1, sizeof(int64_t)),
        .sizes = deciding_sizes(vote),
        .weights = {.least = vote->quotas[vote->count], .most = vote->highest_quota},
        .measures = memory_new(agent_count, sizeof(long double))};
    for (int member = 0; member < vote->count; member++)
        self->sums[member + 1] = self->sums[member] + vote->weights[member];
    const struct table nobody = {
        .end = vote->count, .goal_end = vote->count, .cells = memory_new(1, sizeof(long double))};
    nobody.cells[0] = 1;
    LIST_PUSH(self->stack, nobody);
    return self;
}

void vote_risk_free(struct vote_risk *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->stack.count; i++)
        free(self->stack.items[i].cells);
    free(self->stack.items);
    free(self->sums);
    free(self->measures);
    free(self);
}

static int64_t capped(int64_t amount, struct span span)
{
    return amount < span.most ? amount : span.most;
}

/* The amounts that matter, when so much of a total is still to come. */
static struct span span_of(struct span deciding, int64_t total, int64_t to_come)
{
    return (struct span){.least = deciding.least > to_come ? deciding.least - to_come : 0,
                         .most = capped(total - to_come, deciding)};
}

/* Adds a share of one table to the next, moved by a size and a weight. */
static void spread(struct table *to, const struct table *from, long double share, int size_step,
                   int64_t weight_step)
{
    long double hopeless = 0;
    const long double *cell = from->cells;
    for (int64_t size = from->sizes.least; size <= from->sizes.most; size++) {
        const int64_t row = capped(size + size_step, to->sizes) - to->sizes.least;
        for (int64_t weight = from->weights.least; weight <= from->weights.most; weight++, cell++) {
            const int64_t column = capped(weight + weight_step, to->weights) - to->weights.least;
            if (row < 0 || column < 0)
                hopeless += *cell;
            else
                to->cells[row * length(to->weights) + column] += share * *cell;
        }
    }
    to->hopeless += share * (from->hopeless + hopeless);
}

static void count_member(const struct vote_risk *self, struct table *table)
{
    const struct vote *vote = self->vote;
    struct table next = *table;
    const int member = next.first < next.goal_first ? next.first++ : --next.end;
    next.sizes = span_of(self->sizes, vote->count, next.end - next.first);
    next.weights = span_of(self->weights, self->sums[vote->count],
                           self->sums[next.end] - self->sums[next.first]);
    const size_t cells = length(next.sizes) * length(next.weights);
    if (!watchdog_allows(cells * sizeof(long double)))
        return;
    next.cells = memory_new(cells, sizeof(long double));
    next.hopeless = 0;
    const struct chance own = self->chances[vote->agents[member]];
    spread(&next, table, own.no, 0, 0);
    spread(&next, table, own.yes, 1, vote->weights[member]);
    free(table->cells);
    *table = next;
}

/* Of the one member that a table leaves out. Any such table gives the chance of passing too. */
static int measure_member(struct vote_risk *self, const struct table *table)
{
    const struct vote *vote = self->vote;
    const int agent = vote->agents[table->first];
    struct chance anyway = {.no = table->hopeless};
    long double decides = 0;
    const long double *cell = table->cells;
    for (int64_t size = table->sizes.least; size <= table->sizes.most; size++) {
        for (int64_t weight = table->weights.least; weight <= table->weights.most; weight++) {
            if (weight >= vote->quotas[size])
                anyway.yes += *cell++;
            else if (weight + vote->weights[table->first] >= vote->quotas[size + 1])
                decides += *cell++;
            else
                anyway.no += *cell++;
        }
    }
    self->measures[agent] = decides;
    self->passing = (struct chance){.yes = anyway.yes + decides * self->chances[agent].yes,
                                    .no = anyway.no + decides * self->chances[agent].no};
    return agent;
}

int vote_risk_step(struct vote_risk *self)
{
    assert(self->stack.count > 0);
    LIST_RESERVE(self->stack, self->stack.count + 1);
    struct table *table = &self->stack.items[self->stack.count - 1];
    if (table->first < table->goal_first || table->end > table->goal_end) {
        count_member(self, table);
        return -1;
    }
    if (table->end - table->first == 1) {
        const int agent = measure_member(self, table);
        free(table->cells);
        self->stack.count--;
        return agent;
    }
    struct table twin = *table;
    twin.cells = memory_copy(table->cells, length(table->sizes) * length(table->weights),
                             sizeof(long double));
    twin.goal_first = table->goal_end = (table->first + table->end) / 2;
    self->stack.items[self->stack.count++] = twin;
    return -1;
}

const long double *vote_risk_result(const struct vote_risk *self, struct chance *passing)
{
    *passing = self->passing;
    return self->stack.count == 0 ? self->measures : NULL;
}
