/* The symbolic engine: reachability and the controllable predecessor on decision diagrams. */
#include <assert.h>
#include <string.h>

#include "engines.h"
#include "entente/game/diagram_space.h"
#include "relation.h"

enum { EFFORT_PER_JOB = 1000, CACHE_ENTRIES_PER_PASS = 200000 };

/* The states reached are counted only as often as keeps that a small part of the search. */
enum { EFFORT_BETWEEN_COUNTS_PER_NODE = 2000 };

enum phase { BUILDING, STARTING, REACHING, CONFINING, AUDITING, EXPLORED };

struct diagrams {
    struct space space;
    struct relation *relation;
    struct set *bits; /* scratch */
    enum phase phase;
    dd reached, frontier;
    long next_count; /* the effort at which `reached` is counted again */
    dd steps;        /* without their actions */
    dd *choosing;    /* by agent: where it has several actions */
    dd surprises;    /* where a joint action may have no outcome, or several */
};

/* The arguments and the answer of a guarded operation. */
struct job {
    struct diagrams *self;
    dd (*work)(const struct job *job);
    int condition;
    const move_order *order;
    struct moment moment;
    const struct set *variables;
    struct threat threat;
    dd target, within, result;
};

static void do_job(void *context)
{
    struct job *job = context;
    dd_store(&job->result, job->work(job));
}

static region perform(struct space *space, struct job job)
{
    job.self = (struct diagrams *)space;
    if (!watchdog_poll())
        dd_guard(do_job, &job);
    watchdog_count(EFFORT_PER_JOB);
    return job.result;
}

static dd find_where(const struct job *job)
{
    return dd_and(job->self->space.all,
                  encode_condition(&job->self->relation->encoder, job->condition));
}

static region where(struct space *space, int condition)
{
    return perform(space, (struct job){.work = find_where, .condition = condition});
}

static void add_bits(const struct diagrams *self, int item)
{
    const int_list *bits = &self->relation->encoder.layout.bits[item];
    for (int i = 0; i < bits->count; i++)
        set_add(self->bits, bits->items[i]);
}

/* Sets `bits` to those that are true in a state. */
static void spell(const struct diagrams *self, const uint64_t *state)
{
    const struct model *model = self->space.model;
    set_clear(self->bits);
    for (int number = 0; number < model->variables.count; number++) {
        const struct variable *variable = &model->variables.items[number];
        for (int bit = 0; bit < variable->width; bit++)
            if (state[variable->word] >> (variable->shift + bit) & 1)
                set_add(self->bits, self->relation->encoder.layout.bits[number].items[bit]);
    }
}

static dd moment_cube(const struct job *job)
{
    const struct diagrams *self = job->self;
    const struct model *model = self->space.model;
    dd cube = DD_TRUE;
    spell(self, job->moment.state);
    for (int bit = self->bits->size - 1; bit >= 0; bit--)
        if (set_has(self->relation->bits_now, bit))
            cube = dd_and(dd_literal(bit, set_has(self->bits, bit)), cube);
    for (int agent = 0; job->moment.actions && agent < model->agents.count; agent++)
        if (job->moment.actions[agent] >= 0)
            cube =
                dd_and(cube, encode_value(&self->relation->encoder, model->variables.count + agent,
                                          job->moment.actions[agent]));
    return cube;
}

