/* The controllable predecessor of ATL (Alur, Henzinger and Kupferman, 2002), by quantifying the
 * actions out of the transition relation. It is computed as its dual: where the others can spoil.
 * There are three ways, for choosers in any order, for states where only one side has a choice, and
 * for all coalitions at once. */
#include "predecessor.h"

enum { CACHE_ENTRIES_PER_PASS = 200000 };

struct predecessor {
    const struct relation *relation;
    const struct model *model;
    struct set *bits; /* scratch: those that are to be quantified */
    dd reached;
    bool is_intricate; /* the diagram of `reached` is more than a chain of tests */
    dd steps;          /* without their actions */
    dd *choosing;      /* by agent: where it has several actions */
    dd surprises;      /* where a joint action may have no outcome, or several */
};

struct predecessor *predecessor_new(const struct relation *relation)
{
    const struct model *model = relation->encoder.model;
    struct predecessor *self = memory_new(1, sizeof(*self));
    *self = (struct predecessor){.relation = relation,
                                 .model = model,
                                 .bits = set_new(relation->encoder.layout.end),
                                 .choosing = memory_new(model->agents.count, sizeof(dd))};
    return self;
}

void predecessor_free(struct predecessor *self)
{
    dd_store(&self->reached, DD_FALSE);
    dd_store(&self->steps, DD_FALSE);
    dd_store(&self->surprises, DD_FALSE);
    dd_free_slots(self->choosing, self->model->agents.count);
    free(self->bits);
    free(self);
}

static void add_action_bits(const struct predecessor *self, int agent)
{
    relation_add_bits(self->relation, self->model->variables.count + agent, self->bits);
}

/* Where a relation leaves some of `bits` open. */
static dd has_several(const struct predecessor *self, dd relation)
{
    const dd cube = dd_cube(self->bits, true);
    dd several = DD_FALSE;
    SET_EACH(bit, self->bits)
        several = dd_or(several, dd_and(dd_and_exists(relation, dd_literal(bit, true), cube),
                                        dd_and_exists(relation, dd_literal(bit, false), cube)));
    return several;
}

void predecessor_prepare(struct predecessor *self, dd reached)
{
    const struct relation *relation = self->relation;
    dd surprises = DD_FALSE;
    for (int part = 0; part < relation->parts.count; part++)
        surprises =
            dd_or(surprises, relation_can_happen(relation, reached, relation->surprises[part]));
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        set_clear(self->bits);
        add_action_bits(self, agent);
        dd_store(&self->choosing[agent], has_several(self, relation->allowed[agent]));
    }
    dd_store(&self->surprises, surprises);
    dd_store(&self->reached, reached);
    self->is_intricate = dd_size(reached) > 2 * set_count(relation->bits_now);
    /* From a state that never occurs, a step back may be far more intricate. */
    dd_store(&self->steps, relation_product(relation, relation->is_confined ? DD_TRUE : reached,
                                            relation->bits_of_actions, DD_TRUE));
}

static dd same_actions(const struct predecessor *self, int agent, int other)
{
    const struct model *model = self->model;
    const struct encoder *encoder = &self->relation->encoder;
    dd same = DD_FALSE;
    for (int action = 0; action < model_action_count(model, agent); action++) {
        const int twin = model_twin_action(model, agent, action, other);
        if (twin >= 0)
            same = dd_or(same, dd_and(encode_value(encoder, model->variables.count + agent, action),
                                      encode_value(encoder, model->variables.count + other, twin)));
    }
    return same;
}

/* Takes the choosers of one side off the end of a move order, and adds their bits to `bits`.
 * Returns what they may choose; if `only_shared`, what the step itself does not see to. */
static dd take_choosers(const struct predecessor *self, move_order *rest, bool ours,
                        bool only_shared)
{
    dd choices = DD_TRUE;
    for (; rest->count > 0 && rest->items[rest->count - 1].ours == ours; rest->count--) {
        const int_list *agents = &rest->items[rest->count - 1].agents;
        for (int i = 0; i < agents->count; i++) {
            add_action_bits(self, agents->items[i]);
            if (!only_shared)
                choices = dd_and(self->relation->allowed[agents->items[i]], choices);
            if (i > 0)
                choices = dd_and(same_actions(self, agents->items[0], agents->items[i]), choices);
        }
    }
    return choices;
}

/* A region over the next state. A step from a reachable state leads to another, so what the region
 * says of the others is free, and it need not spell out which states those are. */
static dd as_next(const struct predecessor *self, dd target)
{
    return dd_rename(self->is_intricate ? dd_simplify(target, self->reached) : target,
                     self->relation->forwards);
}

/* Where the last choosers, whose bits are in `bits`, can lead into a region. */
static dd reply_into(const struct predecessor *self, dd target, dd shared, dd cube)
{
    const dd next = dd_and(as_next(self, target), shared);
    return relation_product(self->relation, dd_restrict(next, cube), self->bits, cube);
}

static bool has_opponent(const move_order *order)
{
    for (int i = 0; i < order->count; i++)
        if (!order->items[i].ours)
            return true;
    return false;
}

