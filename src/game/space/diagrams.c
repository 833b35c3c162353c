/* The symbolic engine: symbolic model checking on decision diagrams (Burch, Clarke, McMillan, Dill
 * and Hwang, 1992). It finds the reachable states by images, breadth first, and keeps each region
 * within them. Any operation may be cut short, so each runs as a guarded job. */
#include <assert.h>
#include <string.h>

#include "engines.h"
#include "entente/game/diagram_space.h"
#include "predecessor.h"

enum { EFFORT_PER_JOB = 1000 };

/* The states reached are counted only as often as keeps that a small part of the search. */
enum { EFFORT_BETWEEN_COUNTS_PER_NODE = 2000 };

enum phase { BUILDING, STARTING, REACHING, CONFINING, FINISHING, EXPLORED };

struct diagrams {
    struct space space;
    struct relation *relation;
    struct predecessor *predecessor;
    struct set *bits; /* scratch */
    enum phase phase;
    dd reached, frontier;
    long next_count; /* the effort at which `reached` is counted again */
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

/* Sets `bits` to those that are true in a state. */
static void set_state_bits(const struct diagrams *self, const uint64_t *state)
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
    set_state_bits(self, job->moment.state);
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

static dd find_spoiled(const struct job *job)
{
    const struct predecessor *predecessor = job->self->predecessor;
    if (job->moment.state)
        return predecessor_spoil_at(predecessor, job->order, &job->threat, moment_cube(job));
    return predecessor_spoil(predecessor, job->order, &job->threat, job->within);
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
    return perform(
        space,
        (struct job){.work = find_spoiled, .order = order, .moment = moment, .threat = threat});
}

static dd find_alike(const struct job *job)
{
    set_clear(job->self->bits);
    for (int variable = 0; variable < job->variables->size; variable++)
        if (!set_has(job->variables, variable))
            relation_add_bits(job->self->relation, variable, job->self->bits);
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
    set_state_bits((struct diagrams *)space, state);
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
    /* Any set between the two has the same image, so the smaller diagram will do. */
    dd_store(&self->frontier, dd_size(fresh) < dd_size(reached) ? fresh : reached);
    dd_store(&self->reached, reached);
    self->phase = fresh == DD_FALSE ? CONFINING : REACHING;
}

/* The first line that can leave a variable's range. */
static void find_lost_line(struct diagrams *self)
{
    struct model *model = self->space.model;
    for (int block = 0; block < model->blocks.count; block++) {
        for (int i = 0; i < model->blocks.items[block].lines.count; i++) {
            const struct line *line = &model->blocks.items[block].lines.items[i];
            if (self->space.lost_line && line->number >= self->space.lost_line)
                continue;
            const dd overflows =
                encode_condition(&self->relation->encoder, line_overflow(model, line));
            if (relation_can_happen(self->relation, self->reached, overflows) != DD_FALSE)
                self->space.lost_line = line->number;
        }
    }
}

static dd advance(const struct job *job)
{
    struct diagrams *self = job->self;
    switch (self->phase) {
    case BUILDING:
        if (relation_build(self->relation))
            self->phase = STARTING;
        break;
    case STARTING:
        dd_store(&self->space.starts, relation_starts(self->relation));
        dd_store(&self->reached, self->space.starts);
        dd_store(&self->frontier, self->space.starts);
        self->phase = REACHING;
        break;
    case REACHING:
        reach_further(self);
        break;
    case CONFINING:
        if (relation_confine(self->relation, self->reached))
            self->phase = FINISHING;
        break;
    default:
        find_lost_line(self);
        predecessor_prepare(self->predecessor, self->reached);
        dd_store(&self->space.all, self->reached);
        encoder_clear(&self->relation->encoder);
        self->phase = EXPLORED;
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
    predecessor_free(self->predecessor);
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
    *self =
        (struct diagrams){.space = {.ops = &ops, .model = model}, .relation = relation_new(model)};
    self->predecessor = predecessor_new(self->relation);
    self->bits = set_new(self->relation->encoder.layout.end);
    return &self->space;
}