static dd same_actions(const struct diagrams *self, int agent, int other)
{
    const struct model *model = self->space.model;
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
static dd take_choosers(const struct job *job, int *left, bool ours, bool only_shared)
{
    const struct diagrams *self = job->self;
    dd choices = DD_TRUE;
    for (; *left > 0 && job->order->items[*left - 1].ours == ours; --*left) {
        const int_list *agents = &job->order->items[*left - 1].agents;
        for (int i = 0; i < agents->count; i++) {
            add_bits(self, self->space.model->variables.count + agents->items[i]);
            choices =
                only_shared ? choices : dd_and(self->relation->allowed[agents->items[i]], choices);
            choices = i ? dd_and(same_actions(self, agents->items[0], agents->items[i]), choices)
                        : choices;
        }
    }
    return choices;
}

/* Where the last choosers, whose bits are in `bits`, can lead into a region. */
static dd reply_into(const struct diagrams *self, dd target, dd shared, dd cube)
{
    const dd next = dd_and(dd_rename(target, self->relation->forwards), shared);
    return relation_product(self->relation, dd_restrict(next, cube), self->bits, cube);
}

static bool has_opponent(const move_order *order, int end)
{
    for (int i = 0; i < end; i++)
        if (!order->items[i].ours)
            return true;
    return false;
}

/* Works from the last chooser to the first, on diagrams over the state and the earlier choices. */
static dd spoil_by_actions(const struct job *job, dd within)
{
    const struct diagrams *self = job->self;
    const struct threat *threat = &job->threat;
    const dd cube = job->moment.state ? moment_cube(job) : DD_TRUE;
    int left = job->order->count;
    set_assign(self->bits, self->relation->bits_next);
    const dd shared = take_choosers(job, &left, false, true);
    dd spoiled = reply_into(self, threat->target, shared, cube);
    dd hopeful = threat->needs_hope
                     ? dd_minus(reply_into(self, threat->hope, shared, cube), spoiled)
                     : DD_FALSE;
    const bool alternates = has_opponent(job->order, left);
    dd possible = threat->needs_hope && alternates
                      ? reply_into(self, threat->possible, shared, cube)
                      : DD_TRUE;
    while (left > 0) {
        const bool ours = job->order->items[left - 1].ours;
        set_clear(self->bits);
        const dd choices =
            dd_and(dd_restrict(take_choosers(job, &left, ours, false), cube), possible);
        const dd bits = dd_cube(self->bits, true);
        spoiled = (ours ? dd_implies_forall : dd_and_exists)(choices, spoiled, bits);
        if (!threat->needs_hope)
            continue;
        possible = dd_exists(choices, bits);
        hopeful = dd_minus(dd_and_exists(choices, hopeful, bits), spoiled);
    }
    return threat->needs_hope ? dd_minus(within, hopeful) : dd_and(spoiled, within);
}

/* That an agent, if it is hired, takes the action in the twins of its bits. */
static dd complies(const struct diagrams *self, int agent)
{
    const struct layout *layout = &self->relation->encoder.layout;
    const int_list *bits = &layout->bits[self->space.model->variables.count + agent];
    dd same = DD_TRUE;
    for (int i = 0; i < bits->count; i++)
        same = dd_minus(
            same, dd_xor(dd_literal(bits->items[i], true), dd_literal(bits->items[i] + 1, true)));
    return dd_or(dd_literal(layout->hired[agent], false), same);
}

static dd is_allowed(const struct diagrams *self, int agent)
{
    return self->relation->allowed[agent];
}

/* `f` for some actions that each meet a constraint. One pass is quickest, but each agent in it may
 * need a cache entry for each node, as in a weighted vote. So a large diagram takes several. */
static dd for_some_actions(const struct diagrams *self, dd f,
                           dd (*constraint)(const struct diagrams *self, int agent))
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
            add_bits(self, self->space.model->variables.count + agents->items[i]);
        }
        f = dd_release_but(mark, dd_and_exists(f, constraints, dd_cube(self->bits, true)));
    }
    return f;
}

/* The proposals after which some reply leads into a region. */
static dd proposals_into(const struct diagrams *self, dd target)
{
    set_assign(self->bits, self->relation->bits_next);
    return for_some_actions(self, reply_into(self, target, DD_TRUE, DD_TRUE), complies);
}

/* Which agents are quantified how would depend on the coalition. So every agent proposes an action,
 * and the reply is a whole joint action, which must keep to the proposals of the hired. */
