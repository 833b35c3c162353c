/* The bounds of a search, its best winner, and the clauses (nogoods) that it learns for the costs
 * that are not wages, in the manner of logic-based Benders decomposition.
 *
 * Wages grow with a coalition and the price of its plays falls. So for any S between T and D, the
 * total is at least the wages of T, the least extra between the two, and the price for D. That is
 * the combo bound of section 7.2.5. Where it reaches the cutoff, a clause rules all those out. */
#include <assert.h>

#include "seeker.h"

#include "entente/base/guard.h"

static int64_t sum(int64_t a, int64_t b)
{
    return a >= HITTING_INFINITY || b >= HITTING_INFINITY ? HITTING_INFINITY : a + b;
}

static int64_t in_units(const struct seek *seek, int64_t grains)
{
    return grains >= HITTING_INFINITY / seek->terms->grain ? HITTING_INFINITY
                                                           : grains * seek->terms->grain;
}

int64_t seek_cutoff(const struct seek *seek)
{
    if (seek->upper >= HITTING_INFINITY)
        return HITTING_INFINITY;
    return seek->collecting ? seek->upper + 1 : seek->upper - seek->gap;
}

int64_t seek_ceiling(const struct seek *seek)
{
    if (seek->upper >= HITTING_INFINITY)
        return HITTING_INFINITY;
    const int64_t room = seek_cutoff(seek) - seek->terms->floor - seek->least_price;
    return room <= 0 ? 0 : (room + seek->terms->grain - 1) / seek->terms->grain;
}

/* What a clause has ruled out is only known to reach the cutoff. The bound of a saved cube may rest
 * on clauses that are gone. */
static void raise_lower(struct seek *seek, int64_t bound)
{
    const bool has_clauses = seek->clauses.count > 0 || seek->division;
    const int64_t cap = has_clauses && !seek->collecting ? seek_cutoff(seek) : seek->upper;
    if (bound <= seek->lower || cap <= seek->lower || seek->deciding)
        return;
    seek->lower = bound < cap ? bound : cap;
    assert(seek->lower <= seek->upper);
    seek_emit(seek, "bound", NULL, NULL);
}

void seek_raise_bound(struct seek *seek, int64_t wage_bound)
{
    if (wage_bound > seek->offered)
        seek->offered = wage_bound;
    if (seek->cube) {
        seek->cube->bound = wage_bound > seek->cube->bound ? wage_bound : seek->cube->bound;
        return;
    }
    if (wage_bound > seek->wage_bound) {
        seek->last_rise = wage_bound - seek->wage_bound;
        seek->wage_bound = wage_bound;
    }
    raise_lower(seek,
                sum(sum(in_units(seek, seek->wage_bound), seek->terms->floor), seek->least_price));
}

bool seek_raise_hiring_bound(struct seek *seek, int64_t hiring_bound)
{
    const int64_t bound = sum(hiring_bound, seek->least_price);
    raise_lower(seek, bound);
    if (bound >= seek_cutoff(seek) && seek->collecting)
        seek->wage_bound = HITTING_INFINITY;
    return bound < seek_cutoff(seek);
}

/* The combo bound without the price, for those that are still in question. */
static int64_t least_hiring(const struct seek *seek, const struct set *members,
                            const struct set *within)
{
    const int64_t wages = terms_wages(seek->terms, members);
    return sum(in_units(seek, wages > seek->wage_bound ? wages : seek->wage_bound),
               terms_extra(seek->terms, members, within));
}

static int64_t hiring_cost(const struct seek *seek, const struct set *coalition)
{
    return sum(in_units(seek, terms_wages(seek->terms, coalition)),
               terms_extra(seek->terms, coalition, coalition));
}

int64_t seek_least_total(const struct seek *seek, const struct set *coalition)
{
    return sum(hiring_cost(seek, coalition), seek->least_price);
}