/* Works from the last chooser to the first, on diagrams over the state and the earlier choices. */
static dd spoil_by_actions(const struct predecessor *self, const move_order *order,
                           const struct threat *threat, dd within, dd cube)
{
    /* The opponents who choose last are quantified with the outcome, inside the product. */
    move_order rest = *order;
    set_assign(self->bits, self->relation->bits_next);
    const dd shared = take_choosers(self, &rest, false, true);
    dd spoiled = reply_into(self, threat->target, shared, cube);
    dd hopeful = DD_FALSE;
    dd possible = DD_TRUE;
    if (threat->needs_hope)
        hopeful = dd_minus(reply_into(self, threat->hope, shared, cube), spoiled);
    /* An earlier opponent must not spoil by a choice that leaves no outcome. */
    if (threat->needs_hope && has_opponent(&rest))
        possible = reply_into(self, threat->possible, shared, cube);
    while (rest.count > 0) {
        const bool ours = rest.items[rest.count - 1].ours;
        set_clear(self->bits);
        const dd choices =
            dd_and(dd_restrict(take_choosers(self, &rest, ours, false), cube), possible);
        const dd bits = dd_cube(self->bits, true);
        spoiled = (ours ? dd_implies_forall : dd_and_exists)(choices, spoiled, bits);
        if (!threat->needs_hope)
            continue;
        possible = dd_exists(choices, bits);
        hopeful = dd_minus(dd_and_exists(choices, hopeful, bits), spoiled);
    }
    return threat->needs_hope ? dd_minus(within, hopeful) : dd_and(spoiled, within);
}

dd predecessor_spoil_at(const struct predecessor *self, const move_order *order,
                        const struct threat *threat, dd cube)
{
    return spoil_by_actions(self, order, threat, DD_TRUE, cube);
}

/* That an agent, if it is hired, takes the action in the twins of its bits. */
static dd complies(const struct predecessor *self, int agent)
{
    const struct layout *layout = &self->relation->encoder.layout;
    const int_list *bits = &layout->bits[self->model->variables.count + agent];
    dd same = DD_TRUE;
    for (int i = 0; i < bits->count; i++)
        same = dd_minus(
            same, dd_xor(dd_literal(bits->items[i], true), dd_literal(bits->items[i] + 1, true)));
    return dd_or(dd_literal(layout->hired[agent], false), same);
}

static dd is_allowed(const struct predecessor *self, int agent)
{
    return self->relation->allowed[agent];
}

/* `f` for some actions that each meet a constraint. One pass is quickest, but each agent in it may
 * need a cache entry for each node, as in a weighted vote. So a large diagram takes several. */
static dd for_some_actions(const struct predecessor *self, dd f,
                           dd (*constraint)(const struct predecessor *self, int agent))
{
    const int_list *agents = &self->relation->encoder.layout.agent_order;
    const int mark = dd_mark();
    for (int first = 0, end = 0; first < agents->count && f != DD_FALSE; first = end) {
        end = first + 1 + CACHE_ENTRIES_PER_PASS / (1 + dd_size(f));
        end = end < agents->count ? end : agents->count;
        dd constraints = DD_TRUE;
        set_clear(self->bits);
        for (int i = end - 1; i >= first; i--) {
            constraints = dd_and(constraint(self, agents->items[i]), constraints);
            add_action_bits(self, agents->items[i]);
        }
        f = dd_release_but(mark, dd_and_exists(f, constraints, dd_cube(self->bits, true)));
    }
    return f;
}

/* The proposals after which some reply leads into a region. */
static dd proposals_into(const struct predecessor *self, dd target)
{
    set_assign(self->bits, self->relation->bits_next);
    return for_some_actions(self, reply_into(self, target, DD_TRUE, DD_TRUE), complies);
}

/* Which agents are quantified how would depend on the coalition. So every agent proposes an action,
 * and the reply is a whole joint action, which must keep to the proposals of the hired. */
static dd spoil_for_all_coalitions(const struct predecessor *self, const struct threat *threat,
                                   dd within)
{
    const dd spoiled = proposals_into(self, threat->target);
    const dd hopeful = threat->needs_hope ? proposals_into(self, threat->hope) : DD_TRUE;
    const dd good = dd_rename(dd_minus(hopeful, spoiled), self->relation->backwards);
    return dd_minus(within, for_some_actions(self, good, is_allowed));
}

static dd step_back(const struct predecessor *self, dd from, dd target)
{
    const struct relation *relation = self->relation;
    return from == DD_FALSE ? DD_FALSE
                            : dd_and_exists(dd_and(self->steps, from), as_next(self, target),
                                            dd_cube(relation->bits_next, true));
}

/* Where only one side has a choice, as in a game of turns, the actions themselves do not matter. */
dd predecessor_spoil(const struct predecessor *self, const move_order *order,
                     const struct threat *threat, dd within)
{
    dd we_choose = DD_FALSE;
    dd they_choose = self->surprises;
    for (int i = 0; i < order->count; i++) {
        const struct chooser *chooser = &order->items[i];
        if (chooser->if_hired)
            return spoil_for_all_coalitions(self, threat, within);
        if (chooser->agents.count > 1)
            return spoil_by_actions(self, order, threat, within, DD_TRUE);
        dd *side = chooser->ours ? &we_choose : &they_choose;
        *side = dd_or(*side, self->choosing[chooser->agents.items[0]]);
    }
    const dd theirs = dd_minus(within, we_choose) ? dd_not(we_choose) : DD_FALSE;
    const dd ours = dd_minus(we_choose, they_choose);
    const dd mixed = dd_and(dd_and(we_choose, they_choose), within);

    /* They need one step into the target, or that none has hope. */
    dd by_them = step_back(self, theirs, threat->target);
    if (threat->needs_hope)
        by_them = dd_or(by_them, dd_minus(theirs, step_back(self, theirs, threat->hope)));

    /* We need one step that avoids it. */
    const dd own = dd_and(ours, within);
    const dd welcome = threat->needs_hope ? threat->hope : self->reached;
    const dd by_us =
        own ? dd_minus(own, step_back(self, ours, dd_minus(welcome, threat->target))) : DD_FALSE;

    const dd by_both = mixed ? spoil_by_actions(self, order, threat, mixed, DD_TRUE) : DD_FALSE;
    return dd_or(dd_or(dd_and(by_them, within), by_us), by_both);
}