static dd spoil_for_all_coalitions(const struct job *job)
{
    const struct diagrams *self = job->self;
    const dd spoiled = proposals_into(self, job->threat.target);
    const dd hopeful = job->threat.needs_hope ? proposals_into(self, job->threat.hope) : DD_TRUE;
    const dd good = dd_rename(dd_minus(hopeful, spoiled), self->relation->backwards);
    return dd_minus(job->within, for_some_actions(self, good, is_allowed));
}

static dd step_back(const struct diagrams *self, dd from, dd target)
{
    const struct relation *relation = self->relation;
    return from == DD_FALSE
               ? DD_FALSE
               : dd_and_exists(dd_and(self->steps, from), dd_rename(target, relation->forwards),
                               dd_cube(relation->bits_next, true));
}

/* Where only one side has a choice, as in a game of turns, the actions themselves do not matter. */
static dd find_spoiled(const struct job *job)
{
    const struct diagrams *self = job->self;
    dd choose[] = {DD_FALSE, self->surprises};
    for (int i = 0; i < job->order->count; i++) {
        const struct chooser *chooser = &job->order->items[i];
        if (chooser->if_hired)
            return spoil_for_all_coalitions(job);
        if (chooser->agents.count > 1 || job->moment.state)
            return spoil_by_actions(job, job->within);
        choose[!chooser->ours] =
            dd_or(choose[!chooser->ours], self->choosing[chooser->agents.items[0]]);
    }
    const struct threat *threat = &job->threat;
    const dd theirs = dd_minus(job->within, choose[0]) ? dd_not(choose[0]) : DD_FALSE;
    const dd ours = dd_minus(choose[0], choose[1]);
    const dd mixed = dd_and(dd_and(choose[0], choose[1]), job->within);
    dd by_them = step_back(self, theirs, threat->target);
    if (threat->needs_hope)
        by_them = dd_or(by_them, dd_minus(theirs, step_back(self, theirs, threat->hope)));
    const dd own = dd_and(ours, job->within);
    const dd welcome = threat->needs_hope ? threat->hope : self->space.all;
    const dd by_us =
        own ? dd_minus(own, step_back(self, ours, dd_minus(welcome, threat->target))) : DD_FALSE;
    return dd_or(dd_or(dd_and(by_them, job->within), by_us),
                 mixed ? spoil_by_actions(job, mixed) : DD_FALSE);
}

static region spoil(struct space *space, const move_order *order, struct threat threat,
                    region within)
{
    return perform(
        space,
        (struct job){.work = find_spoiled, .order = order, .threat = threat, .within = within});
}

static bool spoils_at(struct space *space, const move_order *order, struct moment moment,
                      struct threat threat)
{
    return perform(space, (struct job){.work = find_spoiled,
                                       .order = order,
                                       .moment = moment,
                                       .threat = threat,
                                       .within = DD_TRUE});
}

static dd find_alike(const struct job *job)
{
    set_clear(job->self->bits);
    for (int variable = 0; variable < job->variables->size; variable++)
        if (!set_has(job->variables, variable))
            add_bits(job->self, variable);
    return dd_and(job->self->space.all, dd_exists(job->target, dd_cube(job->self->bits, true)));
}

static region alike(struct space *space, const struct set *variables, region known)
{
    return perform(space,
                   (struct job){.work = find_alike, .variables = variables, .target = known});
}

static region single(struct space *space, const uint64_t *state)
{
    return perform(space, (struct job){.work = moment_cube, .moment.state = state});
}

static bool has(struct space *space, region whole, const uint64_t *state)
{
    spell((struct diagrams *)space, state);
    return dd_holds(whole, ((struct diagrams *)space)->bits);
}