static bool too_dear(const struct seek *seek, const struct set *members, const struct set *within,
                     int64_t price)
{
    return sum(least_hiring(seek, members, within), price) >= seek_cutoff(seek);
}

/* Rules out a candidate and as much around it as the bound allows. `price` holds for all of
 * `within`. */
static void add_clause(struct seek *seek, const struct set *candidate, const struct set *within,
                       int64_t price)
{
    assert(set_within(candidate, within));
    struct clause clause = {.members = set_copy(candidate), .core = set_complement(within)};
    if (!too_dear(seek, candidate, within, price)) {
        LIST_PUSH(seek->clauses, clause);
        return;
    }

    /* Upward, agent by agent. Only the least price is known to hold beyond `within`. */
    struct set *larger = set_copy(within);
    for (int agent = 0; price <= seek->least_price && agent < seek->agent_count; agent++) {
        if (set_has(within, agent))
            continue;
        set_add(larger, agent);
        if (too_dear(seek, candidate, larger, price))
            set_remove(clause.core, agent);
        else
            set_remove(larger, agent);
    }

    /* Downward: members without whom it is still too dear are left out of the condition. */
    SET_EACH(agent, candidate) {
        set_remove(clause.members, agent);
        if (!too_dear(seek, clause.members, larger, price))
            set_add(clause.members, agent);
    }
    free(larger);
    LIST_PUSH(seek->clauses, clause);
}

static const struct clause *broken_among(const struct seek *seek, int count,
                                         const struct set *coalition)
{
    for (int i = count - 1; i >= 0; i--)
        if (set_within(seek->clauses.items[i].members, coalition) &&
            !set_meets(seek->clauses.items[i].core, coalition))
            return &seek->clauses.items[i];
    return NULL;
}

const struct clause *seek_broken_clause(const struct seek *seek, const struct set *coalition)
{
    return broken_among(seek, seek->clauses.count, coalition);
}

static bool is_excluded(const struct seek *seek, const struct set *coalition)
{
    return broken_among(seek, seek->exclusions, coalition) != NULL;
}

bool seek_dismisses(struct seek *seek, const struct set *candidate)
{
    if (seek_broken_clause(seek, candidate))
        return true;
    const int64_t total = seek_least_total(seek, candidate);
    if (total < seek_cutoff(seek))
        return false;
    seek_emit(seek, "dismissal", candidate,
              total >= HITTING_INFINITY ? "it is not allowed" : "it costs too much");
    add_clause(seek, candidate, candidate, seek->least_price);
    return true;
}

void seek_offer(struct seek *seek, const struct set *winner, int64_t total, const char *why)
{
    if (total >= seek->upper || seek->deciding || is_excluded(seek, winner))
        return;
    DISCARD(free, seek->best);
    seek->best = set_copy(winner);
    seek->upper = total;
    /* A shard's bound does not hold for a winner from outside it. */
    if (seek->options.shard_count > 1 && seek->lower > total)
        seek->lower = total;
    seek->found_after = seek->checks;
    seek_emit(seek, "improvement", winner, why);
}

/* The price from which the winner and all between it and `larger` would be too dear. */
static void ask_price(struct seek *seek)
{
    struct pricing *pricing = &seek->pricing;
    const int64_t cutoff = seek_cutoff(seek);
    const int64_t hiring = pricing->recruit < 0
                               ? hiring_cost(seek, pricing->winner)
                               : least_hiring(seek, pricing->winner, pricing->larger);
    pricing->enough = cutoff >= HITTING_INFINITY ? cutoff : cutoff - hiring;
    seek->oracle->ops->ask_price(seek->oracle, pricing->larger, pricing->enough);
}

void seek_take_winner(struct seek *seek, const struct set *winner, bool candidate, const char *why)
{
    if (seek->oracle->ops->ask_price) {
        if (candidate) {
            seek->pricing = (struct pricing){
                .winner = set_copy(winner), .larger = set_copy(winner), .recruit = -1};
            ask_price(seek);
        }
        return;
    }
    seek_offer(seek, winner, hiring_cost(seek, winner), why);
    if (candidate && seek->collecting)
        LIST_PUSH(seek->equals, set_copy(winner));
    /* The ceiling alone would let the method propose it again. */
    if (candidate && terms_wages(seek->terms, winner) < seek_ceiling(seek))
        add_clause(seek, winner, winner, 0);
}

