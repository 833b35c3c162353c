/* Fluents, definitions and actions with arguments. An argument that depends on the state stands for
 * each of the values that it can have, under the guard that it has it. */
#include "ground.h"

enum { STEPS_PER_NAME = 20 };

struct tuples tuples_of(struct grounder *self, const struct signature *signature,
                        const struct node *call)
{
    struct tuples tuples = {.signature = signature};
    for (int i = 0; i < signature->arity; i++) {
        const struct domain *domain = &signature->domains[i];
        const bool is_any = !call || call->parts.count == 0 || node_part(call, i)->kind == NODE_ANY;
        tuples.arguments[i] = is_any ? -1 : ground_term(self, node_part(call, i));
        const struct interval range =
            is_any ? domain->range : pool_at(self->pool, tuples.arguments[i])->range;
        tuples.first[i] = tuples.places[i] = domain_place(domain, range.least);
        tuples.end[i] = domain_place(
            domain,
            (domain->is_open || range.most < domain->range.most ? range.most : domain->range.most) +
                1);
    }
    return tuples;
}

static bool advance(struct tuples *tuples)
{
    const int arity = tuples->signature->arity;
    if (!tuples->has_begun) {
        bool has_any = tuples->has_begun = true;
        for (int i = 0; i < arity; i++)
            has_any &= tuples->first[i] < tuples->end[i];
        return has_any;
    }
    for (int i = arity - 1; i >= 0; i--) {
        if (++tuples->places[i] < tuples->end[i])
            return true;
        tuples->places[i] = tuples->first[i];
    }
    return false;
}

bool tuples_next(struct grounder *self, struct tuples *tuples)
{
    if (!advance(tuples) || !ground_spend(self, 1))
        return false;
    tuples->guard = EXPRESSION_TRUE;
    tuples->instance = 0;
    for (int i = 0; i < tuples->signature->arity; i++) {
        const struct domain *domain = &tuples->signature->domains[i];
        const int argument = tuples->arguments[i];
        tuples->values[i] = domain_value(domain, tuples->places[i]);
        if (argument >= 0 && pool_at(self->pool, argument)->operation != OP_CONSTANT)
            tuples->guard = pool_apply(self->pool, OP_AND, tuples->guard,
                                       pool_equals(self->pool, argument, tuples->values[i]));
        const double instance =
            (double)tuples->instance * domain_size(domain) + (double)tuples->places[i];
        tuples->instance =
            tuples->instance < 0 || tuples->values[i] > domain->range.most || instance > 1e15
                ? -1
                : (long)instance;
    }
    return true;
}

void tuples_require(struct grounder *self, const struct tuples *tuples, const struct node *call)
{
    for (int i = 0; i < tuples->signature->arity; i++) {
        const struct domain *domain = &tuples->signature->domains[i];
        if (!domain->is_open &&
            ground_member(self->pool, tuples->arguments[i], domain) != EXPRESSION_TRUE)
            ground_range_hazard(self, node_part(call, i), tuples->arguments[i], domain,
                                text_format("this argument of %s would be ", call->name));
    }
}

int tuples_action(struct grounder *self, const struct tuples *tuples, int agent, int schema)
{
    if (tuples->instance < 0 || !ground_spend(self, STEPS_PER_NAME))
        return -1;
    char *name = instance_name(self->theory, names_at(&self->theory->schema_names, schema),
                               tuples->signature, tuples->values);
    const int action = names_find(&self->model->agents.items[agent].actions, name);
    free(name);
    return action < 0 && schema == 0 && self->model->idles ? 0 : action;
}

/* Within `next`, a part of the state is replaced before anything is made of it: a value that a
 * `forbid` is to stop may be outside the range of its variable. */
static int read_state(struct grounder *self, int part)
{
    if (!self->looks_ahead)
        return part;
    struct rewriting after = {
        .pool = self->pool, .actions = NULL, .variable = self->successor, .context = self->context};
    self->looks_ahead = false;
    const int next = pool_rewrite(&after, part);
    self->looks_ahead = true;
    ground_spend(self, after.done.count);
    map_free(&after.done);
    return next;
}

/* A truth value is false outside its sorts, as suits the edge of a board. */
static int ground_fluent(struct grounder *self, const struct node *call,
                         const struct symbol *fluent)
{
    struct tuples each = tuples_of(self, &fluent->signature, call);
    choice_list choices = {0};
    if (call->type != TYPE_TRUTH)
        tuples_require(self, &each, call);
    while (tuples_next(self, &each)) {
        const int value =
            each.instance < 0 ? fluent_initial(self, fluent, each.values)
            : fluent->first_variable >= 0
                ? read_state(self, model_variable(self->model,
                                                  fluent->first_variable + (int)each.instance))
                : fluent->initial.items[each.instance];
        if (each.guard == EXPRESSION_TRUE)
            return free(choices.items), value;
        if (call->type != TYPE_TRUTH || value != EXPRESSION_FALSE)
            LIST_PUSH(choices, (struct choice){each.guard, value});
    }
    const struct choice chosen = choice_merge(self->pool, choices.items, choices.count);
    free(choices.items);
    return call->type == TYPE_TRUTH ? pool_apply(self->pool, OP_AND, chosen.guard, chosen.value)
                                    : chosen.value;
}

