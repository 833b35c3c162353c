/* The cheapest winner of a vote, by Nemhauser and Ullmann's dynamic programme for the knapsack.
 *
 * The members are taken in turn. For each size, a list holds the coalitions of those so far that no
 * other beats in both weight and cost, so along it both rise. Weight beyond the highest quota
 * counts for nothing, and the sizes from which on the quota stays the same share one list. */
#include "../oracles/vote/vote.h"
#include "direct.h"
#include "entente/base/guard.h"

enum {
    MOST_LINKS = 500000000,
    FEW_POINTS = 10000, /* to merge so many is quicker than to ask whether they fit */
};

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
    struct direct direct;
    struct circuit *circuit;
    const struct terms *terms;
    const struct set *in;
    struct vote *vote;  /* among those who are left open */
    LIST(front) fronts; /* the last also has the larger coalitions */
    int member;         /* the next, from the heaviest down */
    LIST(struct link) links;
};

static void clear_fronts(struct knapsack *self)
{
    while (self->fronts.count > 0)
        free(self->fronts.items[--self->fronts.count].items);
}

static void begin(struct direct *direct, const struct set *in, const struct set *out)
{
    struct knapsack *self = (struct knapsack *)direct;
    clear_fronts(self);
    DISCARD(vote_free, self->vote);
    const struct vote *vote = self->vote = vote_among(self->circuit, in, out);
    self->in = in;
    self->member = vote->count - 1;
    self->links.count = 0;
    do
        LIST_PUSH(self->fronts, (front){0});
    while (vote->quotas[self->fronts.count - 1] != vote->quotas[vote->count]);
    LIST_PUSH(self->fronts.items[0], (struct point){.link = -1});
}

static void free_knapsack(struct direct *direct)
{
    struct knapsack *self = (struct knapsack *)direct;
    clear_fronts(self);
    vote_free(self->vote);
    circuit_release(self->circuit);
    free(self->fronts.items);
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
static void merge(struct knapsack *self, front *into, front others)
{
    const front old = *into;
    front merged = {0};
    const struct point end = {.cost = INT64_MAX};
    for (int i = 0, j = 0; i < old.count || j < others.count;) {
        const struct point own = i < old.count ? old.items[i] : end;
        const struct point other = j < others.count ? joined(self, others.items[j]) : end;
        const bool is_old =
            own.cost != other.cost ? own.cost < other.cost : own.weight >= other.weight;
        struct point point = is_old ? own : other;
        i += is_old;
        j += !is_old;
        if (merged.count > 0 && point.weight <= merged.items[merged.count - 1].weight)
            continue;
        if (!is_old) {
            LIST_PUSH(self->links, (struct link){self->member, point.link});
            point.link = self->links.count - 1;
        }
        LIST_PUSH(merged, point);
    }
    free(old.items);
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
    set_assign(winner, self->in);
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
    for (int size = 0; size < self->fronts.count; size++) {
        for (int i = 0; i < self->fronts.items[size].count; i++) {
            const struct point *point = &self->fronts.items[size].items[i];
            if (point->weight >= self->vote->quotas[size] && (!best || point->cost < best->cost))
                best = point;
        }
    }
    if (best)
        read_winner(self, best->link, winner);
    return best ? VERDICT_WINS : VERDICT_LOSES;
}

static enum verdict step(struct direct *direct, struct set *winner)
{
    struct knapsack *self = (struct knapsack *)direct;
    const int last = self->fronts.count - 1;
    if (self->member < 0)
        return conclude(self, winner);
    size_t points = 0;
    for (int size = 0; size < self->fronts.count; size++)
        points += self->fronts.items[size].count;
    if (self->links.count + 2 * points > MOST_LINKS)
        watchdog_refuse("the vote has too many coalitions that differ in weight and cost");
    if (watchdog_poll() ||
        (points > FEW_POINTS && !watchdog_allows(3 * points * sizeof(struct point))))
        return VERDICT_PENDING;
    merge(self, &self->fronts.items[last], self->fronts.items[last]);
    for (int size = last; size > 0; size--)
        merge(self, &self->fronts.items[size], self->fronts.items[size - 1]);
    self->member--;
    return VERDICT_PENDING;
}

struct direct *knapsack_new(struct circuit *circuit, const struct terms *terms)
{
    static const struct direct_ops ops = {.method = "by dynamic programming over the weights",
                                          .begin = begin,
                                          .step = step,
                                          .free = free_knapsack};
    struct vote *vote = vote_among(circuit, terms->demanded, terms->barred);
    if (!vote)
        return NULL;
    struct knapsack *self = memory_new(1, sizeof(*self));
    *self = (struct knapsack){
        .direct.ops = &ops, .circuit = circuit_keep(circuit), .terms = terms, .vote = vote};
    return &self->direct;
}