void seek_take_found(struct seek *seek, const struct set *winner, const char *why)
{
    knowledge_add_winner(seek->knowledge, winner);
    if (!seek_dismisses(seek, winner))
        seek_take_winner(seek, winner, true, why);
}

/* Prices the winner. If its plays make it too dear, others join it one by one for as long as that
 * stays so, and a single clause then rules out everything in between. */
void seek_work_pricing(struct seek *seek)
{
    struct pricing *pricing = &seek->pricing;
    int64_t price = 0;
    if (!seek->oracle->ops->work_price(seek->oracle, &price))
        return;
    const bool exact = price < pricing->enough;
    if (pricing->recruit < 0) {
        pricing->price = price;
        seek_emit_price(seek, pricing->winner, price, exact);
        if (exact)
            seek_offer(seek, pricing->winner, hiring_cost(seek, pricing->winner) + price,
                       "with the cost of its play");
        if (exact && seek->collecting)
            LIST_PUSH(seek->equals, set_copy(pricing->winner));
    } else if (exact) {
        set_remove(pricing->larger, pricing->recruit); /* it makes the plays cheap enough */
    } else {
        pricing->price = price;
    }

    const bool worth_growing = pricing->price > seek->least_price &&
                               too_dear(seek, pricing->winner, pricing->larger, pricing->price);
    while (worth_growing && ++pricing->recruit < seek->agent_count) {
        if (set_has(pricing->larger, pricing->recruit))
            continue;
        set_add(pricing->larger, pricing->recruit);
        ask_price(seek);
        return;
    }
    add_clause(seek, pricing->winner, pricing->larger, pricing->price);
    free(pricing->winner);
    free(pricing->larger);
    *pricing = (struct pricing){0};
}

/* The least wages in the diagram of winners, or -1. Those whom a reopened search must do without
 * are priced out, since to take them out of a large diagram one by one is far slower. */
static int64_t cheapest_folded(const struct seek *seek, struct set *chosen)
{
    int64_t *wages = memory_copy(seek->wages, seek->agent_count, sizeof(int64_t));
    for (int agent = 0; seek->terms->base && agent < seek->agent_count; agent++)
        if (set_has(seek->terms->barred, agent))
            wages[agent] = HITTING_INFINITY;
    const int64_t least =
        knowledge_cheapest(seek->knowledge, seek->knowledge->winning, wages, chosen);
    free(wages);
    return least < HITTING_INFINITY ? least : -1;
}

/* With plain terms and complete knowledge, the cheapest known winner is the answer. */
void seek_recall_winners(struct seek *seek, const char *why)
{
    const struct knowledge *knowledge = seek->knowledge;
    struct set *folded = set_new(seek->agent_count);
    const struct set *cheapest = NULL;
    int64_t least = 0;
    for (int i = 0; i < knowledge->winners.count; i++) {
        const struct set *winner = knowledge->winners.items[i];
        if (seek->terms->base && set_meets(winner, seek->terms->barred))
            continue;
        const int64_t cost = hiring_cost(seek, winner);
        if ((!cheapest || cost < least) && !is_excluded(seek, winner)) {
            cheapest = winner;
            least = cost;
        }
    }
    const int64_t least_wages = cheapest_folded(seek, folded);
    if (least_wages >= 0 && (!cheapest || hiring_cost(seek, folded) < least))
        cheapest = folded;
    if (cheapest)
        seek_take_winner(seek, cheapest, false, why);
    free(folded);
    if (knowledge->complete)
        seek_raise_bound(seek, least_wages < 0 ? HITTING_INFINITY : least_wages);
}
