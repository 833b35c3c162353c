/* The cheapest winner of a vote, by Nemhauser and Ullmann's dynamic programme for the knapsack.
 *
 * The members are taken in turn. For each size, a list holds the coalitions of those so far that no
 * other beats in both weight and cost, so along it both rise. Weight beyond the highest quota
 * counts for nothing, and the sizes from which on the quota stays the same share one list. */
#include "entente/base/watchdog.h"
#include "vote.h"

enum { MOST_LINKS = 500000000 };

/* A coalition as a chain: a member, and the link of the others or -1. */
struct link {
    int member, rest;
};

struct point {
    int64_t weight, cost;
    int link;
};

typedef LIST(struct point) front;

struct knapsack {
    const struct vote *vote;
    const struct terms *terms;
    front *fronts;
    int last_size; /* whose list also has the larger coalitions */
    int member;    /* the next, from the heaviest down */
    LIST(struct link) links;
};

struct knapsack *knapsack_new(const struct vote *vote, const struct terms *terms)
{
    struct knapsack *self = memory_new(1, sizeof(*self));
    *self = (struct knapsack){.vote = vote, .terms = terms, .member = vote->count - 1};
    while (vote->quotas[self->last_size] != vote->quotas[vote->count])
        self->last_size++;
    self->fronts = memory_new(self->last_size + 1, sizeof(front));
    LIST_PUSH(self->fronts[0], (struct point){.link = -1});
    return self;
}

void knapsack_free(struct knapsack *self)
{
    if (!self)
        return;
    for (int size = 0; size <= self->last_size; size++)
        free(self->fronts[size].items);
    free(self->fronts);
    free(self->links.items);
    free(self);
}

static struct point joined(const struct knapsack *self, struct point point)
{
    const struct vote *vote = self->vote;
    point.weight += vote->weights[self->member];
    point.weight = point.weight < vote->highest_quota ? point.weight : vote->highest_quota;
    point.cost += self->terms->wages[vote->agents[self->member]];
    return point;
}

/* Merges into a list the coalitions of another, each joined by the member in hand. */
static void merge(struct knapsack *self, front *into, const front *others)
{
    front merged = {0};
    for (int i = 0, j = 0; i < into->count || j < others->count;) {
        struct point point = j < others->count ? joined(self, others->items[j]) : into->items[i];
        const bool is_old = j == others->count ||
                            (i < into->count && (into->items[i].cost != point.cost
                                                     ? into->items[i].cost < point.cost
                                                     : into->items[i].weight >= point.weight));
        if (is_old)
            point = into->items[i++];
        else
            j++;
        if (merged.count > 0 && point.weight <= merged.items[merged.count - 1].weight)
            continue;
        if (!is_old) {
            LIST_PUSH(self->links, (struct link){self->member, point.link});
            point.link = self->links.count - 1;
        }
        LIST_PUSH(merged, point);
    }
    free(into->items);
    *into = merged;
}

/* A member who costs nothing may have come along without being needed. */
static void read_winner(const struct knapsack *self, int link, struct set *winner)
{
    const struct vote *vote = self->vote;
    int size = 0;
    int64_t weight = 0;
    for (int at = link; at >= 0; at = self->links.items[at].rest, size++)
        weight += vote->weights[self->links.items[at].member];
    set_assign(winner, self->terms->demanded);
    for (int at = link; at >= 0; at = self->links.items[at].rest) {
        const int member = self->links.items[at].member;
        if (weight - vote->weights[member] < vote->quotas[size - 1]) {
            set_add(winner, vote->agents[member]);
        } else {
            weight -= vote->weights[member];
            size--;
        }
    }
}

static enum verdict conclude(const struct knapsack *self, struct set *winner)
{
    const struct point *best = NULL;
    for (int size = 0; size <= self->last_size; size++) {
        for (int i = 0; i < self->fronts[size].count; i++) {
            const struct point *point = &self->fronts[size].items[i];
            if (point->weight >= self->vote->quotas[size] && (!best || point->cost < best->cost))
                best = point;
        }
    }
    if (best)
        read_winner(self, best->link, winner);
    return best ? VERDICT_WINS : VERDICT_LOSES;
}

enum verdict knapsack_step(struct knapsack *self, struct set *winner, long *work)
{
    if (self->member < 0)
        return conclude(self, winner);
    size_t points = 0;
    for (int size = 0; size <= self->last_size; size++)
        points += self->fronts[size].count;
    if (self->links.count + 2 * points > MOST_LINKS)
        watchdog_refuse("the vote has too many coalitions that differ in weight and cost");
    if (watchdog_poll() || !watchdog_allows(3 * points * sizeof(struct point)))
        return VERDICT_PENDING;
    merge(self, &self->fronts[self->last_size], &self->fronts[self->last_size]);
    for (int size = self->last_size; size > 0; size--)
        merge(self, &self->fronts[size], &self->fronts[size - 1]);
    self->member--;
    *work += 10 * (long)points;
    return VERDICT_PENDING;
}
