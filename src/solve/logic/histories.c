/* Regions of histories, for the Strategy Logic of strategies.c. The position's bits come first, so
 * an operation takes a region apart into a diagram for each position, and puts it together again.
 */
#include "histories.h"

#include <assert.h>

#include "entente/game/stepper.h"
#include "model_checker.h"

enum { MOST_ROWS = 1000 };

struct job {
    struct histories *self;
    dd (*value_at)(const struct job *job, int position);
    int condition, strategy, other;
    const int *groups; /* by position */
    struct space *space;
    dd operand, result;
};

static void take_apart(const struct histories *self, dd whole, int bit, int first)
{
    if (first >= self->positions.count)
        return;
    if (bit == self->position_bits) {
        self->scratch[first] = whole;
        return;
    }
    for (int value = 0; value < 2; value++)
        take_apart(self, dd_restrict(whole, dd_literal(bit, value)), bit + 1,
                   first + (value << (self->position_bits - 1 - bit)));
}

static dd put_together(const struct job *job, int bit, int first)
{
    const struct histories *self = job->self;
    if (first >= self->positions.count)
        return DD_FALSE;
    const int mark = dd_mark();
    if (bit == self->position_bits)
        return dd_release_but(mark, job->value_at(job, first));
    const dd low = put_together(job, bit + 1, first);
    const dd high = put_together(job, bit + 1, first + (1 << (self->position_bits - 1 - bit)));
    return dd_release_but(mark, dd_choose(dd_literal(bit, true), high, low));
}

static void do_job(void *context)
{
    struct job *job = context;
    const struct histories *self = job->self;
    dd *unions = self->scratch + self->positions.count;
    take_apart(self, job->operand, 0, 0);
    for (int i = 0; job->groups && i < self->positions.count; i++)
        unions[job->groups[i]] =
            dd_or(job->groups[i] == i ? DD_FALSE : unions[job->groups[i]], self->scratch[i]);
    dd_store(&job->result, put_together(job, 0, 0));
}

static region perform(struct histories *self, struct job job)
{
    job.self = self;
    if (!watchdog_poll())
        dd_guard(do_job, &job);
    return job.result;
}

static const uint64_t *state_at(const struct histories *self, int position)
{
    return states_at(&self->states, self->positions.items[position].state);
}

static const struct choice *choice_at(const struct histories *self, int position, int strategy)
{
    return &self->choices.items[self->positions.items[position].first_choice + strategy];
}

/* That a strategy's code is an action's. The last option also has all the codes above its own. */
static dd takes(const struct histories *self, const struct choice *choice, int action)
{
    const int width = model_width(choice->count - 1);
    int code = 0;
    while (code < choice->count && self->options.items[choice->first_option + code] != action)
        code++;
    dd codes = code < choice->count;
    for (int bit = width - 1; code < choice->count && bit >= 0; bit--) {
        const bool is_set = code >> (width - 1 - bit) & 1;
        const int variable = self->position_bits + choice->first_bit + bit;
        codes = !is_set && code + 1 == choice->count ? dd_or(dd_literal(variable, true), codes)
                                                     : dd_and(dd_literal(variable, is_set), codes);
    }
    return codes;
}

static dd steps_into(const struct job *job, int position)
{
    const struct histories *self = job->self;
    const struct position *from = &self->positions.items[position];
    dd ways = DD_FALSE;
    for (const struct history_move *move = self->moves.items + from->first_move;
         from->move_count && move < self->moves.items + from->first_move + from->move_count;
         move++) {
        dd way = self->scratch[move->target];
        for (int agent = 0;
             way != DD_FALSE && move->first_action >= 0 && agent < self->space.model->agents.count;
             agent++)
            if (self->bindings[agent] >= 0)
                way = dd_and(takes(self, choice_at(self, position, self->bindings[agent]),
                                   self->actions.items[move->first_action + agent]),
                             way);
        ways = dd_or(ways, way);
    }
    return ways;
}

static region spoil(struct space *space, const move_order *order, struct threat threat,
                    region within)
{
    (void)order;
    assert(!threat.needs_hope);
    return diagram_mix(
        space, MIX_BOTH,
        space_adopt(space, perform((struct histories *)space,
                                   (struct job){.value_at = steps_into, .operand = threat.target})),
        within);
}

static dd satisfies(const struct job *job, int position)
{
    stepper_visit(job->self->stepper, state_at(job->self, position));
    return (dd)stepper_value(job->self->stepper, job->condition);
}

static region where(struct space *space, int condition)
{
    return perform((struct histories *)space,
                   (struct job){.value_at = satisfies, .condition = condition});
}

static dd union_of_group(const struct job *job, int position)
{
    return job->self->scratch[job->self->positions.count + job->groups[position]];
}

/* A group is known by its first position. */
static region alike(struct space *space, const struct set *variables, region known)
{
    struct histories *self = (struct histories *)space;
    int *groups = memory_new(self->positions.count, sizeof(int));
    struct interner views = {0};
    int *firsts = memory_new(self->positions.count, sizeof(int)); /* of each view */
    for (int position = 0; position < self->positions.count; position++) {
        SET_EACH(variable, variables) {
            const int64_t value =
                variable_get(&space->model->variables.items[variable], state_at(self, position));
            interner_draft(&views, &value, sizeof(value));
        }
        firsts[views.count] = position;
        groups[position] = firsts[interner_close(&views)];
    }
    const region found =
        perform(self, (struct job){.value_at = union_of_group, .groups = groups, .operand = known});
    interner_free(&views);
    free(firsts);
    free(groups);
    return found;
}

