/* Checks an inductive certificate about a model, with one step of the game for each region.
 *
 * Write F(W) for the states where the goal is met, or is safe and the coalition can force W. Each
 * of a winner's regions must lie within F of those before it, and each of a loser's outside F of
 * the rest. The side that wins an endless play may count a region among those before itself. The
 * family's regions also say who is hired, so the bound is a shortest path in a diagram. */
#include "audit.h"
#include "model_step.h"

static const char NO_DIAGRAM[] = "a region is no diagram over its layout";

struct inspection {
    struct audit *audit;
    struct model_step *step;
    dd states; /* that the proof is about; they must be closed under the step */
    dd ends;   /* where the play stops, and stays for ever */
    bool is_ready;

    const struct set *players; /* NULL while the family's regions are in hand */
    bool wins;                 /* what the regions in hand are to show */
    size_t regions_done;
    dd region, covered;
    struct set *fewest, *most; /* of the players */
    dd rivals;                 /* the players under each allowed answer that is not shown to fail */
};

static dd where(const struct inspection *self, int condition)
{
    return encode_condition(&self->step->encoder, condition);
}

/* Whether a diagram speaks only of states and, if it may, of who is hired. */
static bool is_region(const struct inspection *self, dd region, bool of_coalitions)
{
    const struct model_step *step = self->step;
    dd own = step->state_bits;
    for (int agent = 0; of_coalitions && agent < step->encoder.model->agents.count; agent++)
        own = dd_and(own, dd_literal(step->encoder.layout.hired[agent], true));
    for (int variable = 0; variable < step->scratch->size; variable++)
        set_add(step->scratch, variable);
    return dd_exists(region, dd_exists(dd_cube(step->scratch, true), own)) == region;
}

static dd has_step_into(const struct inspection *self, dd target)
{
    return dd_exists(model_step_into(self->step, target), self->step->action_bits);
}

/* A play stops where some agent has no action. Where all steps overflow it stops only if every play
 * of the model ends so, and otherwise it is lost. */
static dd find_ends(const struct inspection *self)
{
    const struct model_step *step = self->step;
    const dd stopped = dd_minus(self->states, dd_exists(step->moves, step->action_bits));
    const dd dead = dd_minus(self->states, has_step_into(self, DD_TRUE));
    if (dead == stopped || step->encoder.model->is_committed)
        return stopped;
    const int mark = dd_mark();
    dd lasting = self->states;
    for (bool shrinks = true; shrinks;) {
        const dd fewer = dd_or(stopped, has_step_into(self, lasting));
        shrinks = fewer != lasting;
        lasting = dd_release_but(mark, fewer);
    }
    return dd_and(lasting, step->starts) == DD_FALSE ? dead : stopped;
}

static const char *flaw_of_states(const struct inspection *self)
{
    const struct model_step *step = self->step;
    const struct model *model = step->encoder.model;
    if (!is_region(self, self->states, false))
        return NO_DIAGRAM;
    if (step->starts == DD_FALSE)
        return "the game has no start";
    if (dd_minus(step->starts, self->states) != DD_FALSE)
        return "its states do not have every start";
    if (model_step_into(step, dd_not(self->states)) != DD_FALSE)
        return "a step leaves its states";
    if (dd_and(self->states, where(self, self->audit->claim.of_model.hazard)) != DD_FALSE)
        return "the goal has no meaning in one of its states";
    for (int i = 0; i < model->hazards.count; i++)
        if (dd_and(step->moves, where(self, model->hazards.items[i].condition)) != DD_FALSE)
            return "a step from its states breaks the game's own rules";
    return NULL;
}

static void check_states(void *context)
{
    struct inspection *self = context;
    model_step_build(self->step, self->states);
    self->audit->flaw = flaw_of_states(self);
    if (!self->audit->flaw)
        dd_store(&self->ends, find_ends(self));
    self->is_ready = true;
}

static bool read_diagram(const struct inspection *self, dd *slot, const json_t *list)
{
    if (dd_from_json(slot, list, 0, self->step->encoder.layout.end))
        return true;
    self->audit->flaw = watchdog_poll() ? NULL : NO_DIAGRAM;
    return false;
}

/* F, as at the head of the file. */
static dd wins_given(const struct inspection *self, dd won)
{
    const struct model_claim *claim = &self->audit->claim.of_model;
    const dd forced =
        dd_or(dd_and(self->ends, won), model_step_force(self->step, self->players, won));
    return dd_or(where(self, claim->met), dd_and(where(self, claim->safe), forced));
}

static void check_region(void *context)
{
    struct inspection *self = context;
    const bool is_invariant = self->audit->claim.of_model.is_safety == self->wins;
    const dd wider = dd_or(self->covered, self->region);
    const dd assumed = is_invariant ? wider : self->covered;
    if (!is_region(self, self->region, !self->players))
        self->audit->flaw = NO_DIAGRAM;
    else if (dd_minus(self->region, self->states) != DD_FALSE)
        self->audit->flaw = "a region is not within its states";
    else if (self->wins && dd_minus(self->region, wins_given(self, assumed)) != DD_FALSE)
        self->audit->flaw = WINNER_CANNOT_FORCE;
    else if (!self->wins && dd_and(self->region, wins_given(self, dd_not(assumed))) != DD_FALSE)
        self->audit->flaw = "the losers' region has a position that its coalition may win";
    dd_store(&self->covered, wider);
    self->regions_done++;
}