/* A value is remembered unless it came with a hazard, which depends on the guards around it. */
static int ground_definition(struct grounder *self, const struct node *call,
                             const struct symbol *definition)
{
    int arguments[MOST_ARITY];
    for (int i = 0; i < call->parts.count; i++)
        arguments[i] = ground_term(self, node_part(call, i));
    const int context[] = {(int)call->value, self->anonymous, self->looks_ahead,
                           definition->uses & USES_SELF ? self->self : 0};
    interner_draft(&self->calls, context, sizeof(context));
    interner_draft(&self->calls, arguments, call->parts.count * sizeof(int));
    const int number = interner_close(&self->calls);
    if (number == self->memo.count)
        LIST_PUSH(self->memo, -1);
    if (self->memo.items[number] >= 0)
        return self->memo.items[number];
    const int hazards = self->hazards_met;
    const struct frame outer = frame_enter(self, arguments, call->parts.count, true);
    const int value = ground_term(self, definition->declaration->body);
    frame_leave(self, outer);
    if (hazards == self->hazards_met)
        self->memo.items[number] = value;
    return value;
}

/* Outside the family there is a hazard, and the first member serves. */
static int ground_relative(struct grounder *self, const struct node *call,
                           const struct symbol *family)
{
    const struct tuples number = tuples_of(self, &family->signature, call);
    const struct domain *numbers = &family->signature.domains[0];
    const int offset = pool_constant(self->pool, family->domain.range.least - numbers->range.least);
    tuples_require(self, &number, call);
    return pool_if(self->pool, ground_member(self->pool, number.arguments[0], numbers),
                   pool_apply(self->pool, OP_ADD, number.arguments[0], offset),
                   pool_constant(self->pool, family->domain.range.least));
}

int ground_symbol(struct grounder *self, const struct node *call)
{
    const struct symbol *symbol = self->theory->symbols.items[call->value];
    if (symbol->kind == SYMBOL_READY)
        return read_state(self, symbol->expression);
    return (symbol->kind == SYMBOL_FLUENT       ? ground_fluent
            : symbol->kind == SYMBOL_DEFINITION ? ground_definition
                                                : ground_relative)(self, call, symbol);
}

static int action_is(struct grounder *self, int agent, bool is_last, int action)
{
    if (action < 0 || !is_last)
        return action < 0 ? EXPRESSION_FALSE : model_does(self->model, agent, action);
    const int last = model_last_action(self->model, agent);
    if (last < 0 && !self->failed) {
        node_fail(self->culprit, self->error,
                  "this needs the last action, which the game does not keep");
        ground_failure(self);
    }
    return last < 0 ? EXPRESSION_FALSE : pool_equals(self->pool, read_state(self, last), action);
}

/* Both did an action of the same name. */
static void add_same_actions(struct grounder *self, int agent, const struct node *other,
                             int_list *cases)
{
    const struct signature agents = {1, {type_domain(self->theory, TYPE_AGENT)}};
    const struct names *own = &self->model->agents.items[agent].actions;
    for (struct tuples each = tuples_of(self, &agents, other); tuples_next(self, &each);) {
        for (int action = 0; action < names_count(own) && ground_spend(self, STEPS_PER_NAME);
             action++) {
            const int twin = model_twin_action(self->model, agent, action, (int)each.instance);
            const int both[] = {each.guard, action_is(self, agent, true, action),
                                action_is(self, (int)each.instance, true, twin)};
            LIST_PUSH(*cases, pool_join(self->pool, OP_AND, both, COUNT_OF(both)));
        }
    }
}

int ground_action_is(struct grounder *self, int agent, bool is_last, const struct node *action)
{
    int_list cases = {0};
    if (action->kind == NODE_LAST) {
        add_same_actions(self, agent, action, &cases);
    } else {
        const int schema = (int)action->value;
        for (struct tuples each = tuples_of(self, &self->theory->schemas.items[schema], action);
             tuples_next(self, &each);)
            LIST_PUSH(cases, pool_apply(self->pool, OP_AND, each.guard,
                                        action_is(self, agent, is_last,
                                                  tuples_action(self, &each, agent, schema))));
    }
    const int any = pool_join(self->pool, OP_OR, cases.items, cases.count);
    free(cases.items);
    return any;
}

int ground_does(struct grounder *self, const struct node *agent, bool is_last,
                const struct node *action)
{
    const int who = ground_term(self, agent);
    const struct interval range = pool_at(self->pool, who)->range;
    int_list cases = {0};
    for (int64_t i = range.least > 0 ? range.least : 0;
         i <= range.most && i < self->model->agents.count; i++)
        LIST_PUSH(cases, pool_apply(self->pool, OP_AND, pool_equals(self->pool, who, i),
                                    ground_action_is(self, (int)i, is_last, action)));
    const int any = pool_join(self->pool, OP_OR, cases.items, cases.count);
    free(cases.items);
    return any;
}
