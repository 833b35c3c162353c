/* The symbolic side of a game on bits: a part for each mover, and no primed variables. The states
 * that a rule takes into a region are its guard and that region restricted by its effect. */
#include "entente/game/bit_game.h"
#include "entente/game/symbolic.h"

struct symbolic_rule {
    int label, next;
    dd guard, effect;
};

struct bit_form {
    struct symbolic_game form;
    struct symbolic_rule *rules; /* grouped by owner */
    int *first_rule;
    dd *can_move; /* of each part; false until `mobile_states` has made it */
};

static dd some_move(const struct bit_form *self, int part, const struct target *target)
{
    dd states = DD_FALSE;
    for (int i = self->first_rule[part]; i < self->first_rule[part + 1]; i++) {
        const struct symbolic_rule *rule = &self->rules[i];
        states = dd_or(
            states, dd_and(rule->guard, dd_restrict(target_states(target, rule->label, rule->next),
                                                    rule->effect)));
    }
    return states;
}

/* Where some rule of a part is legal. That can take exponentially many nodes. */
static dd mobile_states(const struct bit_form *self, int part)
{
    if (self->can_move[part] != DD_FALSE)
        return self->can_move[part];
    const int mark = dd_mark();
    dd states = DD_FALSE;
    for (int i = self->first_rule[part]; i < self->first_rule[part + 1]; i++)
        states = dd_release_but(mark, dd_or(states, self->rules[i].guard));
    dd_store(&self->can_move[part], states);
    return states;
}

static dd every_move(const struct bit_form *self, int part, const struct target *target)
{
    const struct symbolic_rule *first = &self->rules[self->first_rule[part]];
    const struct symbolic_rule *end = &self->rules[self->first_rule[part + 1]];
    for (const struct symbolic_rule *rule = first; rule < end; rule++)
        if (rule->guard == DD_TRUE && target_states(target, rule->label, rule->next) == DD_FALSE)
            return DD_FALSE;
    dd states = mobile_states(self, part);
    for (const struct symbolic_rule *rule = first; rule < end && states != DD_FALSE; rule++) {
        const dd arrives =
            dd_restrict(target_states(target, rule->label, rule->next), rule->effect);
        states = dd_and(states, dd_choose(rule->guard, arrives, DD_TRUE));
    }
    return states;
}

static dd predecessor(const struct symbolic_game *form, int part, const struct set *coalition,
                      const struct target *target)
{
    const struct bit_form *self = (const struct bit_form *)form;
    if (coalition)
        return set_has(coalition, part) ? some_move(self, part, target)
                                        : every_move(self, part, target);
    return dd_choose(dd_literal(part, true), some_move(self, part, target),
                     every_move(self, part, target));
}

static void free_form(struct symbolic_game *form)
{
    struct bit_form *self = (struct bit_form *)form;
    for (int i = 0; i < self->first_rule[form->part_count]; i++) {
        dd_store(&self->rules[i].guard, DD_FALSE);
        dd_store(&self->rules[i].effect, DD_FALSE);
    }
    dd_free_slots(self->can_move, form->part_count);
    free(self->rules);
    free(self->first_rule);
    free(self);
}

static dd conjunction(const struct bit_game *bits, const cube *literals)
{
    dd all = DD_TRUE;
    for (int i = literals->count - 1; i >= 0; i--)
        all = dd_and(
            dd_literal(bits->agent_count + literals->items[i].bit, literals->items[i].value), all);
    return all;
}

static void add_part(struct bit_form *self, const struct bit_game *bits, int agent)
{
    self->form.mover[agent] = agent;
    for (int i = self->first_rule[agent]; i < self->first_rule[agent + 1]; i++) {
        const int mark = dd_mark();
        const struct bit_rule *rule = &bits->rules.items[bits->rules_of.items[i]];
        self->rules[i].label = rule->label;
        self->rules[i].next = rule->next;
        dd_store(&self->rules[i].guard, conjunction(bits, &rule->guard));
        dd_store(&self->rules[i].effect, conjunction(bits, &rule->effect));
        dd_release(mark);
    }
}

static void find_mobile_states(void *context)
{
    const struct bit_form *self = context;
    for (int part = 0; part < self->form.part_count; part++)
        mobile_states(self, part);
}

static void add_start_and_goal(struct symbolic_game *form, const struct bit_game *bits)
{
    const int mark = dd_mark();
    dd start = DD_TRUE;
    for (int bit = bits->bit_count - 1; bit >= 0; bit--)
        start = dd_and(dd_literal(form->first_variable + bit, set_has(bits->start, bit)), start);
    dd_store(&form->start[bits->first_mover], start);
    const dd goal = bits->goal_impossible ? DD_FALSE : conjunction(bits, &bits->goal);
    for (int part = 0; part < form->part_count; part++)
        dd_store(&form->goal[part], goal);
    dd_release(mark);
}

struct symbolic_game *bit_game_symbolic(const struct game *game)
{
    const struct bit_game *bits = game->bits;
    const int agents = bits->agent_count;
    struct bit_form *self = memory_new(1, sizeof(*self));
    symbolic_init(&self->form, agents, agents, bits->bit_count);
    self->form.predecessor = predecessor;
    self->form.free = free_form;
    self->form.sources = adjacency_copy(&bits->sources, agents);
    self->rules = memory_new(bits->rules.count, sizeof(*self->rules));
    self->first_rule = memory_copy(bits->rules_of.first, agents + 1, sizeof(int));
    self->can_move = memory_new(agents, sizeof(dd));
    for (int agent = 0; agent < agents; agent++)
        add_part(self, bits, agent);
    add_start_and_goal(&self->form, bits);
    /* If this is cut short, the first predecessor that needs the rest makes it. */
    dd_guard(find_mobile_states, self);
    return &self->form;
}

dd bit_game_fact_states(const struct game *game, int fact)
{
    const cube *condition = &game->bits->facts.items[fact];
    return condition->count > 0 ? conjunction(game->bits, condition) : DD_FALSE;
}