static void pick(struct space *space, region whole, uint64_t *state)
{
    const struct diagrams *self = (struct diagrams *)space;
    dd_first(whole, self->bits);
    memset(state, 0, space->model->game.state_words * sizeof(*state));
    for (int number = 0; number < space->model->variables.count; number++) {
        const struct variable *variable = &space->model->variables.items[number];
        for (int bit = 0; bit < variable->width; bit++)
            state[variable->word] |=
                (uint64_t)set_has(self->bits,
                                  self->relation->encoder.layout.bits[number].items[bit])
                << (variable->shift + bit);
    }
}

static void count(struct space *space, region whole, mpz_t number)
{
    const struct set *bits_now = ((struct diagrams *)space)->relation->bits_now;
    dd_count(number, whole, 0, bits_now->size);
    mpz_tdiv_q_2exp(number, number, bits_now->size - set_count(bits_now));
}

static void count_reached(struct diagrams *self)
{
    mpz_t number;
    mpz_init(number);
    count(&self->space, self->reached, number);
    self->space.states_known = mpz_sizeinbase(number, 2) > 100 ? 0x1p100 : mpz_get_d(number);
    mpz_clear(number);
    self->next_count =
        watchdog_effort() + (long)EFFORT_BETWEEN_COUNTS_PER_NODE * dd_size(self->reached);
}

static void reach_further(struct diagrams *self)
{
    const struct relation *relation = self->relation;
    set_assign(self->bits, relation->bits_changing);
    set_unite(self->bits, relation->bits_of_actions);
    const dd image = dd_rename(relation_product(relation, self->frontier, self->bits, DD_TRUE),
                               relation->backwards);
    const dd fresh = dd_minus(image, self->reached);
    const dd reached = dd_or(self->reached, fresh);
    dd_store(&self->frontier, dd_size(fresh) < dd_size(reached) ? fresh : reached);
    dd_store(&self->reached, reached);
    self->phase = fresh == DD_FALSE ? CONFINING : REACHING;
}

/* The reachable states in which some allowed joint action satisfies a condition. */
static dd can_happen(const struct diagrams *self, dd condition)
{
    const struct model *model = self->space.model;
    const int mark = dd_mark();
    condition = dd_and(condition, self->reached);
    for (int agent = 0; condition != DD_FALSE && agent < model->agents.count; agent++) {
        set_clear(self->bits);
        add_bits(self, model->variables.count + agent);
        condition =
            dd_and_exists(condition, self->relation->allowed[agent], dd_cube(self->bits, true));
    }
    return dd_release_but(mark, condition);
}

/* Where a relation leaves some of `bits` open. */
static dd has_several(const struct diagrams *self, dd relation)
{
    const dd cube = dd_cube(self->bits, true);
    dd several = DD_FALSE;
    SET_EACH(bit, self->bits)
        several = dd_or(several, dd_and(dd_and_exists(relation, dd_literal(bit, true), cube),
                                        dd_and_exists(relation, dd_literal(bit, false), cube)));
    return several;
}

static void summarize(struct diagrams *self)
{
    const struct model *model = self->space.model;
    const struct relation *relation = self->relation;
    dd surprises = DD_FALSE;
    for (int part = 0; part < relation->parts.count; part++)
        surprises = dd_or(surprises, can_happen(self, relation->surprises[part]));
    for (int agent = 0; agent < model->agents.count; agent++) {
        set_clear(self->bits);
        add_bits(self, model->variables.count + agent);
        dd_store(&self->choosing[agent], has_several(self, relation->allowed[agent]));
    }
    dd_store(&self->surprises, surprises);
    /* From a state that never occurs, a step back may be far more intricate. */
    dd_store(&self->steps,
             relation_product(relation, relation->is_confined ? DD_TRUE : self->reached,
                              relation->bits_of_actions, DD_TRUE));
}

