/* The position-based seeker (section 5.3, Algorithm 5). It makes no checks: the oracle computes the
 * whole winning family, as a fixpoint that gives each position the coalitions that win from it.
 *
 * Where plays have costs (section 6.5), the family comes level by level, from the cheapest plays
 * up. The newcomers of a level all pay its price, so the one with the least wages is its best. */
#include "../oracles/game/price_levels.h"
#include "seeker.h"

struct position_seeker {
    dd winners;

    struct price_levels *levels; /* NULL if plays are free, or the game is on diagrams */
    int64_t price;
    dd earlier, open; /* the winners of cheaper levels, and the newcomers yet to be considered */
    struct set *candidate;
    const struct clause *clause; /* that the candidate breaks, or NULL */
};

static bool suits(struct oracle *oracle)
{
    return oracle->ops->ask_family != NULL;
}

static void *begin(struct seek *seek)
{
    struct oracle *oracle = seek->oracle;
    struct position_seeker *self = memory_new(1, sizeof(*self));
    *self = (struct position_seeker){.candidate = set_new(seek->agent_count)};
    self->levels = oracle->ops->price_levels ? oracle->ops->price_levels(oracle) : NULL;
    if (!self->levels)
        oracle->ops->ask_family(oracle, 0, false);
    return self;
}

static void open_level(void *context)
{
    struct position_seeker *self = context;
    dd_store(&self->open, dd_minus(self->winners, self->earlier));
    dd_store(&self->earlier, self->winners);
}

/* Closes all that break the candidate's clause, or else just the candidate. */
static void close_candidate(void *context)
{
    struct position_seeker *self = context;
    const struct clause *clause = self->clause;
    dd closed =
        clause ? dd_and(dd_cube(clause->members, true), dd_cube(clause->core, false)) : DD_TRUE;
    for (int agent = self->candidate->size - 1; !clause && agent >= 0; agent--)
        closed = dd_and(dd_literal(agent, set_has(self->candidate, agent)), closed);
    dd_store(&self->open, dd_minus(self->open, closed));
}

static void consider_cheapest(struct seek *seek, struct position_seeker *self)
{
    const int64_t wages =
        knowledge_cheapest(seek->knowledge, self->open, seek->wages, self->candidate);
    if (wages * seek->terms->grain + seek->terms->floor + self->price >= seek_cutoff(seek)) {
        dd_store(&self->open, DD_FALSE);
        return;
    }
    if (!seek_dismisses(seek, self->candidate)) {
        knowledge_add_winner(seek->knowledge, self->candidate);
        seek_emit_price(seek, self->candidate, self->price, true);
        seek_offer(seek, self->candidate,
                   seek_least_total(seek, self->candidate) - seek->least_price + self->price,
                   "of the winners whose plays cost so much");
    }
    self->clause = seek_broken_clause(seek, self->candidate);
    dd_guard(close_candidate, self);
}

static void step(struct seek *seek, void *state)
{
    struct position_seeker *self = state;
    if (!self->levels) {
        seek_work_family(seek, &self->winners);
    } else if (self->winners != self->earlier) {
        dd_guard(open_level, self);
    } else if (self->open != DD_FALSE) {
        consider_cheapest(seek, self);
    } else {
        const enum family_state progress =
            price_levels_step(self->levels, &self->price, &self->winners);
        if (progress == FAMILY_ROUND && self->winners != self->earlier)
            seek_emit(seek, "round", NULL, "these have dearer plays than all before");
        /* Whoever is left pays this level's price, or was passed over as too dear. */
        const int64_t cutoff = seek_cutoff(seek);
        const int64_t left =
            progress == FAMILY_COMPLETE ? cutoff : seek->terms->floor + self->price;
        const int64_t bound = left < cutoff ? left : cutoff;
        seek_raise_hiring_bound(seek,
                                bound == HITTING_INFINITY ? bound : bound - seek->least_price);
    }
}

static void end(void *state)
{
    struct position_seeker *self = state;
    price_levels_free(self->levels);
    dd_store(&self->winners, DD_FALSE);
    dd_store(&self->earlier, DD_FALSE);
    dd_store(&self->open, DD_FALSE);
    free(self->candidate);
    free(self);
}

const struct seeker seeker_position = {.name = "position",
                                       .needs_diagrams = true,
                                       .suits = suits,
                                       .needs = "the whole winning family",
                                       .new = begin,
                                       .step = step,
                                       .free = end};