void histories_open(struct histories *self)
{
    static const struct space_ops ops = {.name = "symbolic",
                                         .keep = diagram_keep,
                                         .drop = diagram_drop,
                                         .mix = diagram_mix,
                                         .where = where,
                                         .spoil = spoil,
                                         .alike = alike};
    dd_reserve(self->position_bits + self->bit_count);
    self->scratch = memory_new(2 * (size_t)self->positions.count, sizeof(dd));
    self->space.ops = &ops;
    self->space.all = where(&self->space, EXPRESSION_TRUE);
}

static dd is_in_other(const struct job *job, int position)
{
    return region_has(job->space, job->condition, state_at(job->self, position));
}

region histories_lift(struct histories *self, struct space *other, region states)
{
    return space_adopt(
        &self->space,
        perform(self, (struct job){.value_at = is_in_other, .space = other, .condition = states}));
}

static dd is_stuck(const struct job *job, int position)
{
    const struct histories *self = job->self;
    bool stuck = self->positions.items[position].is_stuck;
    for (int agent = 0; agent < self->space.model->agents.count; agent++)
        stuck |= self->bindings[agent] >= 0 &&
                 choice_at(self, position, self->bindings[agent])->count == 0;
    return stuck;
}

region histories_stuck(struct histories *self)
{
    return space_adopt(&self->space, perform(self, (struct job){.value_at = is_stuck}));
}

static dd agree(const struct job *job, int position)
{
    const struct histories *self = job->self;
    const struct choice *choice = choice_at(self, position, job->strategy);
    dd same = DD_FALSE;
    for (int i = choice->first_option; i < choice->first_option + choice->count; i++)
        same = dd_or(same, dd_and(takes(self, choice, self->options.items[i]),
                                  takes(self, choice_at(self, position, job->other),
                                        self->options.items[i])));
    return same;
}

region histories_same(struct histories *self, int strategy, int other)
{
    return space_adopt(
        &self->space,
        perform(self, (struct job){.value_at = agree, .strategy = strategy, .other = other}));
}

struct quantifying {
    const struct set *bits;
    dd body, result;
};

static void quantify(void *context)
{
    struct quantifying *job = context;
    dd_store(&job->result, dd_exists(job->body, dd_cube(job->bits, true)));
}

region histories_exists(struct histories *self, int strategy, region body)
{
    struct set *bits = set_new(self->position_bits + self->bit_count);
    for (int position = 0; position < self->positions.count; position++) {
        const struct choice *choice = choice_at(self, position, strategy);
        for (int bit = 0; bit < model_width(choice->count - 1); bit++)
            set_add(bits, self->position_bits + choice->first_bit + bit);
    }
    struct quantifying job = {.bits = bits, .body = body};
    dd_guard(quantify, &job);
    free(bits);
    return space_adopt(&self->space, job.result);
}

static void cut_out(void *context)
{
    struct job *job = context;
    dd part = job->operand;
    for (int bit = 0; bit < job->self->position_bits; bit++)
        part = dd_restrict(part,
                           dd_literal(bit, job->other >> (job->self->position_bits - 1 - bit) & 1));
    dd_store(&job->result, part);
}

region histories_at(struct histories *self, region whole, int position)
{
    struct job job = {.self = self, .other = position, .operand = whole};
    dd_guard(cut_out, &job);
    return space_adopt(&self->space, job.result);
}

/* The steps that a strategy remembers at a position, oldest first. */
static json_t *describe_past(struct histories *self, int number)
{
    const struct model *model = self->space.model;
    int *actions = memory_new(model->agents.count, sizeof(int));
    json_t *past = json_array();
    for (int left = self->shape.memory; left != 0 && self->positions.items[number].parent >= 0;
         left--) {
        const struct position *position = &self->positions.items[number];
        number = position->parent;
        json_t *step =
            json_pack("{so}", "state", model_describe_state(model, state_at(self, number), NULL));
        stepper_enter(self->stepper, state_at(self, number));
        stepper_move(self->stepper, position->via, actions);
        if (!self->shape.sees_states)
            result_put(step, "actions", describe_actions(model, actions));
        json_array_insert_new(past, 0, step);
    }
    free(actions);
    return past;
}

void histories_describe(struct histories *self, int strategy, region assignments, json_t *rows)
{
    struct set *bits = set_new(self->position_bits + self->bit_count);
    dd_first(assignments, bits);
    for (int position = 0; position < self->positions.count && json_array_size(rows) < MOST_ROWS;
         position++) {
        const struct choice *choice = choice_at(self, position, strategy);
        const struct position *here = &self->positions.items[position];
        int code = 0;
        if (choice->count < 2 ||
            (here->parent >= 0 &&
             (here->move_count == 0 || self->moves.items[here->first_move].first_action < 0)))
            continue;
        for (int bit = 0; bit < model_width(choice->count - 1); bit++)
            code = 2 * code + set_has(bits, self->position_bits + choice->first_bit + bit);
        const int action =
            self->options
                .items[choice->first_option + (code < choice->count ? code : choice->count - 1)];
        json_array_append_new(
            rows, json_pack("{sosososo}", "strategy",
                            result_text(self->sentence->strategies.items[strategy].name), "past",
                            describe_past(self, position), "state",
                            model_describe_state(self->space.model, state_at(self, position), NULL),
                            "action", result_text(names_at(&self->action_names, action))));
    }
    free(bits);
}
