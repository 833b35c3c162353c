/* Negotiation (section 4.2): sequential single-item auctions, after the market economy of Zlot and
 * others (2002). Each agent draws targets at random, and auctions its own one at a time. A bid is
 * the unexplored area at the target over what it would add to the bidder's tour (Equation 6).
 *
 * A bid depends only on that tour and on what has been told to all, so there is no coordinator, and
 * a death loses only one tour. */
#include <assert.h>

#include "strategies.h"
#include "tour.h"

struct trader {
    struct random random;
    point_list tour;
    struct point goal; /* the target that the allowance is for */
    double allowance;  /* of the way that it may still go for that */
    bool wants_sale;
};

struct market {
    int count;
    struct trader *traders;
    int seller; /* those before it have had their turn in this step */
    int next;   /* the place in its tour of the target to offer; -1 before a round */
    int rounds;
};

static void *begin(const struct team *team, uint64_t seed)
{
    struct market *self = memory_new(1, sizeof(*self));
    *self = (struct market){.count = team->count,
                            .traders = memory_new(team->count, sizeof(struct trader)),
                            .next = -1};
    for (int agent = 0; agent < team->count; agent++)
        self->traders[agent] =
            (struct trader){.random = {random_mix(random_mix(seed) + agent + 1)}, .goal = {-1, -1}};
    return self;
}

static void end(void *state)
{
    struct market *self = state;
    for (int agent = 0; agent < self->count; agent++)
        free(self->traders[agent].tour.items);
    free(self->traders);
    free(self);
}

static void insert_target(struct trader *trader, const struct team *team, struct point start,
                          struct point target)
{
    tour_insert(&trader->tour, tour_cheapest_insertion(team, start, &trader->tour, target).place,
                target);
}

static void refill(struct trader *trader, const struct team *team, int agent)
{
    while (trader->tour.count < team->tuning.refill) {
        const int x = random_below(&trader->random, team->explored.width);
        insert_target(trader, team, team->poses[agent].at,
                      (struct point){x, random_below(&trader->random, team->explored.height)});
    }
}

/* Puts the targets that are left in order, by inserting each anew. */
static void reorder(struct trader *trader, const struct team *team, int agent)
{
    const int count = trader->tour.count;
    for (trader->tour.count = 0; trader->tour.count < count;)
        insert_target(trader, team, team->poses[agent].at, trader->tour.items[trader->tour.count]);
}

/* First price, sealed bids. A tie stays with the seller, or else goes to the first bidder. */
static void hold_auction(struct market *self, const struct team *team, struct auction *auction)
{
    point_list *tour = &self->traders[self->seller].tour;
    const struct point target = tour->items[self->next];
    const double revenue =
        (double)bitmap_count_clear(&team->explored, box_around(target, team->tuning.reach));
    /* The reserve price is the seller's own profit. */
    double highest =
        profit_of(revenue, tour_cost_of(team, team->poses[self->seller].at, tour, self->next));
    int place = 0;
    *auction = (struct auction){.seller = self->seller,
                                .winner = self->seller,
                                .target = target,
                                .revenue = revenue,
                                .reserve = highest,
                                .bids = auction->bids};
    for (int agent = 0; agent < team->count; agent++) {
        const point_list *own = &self->traders[agent].tour;
        auction->bids[agent] = NAN;
        if (agent == self->seller || !team->is_alive[agent] || own->count >= team->tuning.hold)
            continue;
        const struct insertion insertion =
            tour_cheapest_insertion(team, team->poses[agent].at, own, target);
        auction->bids[agent] = profit_of(revenue, insertion.cost);
        if (auction->bids[agent] > highest) {
            highest = auction->bids[agent];
            auction->winner = agent;
            place = insertion.place;
        }
    }
    if (auction->winner == self->seller) {
        self->next++;
        return;
    }
    tour_remove(tour, self->next);
    tour_insert(&self->traders[auction->winner].tour, place, target);
}

/* Whether the seller has another target to offer. One that has sold all draws more, but keeps those
 * that it draws after its last round. */
static bool has_offer(struct market *self, const struct team *team)
{
    struct trader *trader = &self->traders[self->seller];
    if (self->next < 0 || trader->tour.count == 0) {
        refill(trader, team, self->seller);
        self->next = self->rounds++ < team->tuning.rounds ? 0 : trader->tour.count;
    }
    return self->next < trader->tour.count;
}

/* Drops the first target if it is reached, or has been sought too long. */
static void drop_finished_target(struct trader *trader, const struct team *team, int agent)
{
    const struct point *first = trader->tour.items;
    if (trader->tour.count > 0 &&
        (point_distance(team->poses[agent].at, *first) <= team->tuning.arrival ||
         (trader->allowance < 0 && point_distance(trader->goal, *first) == 0))) {
        tour_remove(&trader->tour, 0);
        trader->wants_sale = true;
    }
    trader->wants_sale |= trader->tour.count == 0 || team->step == 0;
}

/* An agent sells when it has finished a target. The turn is kept in the market, since each auction
 * is an event of its own, after which this is called again. */
static bool deliberate(void *state, const struct team *team, struct auction *auction)
{
    struct market *self = state;
    for (; self->seller < team->count; self->seller++) {
        struct trader *trader = &self->traders[self->seller];
        if (!team->is_alive[self->seller])
            continue;
        if (self->next < 0)
            drop_finished_target(trader, team, self->seller);
        if (!trader->wants_sale)
            continue;
        if (has_offer(self, team)) {
            hold_auction(self, team, auction);
            return true;
        }
        reorder(trader, team, self->seller);
        trader->wants_sale = false;
        self->next = -1;
        self->rounds = 0;
    }
    self->seller = 0;
    return false;
}

/* An agent that is stuck uses up its allowance too. */
static struct wish wish(void *state, const struct team *team, int agent)
{
    struct trader *trader = &((struct market *)state)->traders[agent];
    assert(trader->tour.count > 0);
    const struct point target = trader->tour.items[0];
    const struct wish towards = wish_for(&team->poses[agent], target);
    if (target.x != trader->goal.x || target.y != trader->goal.y) {
        trader->goal = target;
        trader->allowance = team->tuning.patience * towards.distance + team->tuning.slack;
    }
    trader->allowance -= team->tuning.speed;
    return towards;
}

static void add_route(const void *state, int agent, point_list *route)
{
    const point_list *tour = &((const struct market *)state)->traders[agent].tour;
    for (int i = 0; i < tour->count; i++)
        LIST_PUSH(*route, tour->items[i]);
}

const struct exploration_strategy explore_negotiation = {.name = "negotiation",
                                                         .shares = true,
                                                         .begin = begin,
                                                         .end = end,
                                                         .deliberate = deliberate,
                                                         .wish = wish,
                                                         .add_route = add_route};
