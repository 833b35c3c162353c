/* Actions: which instances each agent has, where they are possible, and what they do and cost. */
#include "compiler.h"

#include <math.h>

#include "entente/base/exact.h"

enum { MOST_ACTIONS = 200000, MOST_COST = 1000000000 };

void for_each_agent(struct compiler *self, const struct declaration *declaration,
                    void (*visit)(struct compiler *self, const struct declaration *declaration))
{
    struct grounder *grounder = &self->grounder;
    struct set *agents =
        grounder->failed ? NULL : theory_agents(grounder->theory, declaration, grounder->error);
    grounder->failed = !agents;
    for (int agent = 0; !grounder->failed && agent < grounder->model->agents.count; agent++) {
        grounder->self = agent;
        if (set_has(agents, agent))
            visit(self, declaration);
    }
    free(agents);
}

double compile_cost(struct grounder *grounder, const struct node *cost)
{
    int64_t whole = 0;
    double value = 0;
    if (cost->kind == NODE_DECIMAL) {
        const struct word *digits = cost->first;
        while (word_is(digits, "("))
            digits++;
        char *text = text_format("%s.%s", digits[0].text, digits[2].text);
        text_to_number(text, &value);
        /* Too long a numeral must not pass for a short one. The terms of hiring refuse it. */
        int64_t short_digits = 0;
        if (!exact_fits(text, "cost", NULL) && exact_places(value, &short_digits) >= 0)
            value = nextafter(value, INFINITY);
        free(text);
    } else if (ground_constant(grounder, cost, &whole)) {
        value = (double)whole;
    }
    if (value < 0 || value > MOST_COST)
        grounder->failed = !node_fail(
            cost, grounder->error, "a cost is from 0 to 1,000,000,000, and this is %.15g", value);
    return value;
}

int compile_conditions(struct grounder *grounder, enum keyword keyword, enum operation join)
{
    int_list parts = {0};
    EACH_DECLARATION(declaration, grounder->theory->syntax, keyword) {
        ground_for(grounder, NULL, declaration->body);
        LIST_PUSH(parts, ground_term(grounder, declaration->body));
    }
    const int whole = pool_join(grounder->pool, join, parts.items, parts.count);
    free(parts.items);
    return whole;
}

static struct signature signature_of(const struct declaration *action)
{
    struct signature signature = {.arity = action->head->parts.count};
    for (int i = 0; i < signature.arity; i++)
        signature.domains[i] = node_part(action->head, i)->domain;
    return signature;
}

static bool may_be_possible(struct grounder *grounder, const struct declaration *action)
{
    if (!action->body || action->uses & USES_LAST)
        return true;
    const int first = grounder->model->hazards.count;
    const int possible = ground_term(grounder, action->body);
    return take_hazards(grounder->model, first) != EXPRESSION_FALSE || possible != EXPRESSION_FALSE;
}

/* An instance that is never possible is left out. */
static void name_instances(struct compiler *self, const struct declaration *action)
{
    struct grounder *grounder = &self->grounder;
    struct names *names = &grounder->model->agents.items[grounder->self].actions;
    const struct signature signature = signature_of(action);
    for (struct tuples each = tuples_of(grounder, &signature, NULL);
         tuples_next(grounder, &each);) {
        const struct frame outer = frame_enter_values(grounder, each.values, signature.arity);
        if (may_be_possible(grounder, action)) {
            char *name =
                instance_name(grounder->theory, action->head->name, &signature, each.values);
            names_intern(names, name);
            free(name);
        }
        frame_leave(grounder, outer);
    }
}

static void compile_instance(struct compiler *self, const struct declaration *action)
{
    struct grounder *grounder = &self->grounder;
    struct model_agent *agent = &grounder->model->agents.items[self->agent];
    const int may_act = agent->allowed.items[0];
    LIST_PUSH(grounder->guards, may_act);
    const int possible = action->body ? ground_term(grounder, action->body) : EXPRESSION_TRUE;
    agent->allowed.items[self->action] = pool_apply(grounder->pool, OP_AND, may_act, possible);
    grounder->guards.items[grounder->guards.count - 1] =
        model_does(grounder->model, self->agent, self->action);
    grounder->premise = agent->allowed.items[self->action];
    if (action->statement)
        compile_effects(self, action->statement);
    grounder->premise = EXPRESSION_TRUE;
    grounder->guards.count--;
    if (action->cost)
        agent->prices.items[self->action] = compile_cost(grounder, action->cost);
}