static void audit(struct diagrams *self)
{
    const struct model *model = self->space.model;
    for (int block = 0; block < model->blocks.count; block++) {
        for (int i = 0; i < model->blocks.items[block].lines.count; i++) {
            const struct line *line = &model->blocks.items[block].lines.items[i];
            if ((!self->space.lost_line || line->number < self->space.lost_line) &&
                can_happen(self, encode_condition(&self->relation->encoder,
                                                  line_overflow(self->space.model, line))))
                self->space.lost_line = line->number;
        }
    }
    summarize(self);
    dd_store(&self->space.all, self->reached);
    encoder_clear(&self->relation->encoder);
    self->phase = EXPLORED;
}

static dd advance(const struct job *job)
{
    struct diagrams *self = job->self;
    if (self->phase == BUILDING) {
        self->phase = relation_build(self->relation) ? STARTING : BUILDING;
    } else if (self->phase == STARTING) {
        dd_store(&self->space.starts, relation_starts(self->relation));
        dd_store(&self->reached, self->space.starts);
        dd_store(&self->frontier, self->space.starts);
        self->phase = REACHING;
    } else if (self->phase == CONFINING) {
        self->phase = relation_confine(self->relation, self->reached) ? AUDITING : CONFINING;
    } else {
        (self->phase == REACHING ? reach_further : audit)(self);
    }
    return DD_FALSE;
}

static bool explore(struct space *space)
{
    struct diagrams *self = (struct diagrams *)space;
    const bool was_reaching = self->phase == STARTING || self->phase == REACHING;
    perform(space, (struct job){.work = advance});
    if (was_reaching && (self->phase == CONFINING || watchdog_effort() >= self->next_count))
        count_reached(self);
    return self->phase == EXPLORED;
}

static void free_space(struct space *space)
{
    struct diagrams *self = (struct diagrams *)space;
    dd_store(&self->reached, DD_FALSE);
    dd_store(&self->frontier, DD_FALSE);
    dd_store(&self->steps, DD_FALSE);
    dd_store(&self->surprises, DD_FALSE);
    dd_free_slots(self->choosing, space->model->agents.count);
    relation_free(self->relation);
    free(self->bits);
    free(self);
}

move_order move_order_of_hired(const struct model *model)
{
    move_order order = move_order_of(model, NULL);
    for (int i = 0; i < order.count; i++)
        order.items[i].if_hired = true;
    return order;
}

const struct layout *diagram_space_layout(const struct space *space)
{
    assert(space->ops->spoil == spoil);
    return &((const struct diagrams *)space)->relation->encoder.layout;
}

static dd find_coalitions(const struct job *job)
{
    const struct relation *relation = job->self->relation;
    const dd state = dd_cube(relation->bits_now, true);
    const dd winners = job->self->space.model->picks_start
                           ? dd_and_exists(job->within, job->target, state)
                           : dd_implies_forall(job->within, job->target, state);
    return dd_rename(winners, relation->to_ranks);
}

dd diagram_space_coalitions(struct space *space, region starts, region won)
{
    assert(space->ops->spoil == spoil);
    return space_adopt(
        space,
        perform(space, (struct job){.work = find_coalitions, .target = won, .within = starts}));
}

struct space *diagram_space_new(struct model *model)
{
    static const struct space_ops ops = {.name = "symbolic",
                                         .keep = diagram_keep,
                                         .drop = diagram_drop,
                                         .mix = diagram_mix,
                                         .where = where,
                                         .spoil = spoil,
                                         .alike = alike,
                                         .near = NULL,
                                         .spoils_at = spoils_at,
                                         .single = single,
                                         .has = has,
                                         .pick = pick,
                                         .count = count,
                                         .explore = explore,
                                         .free = free_space};
    struct diagrams *self = memory_new(1, sizeof(*self));
    *self = (struct diagrams){.space = {.ops = &ops, .model = model},
                              .relation = relation_new(model),
                              .choosing = memory_new(model->agents.count, sizeof(dd))};
    self->bits = set_new(self->relation->encoder.layout.end);
    return &self->space;
}
