/* Takes single steps of a model, by partial evaluation. Most of a model's lines say nothing about
 * any one joint action. So the first time that one is taken, its actions are put into the lines,
 * and what is left is kept as its *plan*:
 *
 *     plan:  the count of its blocks, its first patch and the end of those, and each block
 *     block: the count of its lines, and each line
 *     line:  its number, its guard, the count of its assignments, its first factor or -1, and each
 *            assignment's variable and value
 *
 * A block that comes down to assigning constants is left out, and joins the plan's *patches*. */
#include "entente/game/stepper.h"

#include <string.h>

#include "entente/base/watchdog.h"

enum { MOST_PLANNED = 1 << 24, MOST_PATCHES = 1 << 21, FEW_CONJUNCTS = 32 };
enum { EFFORT_PER_EVALUATION = 5, EFFORT_PER_MOVE = 30, EFFORT_PER_REWRITE = 40 };

struct known {
    int64_t value;
    uint64_t visit;
};

/* An action without which a line is not enabled, so that most lines need no rewriting. */
struct trigger {
    int agent, action; /* the agent is -1 if none is known */
};

/* New values for some bits of a word of the state. */
struct patch {
    int word;
    uint64_t mask, bits;
};

enum { LINE_NUMBER, LINE_GUARD, LINE_ASSIGNMENTS, LINE_FIRST_FACTOR, LINE_HEADER };
enum { PLAN_BLOCKS, PLAN_FIRST_PATCH, PLAN_END_OF_PATCHES, PLAN_HEADER };

struct stepper *stepper_new(struct model *model)
{
    struct stepper *self = memory_new(1, sizeof(*self));
    *self = (struct stepper){.model = model,
                             .state = memory_new(model->game.state_words, sizeof(uint64_t)),
                             .actions = memory_new(model->agents.count, sizeof(int)),
                             .options = memory_new(model->agents.count, sizeof(int_list))};
    return self;
}

void stepper_free(struct stepper *self)
{
    if (!self)
        return;
    for (int agent = 0; agent < self->model->agents.count; agent++)
        free(self->options[agent].items);
    interner_free(&self->plan_numbers);
    free(self->plan_heads.items);
    free(self->triggers);
    free(self->patches.items);
    free(self->options);
    free(self->actions);
    free(self->state);
    free(self->successors.items);
    free(self->known.items);
    free(self->plans.items);
    free(self->factors.items);
    free(self->tickets.items);
    error_clear(&self->fault);
    free(self->changes.items);
    free(self);
}

static int64_t value_of(struct stepper *self, int number)
{
    const struct expression *expression = pool_at(&self->model->pool, number);
    const int *operands = expression->operands;
    self->evaluations++;
    if (expression->operation == OP_CONSTANT)
        return expression->range.least;
    if (expression->operation == OP_VARIABLE)
        return variable_get(&self->model->variables.items[operands[0]], self->state);
    struct known *known = &self->known.items[number];
    if (known->visit == self->visit)
        return known->value;
    if (expression->operation == OP_ACTION)
        return self->given[operands[0]];
    /* The shallower operand goes first, so that a long chain is left at the first that decides. */
    const bool is_junction = expression->operation == OP_AND || expression->operation == OP_OR;
    const bool swaps = is_junction && pool_at(&self->model->pool, operands[1])->depth <
                                          pool_at(&self->model->pool, operands[0])->depth;
    int64_t value = value_of(self, operands[swaps]);
    if (expression->operation == OP_NOT) {
        value = !value;
    } else if (is_junction) {
        value =
            value == (expression->operation == OP_OR) ? value : value_of(self, operands[!swaps]);
    } else if (expression->operation == OP_IF) {
        value = value_of(self, operands[value ? 1 : 2]);
    } else {
        const int64_t right = value_of(self, operands[1]);
        value = expression->operation == OP_EQUAL
                    ? value == right
                    : operation_range(expression->operation,
                                      (struct interval[3]){{value, value}, {right, right}})
                          .least;
    }
    *known = (struct known){value, self->visit};
    return value;
}

static void make_room(struct stepper *self)
{
    while (self->known.count < self->model->pool.all.count)
        LIST_PUSH(self->known, (struct known){0});
}

static void count_effort(struct stepper *self, long besides)
{
    watchdog_count(besides + EFFORT_PER_EVALUATION * self->evaluations);
    self->evaluations = 0;
}

int64_t stepper_value(struct stepper *self, int expression)
{
    make_room(self);
    const int64_t value = value_of(self, expression);
    count_effort(self, 0);
    return value;
}

