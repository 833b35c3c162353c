/* Checks regions that are diagrams, one for each agent to move, with a variable for each
 * proposition of the proof. A winner's is an attractor, given step by step, and a loser's is a
 * trap. Both are checked by regression through the STRIPS rules. */
#include "audit.h"

struct inspection {
    struct audit *audit;
    int agent_count;
    int *variable_of; /* each proposition; -1 if the proof leaves it out */
    struct adjacency rules_of;
    dd *region, *scratch;
    size_t next_step;

    /* Arguments of guarded work. */
    const struct set *players;
    int mover;
    dd claimed;
};

/* The conjunction that gives a value to those of some propositions that are not yet in a cube. */
static dd extend(const struct inspection *self, dd cube, const int_list *facts, bool value)
{
    for (int i = 0; i < facts->count; i++) {
        const int variable = self->variable_of[facts->items[i]];
        const dd longer = variable < 0 ? DD_FALSE : dd_and(cube, dd_literal(variable, value));
        if (longer != DD_FALSE)
            cube = longer;
    }
    return cube;
}

static dd atom(const void *context, int fact)
{
    const struct inspection *self = context;
    return extend(self, DD_TRUE, fact < 0 ? &self->audit->strips->goal : &(int_list){&fact, 1, 1},
                  true);
}

/* Where an agent has a move that stays in the region, and where it has one that leaves it. */
static void look_ahead(const struct inspection *self, int agent, dd *staying, dd *leaving)
{
    *staying = *leaving = DD_FALSE;
    for (int i = self->rules_of.first[agent]; i < self->rules_of.first[agent + 1]; i++) {
        if (!audit_permits(self->audit, self->players, self->rules_of.items[i]))
            continue;
        const struct strips_rule *rule = &self->audit->strips->rules.items[self->rules_of.items[i]];
        const dd legal = extend(self, DD_TRUE, &rule->pre, true);
        /* The deletions come first, since they prevail. */
        const dd effect = extend(self, extend(self, DD_TRUE, &rule->del, false), &rule->add, true);
        const dd stays = dd_restrict(self->region[rule->next], effect);
        *staying = dd_or(*staying, dd_and(legal, stays));
        *leaving = dd_or(*leaving, dd_minus(legal, stays));
    }
}

static bool has_start(const struct inspection *self, dd states)
{
    const struct audit *audit = self->audit;
    const dd start =
        extend(self, extend(self, DD_TRUE, &audit->strips->start, true), &audit->facts, false);
    return dd_restrict(states, start) == DD_TRUE;
}

static bool read_diagram(const struct inspection *self, dd *slot, const json_t *list)
{
    if (dd_from_json(slot, list, self->agent_count, self->agent_count + self->audit->facts.count))
        return true;
    self->audit->flaw = watchdog_poll() ? NULL : "a region is no diagram over its facts";
    return false;
}

static void begin_winner(void *context)
{
    struct inspection *self = context;
    const dd met = audit_goal_status(self->audit, atom, self, self->scratch).met;
    for (int agent = 0; agent < self->agent_count; agent++)
        dd_store(&self->region[agent], met);
}

/* A step may add only states from which the winner can force what the earlier steps hold. */
static void take_step(void *context)
{
    struct inspection *self = context;
    dd staying = DD_FALSE;
    dd leaving = DD_FALSE;
    look_ahead(self, self->mover, &staying, &leaving);
    const dd forced = dd_and(audit_goal_status(self->audit, atom, self, self->scratch).safe,
                             audit_is_member(self->audit, self->players, self->mover)
                                 ? staying
                                 : dd_minus(staying, leaving));
    if (dd_minus(self->claimed, dd_or(self->region[self->mover], forced)) != DD_FALSE)
        self->audit->flaw = WINNER_CANNOT_FORCE;
    dd_store(&self->region[self->mover], dd_or(self->region[self->mover], self->claimed));
}

static void end_winner(void *context)
{
    struct inspection *self = context;
    if (!has_start(self, self->region[self->audit->strips->first_mover]))
        self->audit->flaw = WINNER_LACKS_START;
    self->next_step = 0;
}

static bool check_winner(struct audit *audit, const struct set *players, const json_t *steps)
{
    struct inspection *self = audit->inspection;
    self->players = players;
    if (self->next_step == 0 && !dd_guard(begin_winner, self))
        return false;
    if (self->next_step == json_array_size(steps))
        return dd_guard(end_winner, self);
    const json_t *step = json_array_get(steps, self->next_step);
    const long mover = result_index(json_array_get(step, 0));
    if (mover < 0 || mover >= self->agent_count) {
        audit->flaw = "a step of the winner's region has no agent";
        return false;
    }
    self->mover = (int)mover;
    if (!read_diagram(self, &self->claimed, json_array_get(step, 1)))
        return false;
    if (dd_guard(take_step, self))
        self->next_step++;
    return false;
}

static void check_trap(void *context)
{
    const struct inspection *self = context;
    const struct goal_status status = audit_goal_status(self->audit, atom, self, self->scratch);
    if (!has_start(self, self->region[self->audit->strips->first_mover]))
        self->audit->flaw = CORE_LACKS_START;
    for (int agent = 0; agent < self->agent_count; agent++) {
        dd staying = DD_FALSE;
        dd leaving = DD_FALSE;
        look_ahead(self, agent, &staying, &leaving);
        const dd escapes = dd_and(status.safe, audit_is_member(self->audit, self->players, agent)
                                                   ? leaving
                                                   : dd_minus(leaving, staying));
        if (dd_and(self->region[agent], dd_or(status.met, escapes)) != DD_FALSE)
            self->audit->flaw = CORE_CANNOT_HOLD;
    }
}

static bool check_loser(struct audit *audit, const struct set *players, const json_t *region)
{
    struct inspection *self = audit->inspection;
    for (int agent = 0; agent < self->agent_count; agent++)
        if (!read_diagram(self, &self->region[agent], json_array_get(region, agent)))
            return false;
    self->players = players;
    return dd_guard(check_trap, self);
}

static void *begin(struct audit *audit)
{
    const int agents = game_agent_count(audit->claim.game);
    const int facts = names_count(audit->claim.game->facts);
    struct inspection *self = memory_new(1, sizeof(*self));
    *self = (struct inspection){
        .audit = audit,
        .agent_count = agents,
        .variable_of = memory_new(facts, sizeof(int)),
        .rules_of = audit_rules_by_owner(audit->strips),
        .region = memory_new(agents, sizeof(dd)),
        .scratch = memory_new(audit->claim.goal ? audit->claim.goal->terms.count : 1, sizeof(dd))};
    for (int fact = 0; fact < facts; fact++)
        self->variable_of[fact] = -1;
    for (int i = 0; i < audit->facts.count; i++)
        self->variable_of[audit->facts.items[i]] = agents + i;
    return self;
}

static void end(void *inspection)
{
    struct inspection *self = inspection;
    dd_store(&self->claimed, DD_FALSE);
    dd_free_slots(self->region, self->agent_count);
    adjacency_free(&self->rules_of);
    free(self->variable_of);
    free(self->scratch);
    free(self);
}

const struct inspector diagram_inspector = {.begin = begin,
                                            .check_winner = check_winner,
                                            .check_loser = check_loser,
                                            .check_bound = audit_bound,
                                            .end = end};