/* Takes one step, and says whether `covered` is the union of a side's regions. */
static bool check_regions(struct inspection *self, const struct set *players, bool wins,
                          const json_t *regions)
{
    self->players = players;
    self->wins = wins;
    if (!self->is_ready) {
        if (read_diagram(self, &self->states, json_object_get(self->audit->proof, "states")))
            dd_guard(check_states, self);
        return false;
    }
    if (self->regions_done == json_array_size(regions))
        return true;
    if (read_diagram(self, &self->region, json_array_get(regions, self->regions_done)))
        dd_guard(check_region, self);
    return false;
}

/* Whether the start is in a region, whichever is chosen by the other side. */
static dd has_start(const struct inspection *self, dd region)
{
    const struct model_step *step = self->step;
    const bool picks = step->encoder.model->picks_start == self->wins;
    return (picks ? dd_and_exists : dd_implies_forall)(step->starts, region, step->state_bits);
}

static void end_answer(void *context)
{
    struct inspection *self = context;
    if (has_start(self, self->covered) != DD_TRUE)
        self->audit->flaw = WINNER_LACKS_START;
    dd_store(&self->covered, DD_FALSE);
    self->regions_done = 0;
}

static bool check_winner(struct audit *audit, const struct set *players, const json_t *regions)
{
    struct inspection *self = audit->inspection;
    return check_regions(self, players, true, regions) && dd_guard(end_answer, self);
}

static bool check_loser(struct audit *audit, const struct set *players, const json_t *regions)
{
    struct inspection *self = audit->inspection;
    return check_regions(self, players, false, regions) && dd_guard(end_answer, self);
}

static void find_rivals(void *context)
{
    struct inspection *self = context;
    const int *hired = self->step->encoder.layout.hired;
    dd rivals = dd_not(has_start(self, self->covered));
    for (int agent = 0; agent < self->most->size; agent++) {
        if (set_has(self->fewest, agent))
            rivals = dd_and(rivals, dd_literal(hired[agent], true));
        if (!set_has(self->most, agent))
            rivals = dd_and(rivals, dd_literal(hired[agent], false));
    }
    dd_store(&self->rivals, rivals);
}

/* A block pays for those who are not hired. An agent that a path does not test is not paid for,
 * since no wage is negative. */
static amount cheapest_rival(const struct inspection *self)
{
    const struct layout *layout = &self->step->encoder.layout;
    amount *wages = memory_new(layout->end, sizeof(amount));
    for (int agent = 0; agent < self->step->encoder.model->agents.count; agent++)
        wages[layout->hired[agent]] = self->audit->wages[agent];
    const struct dd_table table = dd_flatten(self->rivals, layout->end);
    amount *least = memory_new(table.nodes.count, sizeof(amount));
    least[DD_FALSE] = AMOUNT_INFINITY;
    for (int i = DD_TRUE + 1; i < table.nodes.count; i++) {
        const struct dd_node *node = &table.nodes.items[i];
        const bool is_block = self->audit->claim.is_block;
        const amount with = least[is_block ? node->low : node->high] + wages[node->variable];
        const amount without = least[is_block ? node->high : node->low];
        least[i] = with < without ? with : without;
    }
    const amount cheapest = least[table.root];
    free(least);
    free(table.nodes.items);
    free(wages);
    return cheapest;
}

static bool check_bound(struct audit *audit, amount cost)
{
    struct inspection *self = audit->inspection;
    const json_t *family = json_object_get(audit->proof, claim_form(&audit->claim).family);
    if (!check_regions(self, NULL, audit->claim.is_block, family))
        return false;
    if (!dd_guard(find_rivals, self))
        return false;
    if (cheapest_rival(self) < cost)
        audit->flaw = "its losers leave room for a cheaper coalition";
    return true;
}

static void *begin(struct audit *audit)
{
    struct inspection *self = memory_new(1, sizeof(*self));
    self->audit = audit;
    self->fewest = audit_fewest_players(audit);
    self->most = audit_most_players(audit);
    self->step =
        model_step_new(audit->claim.of_model.model, json_object_get(audit->proof, "layout"));
    if (!self->step)
        audit->flaw = "its layout is not one of this game";
    else if (audit->cores.count > 0)
        audit->flaw = "it has cores, where this game needs the region of a family";
    return self;
}

static void end(void *inspection)
{
    struct inspection *self = inspection;
    dd *const slots[] = {&self->states, &self->ends, &self->region, &self->covered, &self->rivals};
    for (int i = 0; i < COUNT_OF(slots); i++)
        dd_store(slots[i], DD_FALSE);
    model_step_free(self->step);
    free(self->fewest);
    free(self->most);
    free(self);
}

const struct inspector model_inspector = {.begin = begin,
                                          .check_winner = check_winner,
                                          .check_loser = check_loser,
                                          .check_bound = check_bound,
                                          .end = end};