/* A new visit forgets the values that held for other actions. */
int64_t stepper_value_given(struct stepper *self, const int *actions, int expression)
{
    if (!pool_at(&self->model->pool, expression)->acts)
        return stepper_value(self, expression);
    self->given = actions;
    self->visit++;
    return stepper_value(self, expression);
}

void stepper_visit(struct stepper *self, const uint64_t *state)
{
    memmove(self->state, state, self->model->game.state_words * sizeof(*state));
    self->visit++;
}

void stepper_enter(struct stepper *self, const uint64_t *state)
{
    stepper_visit(self, state);
    make_room(self);
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        const int_list *allowed = &self->model->agents.items[agent].allowed;
        self->options[agent].count = 0;
        for (int action = 0; action < allowed->count; action++)
            if (value_of(self, allowed->items[action]))
                LIST_PUSH(self->options[agent], action);
    }
    count_effort(self, 0);
}

double stepper_move_count(const struct stepper *self)
{
    double count = 1;
    for (int agent = 0; agent < self->model->agents.count; agent++)
        count = self->options[agent].count ? count * self->options[agent].count : 0;
    return count;
}

void stepper_move(const struct stepper *self, long number, int *actions)
{
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        const int_list *options = &self->options[agent];
        actions[agent] = options->items[options->count > 1 ? number % options->count : 0];
        number = options->count > 1 ? number / options->count : number;
    }
}

int stepper_stride(const struct stepper *self, int agent)
{
    int stride = 1;
    for (int earlier = 0; earlier < agent; earlier++)
        stride *= self->options[earlier].count;
    return stride;
}

/* Notes an action that a condition cannot hold without, if it shows one within a few conjuncts. */
static bool find_trigger(const struct pool *pool, int condition, int *budget,
                         struct trigger *trigger)
{
    const struct expression *whole = pool_at(pool, condition);
    if (!whole->acts || --*budget < 0)
        return false;
    if (whole->operation == OP_AND)
        return find_trigger(pool, whole->operands[0], budget, trigger) ||
               find_trigger(pool, whole->operands[1], budget, trigger);
    /* The pool writes the tests of an agent with two actions without a comparison. */
    const struct expression *action = whole;
    int64_t value = 1;
    if (whole->operation == OP_NOT) {
        action = pool_at(pool, whole->operands[0]);
        value = 0;
    } else if (whole->operation == OP_EQUAL) {
        const bool is_first = pool_at(pool, whole->operands[0])->operation == OP_ACTION;
        const struct expression *other = pool_at(pool, whole->operands[is_first]);
        if (other->operation != OP_CONSTANT)
            return false;
        action = pool_at(pool, whole->operands[!is_first]);
        value = other->range.least;
    }
    if (action->operation != OP_ACTION || (whole == action && action->range.most > 1))
        return false;
    *trigger = (struct trigger){.agent = action->operands[0], .action = (int)value};
    return true;
}

static void find_triggers(struct stepper *self)
{
    const struct model *model = self->model;
    int count = 0;
    for (int i = 0; i < model->blocks.count; i++)
        count += model->blocks.items[i].lines.count;
    struct trigger *triggers = memory_new(count, sizeof(*triggers));
    for (int i = 0, at = 0; i < model->blocks.count; i++)
        for (int j = 0; j < model->blocks.items[i].lines.count; j++, at++)
            if (!find_trigger(&model->pool, model->blocks.items[i].lines.items[j].guard,
                              &(int){FEW_CONJUNCTS}, &triggers[at]))
                triggers[at].agent = -1;
    self->triggers = triggers;
}

static const int *line_end(const int *line)
{
    return line + LINE_HEADER + 2 * (ptrdiff_t)line[LINE_ASSIGNMENTS];
}

/* Returns the first of a line's factors, or -1 if it is not of a lottery. */
static int plan_factors(struct stepper *self, const struct line *line, struct rewriting *given)
{
    if (line->factor_count == 0)
        return -1;
    const int first = self->factors.count;
    for (int i = 0; i < line->factor_count; i++) {
        const struct fraction factor = self->model->factors.items[line->first_factor + i];
        const struct fraction planned = {pool_rewrite(given, factor.numerator),
                                         pool_rewrite(given, factor.denominator)};
        if (planned.numerator != planned.denominator)
            LIST_PUSH(self->factors, planned);
    }
    LIST_PUSH(self->factors, (struct fraction){0});
    return first;
}