static void compile_instances(struct compiler *self, const struct declaration *action)
{
    struct grounder *grounder = &self->grounder;
    const struct signature signature = signature_of(action);
    const int schema = names_find(&grounder->theory->schema_names, action->head->name);
    self->agent = grounder->self;
    for (struct tuples each = tuples_of(grounder, &signature, NULL);
         tuples_next(grounder, &each);) {
        const struct frame outer = frame_enter_values(grounder, each.values, signature.arity);
        self->action = tuples_action(grounder, &each, self->agent, schema);
        if (self->action >= 0)
            compile_instance(self, action);
        frame_leave(grounder, outer);
    }
}

/* Whether the actions are within the limit, and no agent has one twice. */
static bool check_instances(struct theory *theory, struct error *error)
{
    struct map owners = {0};
    double total = 0;
    bool valid = true;
    EACH_DECLARATION(action, theory->syntax, KEY_ACTION) {
        struct set *agents = valid ? theory_agents(theory, action, error) : NULL;
        const struct signature signature = signature_of(action);
        const struct node *head = action->head;
        const double count = agents ? signature_size(&signature) * set_count(agents) : 0;
        valid = agents && ((total += count) <= MOST_ACTIONS ||
                           node_fail(head, error,
                                     "the action '%s' has %.15g instances among its agents, which "
                                     "take the game past the limit of 200,000",
                                     head->name, count));
        for (int agent = 0; valid && agent < agents->size; agent++) {
            const int fresh = owners.count;
            if (set_has(agents, agent) &&
                map_intern(&owners, map_pair(names_find(&theory->schema_names, head->name), agent),
                           fresh) < fresh)
                valid = node_fail(head, error, "%s has an action '%s' already",
                                  names_at(&theory->model->agent_names, agent), head->name);
        }
        free(agents);
    }
    map_free(&owners);
    return valid;
}

static void refuse_if_too_wide(struct grounder *grounder, const struct declaration *action)
{
    if (!grounder->failed && model_count_bits(grounder->model) > MODEL_MAX_BITS)
        grounder->failed =
            !node_fail(action->head, grounder->error,
                       "the action '%s' takes a state and a step past the limit of 8,000 bits",
                       action->head->name);
}

/* Who is to move, or -1 if all are. */
static int compile_turn(struct grounder *grounder)
{
    const struct symbol *turn = theory_find(grounder->theory, "turn");
    if (grounder->theory->syntax.alternate)
        return turn->expression;
    if (!turn || turn->kind < SYMBOL_FLUENT || turn->domain.type != TYPE_AGENT ||
        turn->signature.arity > 0)
        return -1;
    struct node call = *turn->declaration->head;
    if (turn->uses & ~(USES_STATE | USES_LAST)) {
        grounder->failed = !node_fail(
            &call, grounder->error, "`turn` says who is to move, and can depend only on the state");
        return -1;
    }
    call.value = names_find(&grounder->theory->symbol_names, "turn");
    call.type = TYPE_AGENT;
    ground_for(grounder, NULL, turn->declaration->head);
    return ground_symbol(grounder, &call);
}

/* Until the others are known, action 0 holds where the agent may act at all. */
static void open_protocols(struct grounder *grounder)
{
    struct model *model = grounder->model;
    const int goes_on = pool_not(grounder->pool, compile_conditions(grounder, KEY_END, OP_OR));
    const int turn = grounder->failed ? -1 : compile_turn(grounder);
    model->has_turns = model->takes_turns = turn >= 0 || model->agents.count == 1;
    for (int number = 0; number < model->agents.count; number++) {
        struct model_agent *agent = &model->agents.items[number];
        while (agent->allowed.count < names_count(&agent->actions)) {
            LIST_PUSH(agent->allowed, EXPRESSION_FALSE);
            LIST_PUSH(agent->prices, 0);
        }
        agent->allowed.items[0] = turn < 0 ? goes_on
                                           : pool_apply(grounder->pool, OP_AND, goes_on,
                                                        pool_equals(grounder->pool, turn, number));
    }
}

void compile_actions(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    struct model *model = grounder->model;
    grounder->failed = grounder->failed || !check_instances(grounder->theory, grounder->error);
    for (int pass = 0; pass < 2 && !grounder->failed; pass++) {
        if (pass == 1)
            open_protocols(grounder);
        EACH_DECLARATION(action, grounder->theory->syntax, KEY_ACTION) {
            ground_for(grounder, "action", action->head);
            for_each_agent(self, action, pass == 0 ? name_instances : compile_instances);
            if (pass == 0)
                refuse_if_too_wide(grounder, action);
        }
    }
    for (int agent = 0; !grounder->failed && agent < model->agents.count; agent++) {
        int_list *allowed = &model->agents.items[agent].allowed;
        allowed->items[0] =
            pool_not(grounder->pool,
                     pool_join(grounder->pool, OP_OR, allowed->items + 1, allowed->count - 1));
    }
}