/* Says whether the block can change anything. */
static bool plan_block(struct stepper *self, const struct block *block,
                       const struct trigger *triggers, struct rewriting *given)
{
    int_list *plans = &self->plans;
    const int head = plans->count;
    bool changes = false;
    LIST_PUSH(*plans, 0);
    for (int i = 0; i < block->lines.count; i++) {
        const struct line *line = &block->lines.items[i];
        if (triggers[i].agent >= 0 && given->actions[triggers[i].agent] != triggers[i].action)
            continue;
        const int guard = pool_rewrite(given, line->guard);
        if (guard == EXPRESSION_FALSE)
            continue;
        plans->items[head]++;
        LIST_PUSH(*plans, line->number);
        LIST_PUSH(*plans, guard);
        LIST_PUSH(*plans, line->assignments.count);
        const int first_factor = plan_factors(self, line, given);
        LIST_PUSH(*plans, first_factor);
        for (int j = 0; j < line->assignments.count; j++) {
            const int variable = line->assignments.items[j].variable;
            const int value = pool_rewrite(given, line->assignments.items[j].value);
            LIST_PUSH(*plans, variable);
            LIST_PUSH(*plans, value);
            changes |= value != model_variable(self->model, variable);
        }
    }
    plans->count = changes ? plans->count : head;
    return changes;
}

/* Whether a planned block always gives the same values, all in range. */
static bool is_constant(const struct stepper *self, const int *block)
{
    if (block[0] != 1 || block[1 + LINE_GUARD] != EXPRESSION_TRUE)
        return false;
    for (const int *pair = block + 1 + LINE_HEADER; pair < line_end(block + 1); pair += 2) {
        const struct interval range = self->model->variables.items[pair[0]].range;
        const struct expression *value = pool_at(&self->model->pool, pair[1]);
        if (value->operation != OP_CONSTANT || value->range.least < range.least ||
            value->range.least > range.most)
            return false;
    }
    return true;
}

static void add_patches(struct stepper *self, int first_patch, const int *block)
{
    for (const int *pair = block + 1 + LINE_HEADER; pair < line_end(block + 1); pair += 2) {
        const struct variable *variable = &self->model->variables.items[pair[0]];
        const int64_t value = pool_at(&self->model->pool, pair[1])->range.least;
        if (self->patches.count == first_patch ||
            self->patches.items[self->patches.count - 1].word != variable->word)
            LIST_PUSH(self->patches, (struct patch){.word = variable->word});
        struct patch *patch = &self->patches.items[self->patches.count - 1];
        const uint64_t mask = ((UINT64_C(1) << variable->width) - 1) << variable->shift;
        patch->mask |= mask;
        patch->bits = (patch->bits & ~mask) | (uint64_t)(value - variable->range.least)
                                                  << variable->shift;
    }
}

static void add_plan(struct stepper *self, const int *actions)
{
    int_list *plans = &self->plans;
    const int head = plans->count;
    const int first_patch = self->patches.count;
    struct rewriting given = {.pool = &self->model->pool, .actions = actions};
    if (!self->triggers)
        find_triggers(self);
    for (int i = 0; i < PLAN_HEADER; i++)
        LIST_PUSH(*plans, 0);
    int lines = 0;
    for (int i = 0; i < self->model->blocks.count; i++) {
        const struct block *block = &self->model->blocks.items[i];
        const int start = plans->count;
        const bool changes = plan_block(self, block, self->triggers + lines, &given);
        lines += block->lines.count;
        if (changes && is_constant(self, plans->items + start)) {
            add_patches(self, first_patch, plans->items + start);
            plans->count = start;
        } else {
            plans->items[head + PLAN_BLOCKS] += changes;
        }
    }
    plans->items[head + PLAN_FIRST_PATCH] = first_patch;
    plans->items[head + PLAN_END_OF_PATCHES] = self->patches.count;
    watchdog_count((long)EFFORT_PER_REWRITE * given.done.count + lines);
    map_free(&given.done);
    make_room(self);
}

static const int *plan_for(struct stepper *self, const int *actions)
{
    if (self->plans.count > MOST_PLANNED || self->patches.count > MOST_PATCHES ||
        self->factors.count > MOST_PATCHES) {
        interner_free(&self->plan_numbers);
        self->plans.count = self->plan_heads.count = self->patches.count = self->factors.count = 0;
    }
    const int number =
        interner_add(&self->plan_numbers, actions, self->model->agents.count * sizeof(*actions));
    if (number == self->plan_heads.count)
        LIST_PUSH(self->plan_heads, self->plans.count);
    const int head = self->plan_heads.items[number];
    if (head == self->plans.count)
        add_plan(self, actions);
    return self->plans.items + head;
}

/* Fails if a value leaves its range. */
static bool apply_line(struct stepper *self, const int *line, uint64_t *changed)
{
    for (const int *pair = line + LINE_HEADER; pair < line_end(line); pair += 2) {
        const struct variable *variable = &self->model->variables.items[pair[0]];
        const int64_t value = pair[1] <= EXPRESSION_TRUE ? pair[1] : value_of(self, pair[1]);
        if (value < variable->range.least || value > variable->range.most) {
            self->lost_line = self->lost_line && self->lost_line < line[LINE_NUMBER]
                                  ? self->lost_line
                                  : line[LINE_NUMBER];
            return false;
        }
        variable_put(variable, changed, value);
    }
    return true;
}

/* Adds the state that a line alone would make, unless it is there already. Returns its place, or
 * -1 if it leaves a range. */
static int add_change(struct stepper *self, const int *line)
{
    const int words = self->model->game.state_words;
    LIST_RESERVE(self->changes, self->changes.count + words);
    uint64_t *changed = self->changes.items + self->changes.count;
    for (int word = 0; word < words; word++)
        changed[word] = self->state[word];
    if (!apply_line(self, line, changed))
        return -1;
    for (const uint64_t *earlier = self->changes.items; earlier < changed; earlier += words)
        if (memcmp(earlier, changed, words * sizeof(uint64_t)) == 0)
            return (int)(earlier - self->changes.items) / words;
    self->changes.count += words;
    return self->changes.count / words - 1;
}

static void add_ticket(struct stepper *self, int first_factor, int change)
{
    struct ticket ticket = {.change = change, .first_factor = first_factor, .chance = 1};
    for (const struct fraction *factor = self->factors.items + first_factor; factor->denominator;
         factor++)
        ticket.chance *=
            (double)value_of(self, factor->numerator) / (double)value_of(self, factor->denominator);
    LIST_PUSH(self->tickets, ticket);
}

/* Completes the tickets of a block, from one on. If it has only one change, they say nothing. */
static void close_lottery(struct stepper *self, int first)
{
    const int words = self->model->game.state_words;
    if (self->changes.count <= words)
        self->tickets.count = first;
    for (int i = first; i < self->tickets.count; i++) {
        self->tickets.items[i].stride = self->successors.count / words;
        self->tickets.items[i].changes = self->changes.count / words;
        self->tickets.items[i].is_last = i == self->tickets.count - 1;
    }
}

/* Blocks change different bits, so their changes add up. */
static void combine_changes(struct stepper *self)
{
    const int words = self->model->game.state_words;
    const int before = self->successors.count;
    const int count = self->changes.count / words;
    LIST_RESERVE(self->successors, before * count);
    for (int change = count - 1; change >= 0; change--)
        for (int at = 0; at < before; at += words)
            for (int word = 0; word < words; word++)
                self->successors.items[change * before + at + word] =
                    self->successors.items[at + word] ^ self->state[word] ^
                    self->changes.items[change * words + word];
    self->successors.count = before * count;
}

int stepper_follow(struct stepper *self, const int *actions)
{
    const int words = self->model->game.state_words;
    const int *plan = plan_for(self, actions);
    LIST_RESERVE(self->successors, words);
    memcpy(self->successors.items, self->state, words * sizeof(uint64_t));
    self->successors.count = words;
    self->tickets.count = 0;
    for (int i = plan[PLAN_FIRST_PATCH]; i < plan[PLAN_END_OF_PATCHES]; i++) {
        const struct patch *patch = &self->patches.items[i];
        uint64_t *word = &self->successors.items[patch->word];
        *word = (*word & ~patch->mask) | patch->bits;
    }
    int blocks = plan[PLAN_BLOCKS];
    for (plan += PLAN_HEADER; blocks > 0; blocks--) {
        self->evaluations++;
        /* The usual case, one line and one successor so far, is done in place. */
        if (*plan == 1 && self->successors.count == words) {
            const int guard = plan[1 + LINE_GUARD];
            if ((guard == EXPRESSION_TRUE || value_of(self, guard)) &&
                !apply_line(self, plan + 1, self->successors.items))
                self->successors.count = 0;
            plan = line_end(plan + 1);
            continue;
        }
        bool fires = false;
        const int first_ticket = self->tickets.count;
        self->changes.count = 0;
        for (int lines = *plan++; lines > 0; lines--, plan = line_end(plan)) {
            if (!value_of(self, plan[LINE_GUARD]))
                continue;
            fires = true;
            const int change = add_change(self, plan);
            if (plan[LINE_FIRST_FACTOR] >= 0)
                add_ticket(self, plan[LINE_FIRST_FACTOR], change);
        }
        close_lottery(self, first_ticket);
        if (self->changes.count > words &&
            (long)self->successors.count * self->changes.count / words / words >
                STEPPER_MAX_OUTCOMES)
            return -1;
        if (fires)
            combine_changes(self);
    }
    count_effort(self, EFFORT_PER_MOVE + (long)EFFORT_PER_EVALUATION * self->model->agents.count);
    return self->successors.count / words;
}
