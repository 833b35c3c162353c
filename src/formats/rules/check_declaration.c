/* Statements, and the declarations that name nothing new. */
#include "check.h"
#include "fraction.h"

enum {
    OF_A_STATE = USES_STATE | USES_LAST,
    OF_A_STEP = OF_A_STATE | USES_ACTIONS,
    OF_A_TRANSITION = OF_A_STEP | USES_NEXT,
};

static bool check_assignment(struct checker *self, const struct node *node)
{
    struct node *target = node_part(node, 0);
    if (!check_term(self, target))
        return false;
    if (target->kind != NODE_SYMBOL ||
        self->theory->symbols.items[target->value]->kind != SYMBOL_FLUENT)
        return node_fail(target, self->error, "only a fluent can be changed, and '%s' is none",
                         target->name);
    struct node *value = node_part(node, 1);
    if (value->kind == NODE_AND && target->type != TYPE_TRUTH)
        return node_fail(value, self->error, "effects are joined by commas, and not by `and`");
    if (check_typed(self, value, target->type))
        return true;
    if (!self->theory->symbols.items[target->value]->declaration->sort && value->type != TYPE_TRUTH)
        self->error->note = text_format(
            "'%s' is a relation, since no sort of values follows its own name.\n", target->name);
    return false;
}

/* A name that is no action's may be another strategy's, which is looked up when it is followed. */
static bool check_move(struct checker *self, const struct node *node)
{
    struct node *action = node_part(node, 0);
    if (names_find(&self->theory->schema_names, action->name) < 0 && node->parts.count == 1 &&
        action->parts.count == 0 && self->locals.count == 0)
        return true;
    return check_action(self, action) &&
           (node->parts.count == 1 || check_typed(self, node_part(node, 1), TYPE_TRUTH));
}

static bool check_row(struct checker *self, const struct node *row)
{
    const int agents = self->theory->model->agents.count;
    if (row->parts.count != agents + 1)
        return node_fail(row, self->error, "a row has an action for each of the %d agents", agents);
    for (int i = 0; i < agents; i++)
        if (node_part(row, i)->kind != NODE_ANY && !check_action(self, node_part(row, i)))
            return false;
    return check_typed(self, node_part(row, -1), theory_find(self->theory, "state")->domain.type);
}

static bool check_statement(struct checker *self, struct node *node);

static bool check_outcome(struct checker *self, const struct node *outcome)
{
    struct node *amount = node_part(outcome, 0);
    const struct node *draw = outcome->parent;
    if (amount->kind != NODE_ANY && !check_fraction(self, amount, true))
        return false;
    if (amount->kind == NODE_ANY && (draw->kind != NODE_DRAW || node_part(draw, -1) != outcome))
        return node_fail(amount, self->error,
                         "only the last outcome can be `else`, and without `each`");
    if (amount->kind == NODE_ANY && draw->value)
        return node_fail(amount, self->error,
                         "weights leave nothing over for `else`; give it a weight");
    for (int i = 0; draw->kind == NODE_EACH && i < draw->parts.count - 1; i++)
        if (node_part(draw, i)->domain.is_open)
            return node_fail(node_part(draw, i), self->error,
                             "chance cannot draw among unboundedly many objects");
    return check_statement(self, node_part(outcome, 1));
}

/* What is no statement is a condition. */
static bool check_statement(struct checker *self, struct node *node)
{
    const int outer = self->locals.count;
    bool valid = true;
    if (node->kind < NODE_ALL)
        return check_typed(self, node, TYPE_TRUTH);
    if (node->kind == NODE_OUTCOME)
        return check_outcome(self, node);
    if (node->kind >= NODE_ASSIGN && node->kind != NODE_DRAW)
        return (node->kind == NODE_ASSIGN ? check_assignment
                : node->kind == NODE_MOVE ? check_move
                                          : check_row)(self, node);
    if (node->kind == NODE_EACH)
        valid = check_binders(self, node) && check_statement(self, node_part(node, -1));
    for (int i = 0; valid && node->kind != NODE_EACH && i < node->parts.count; i++)
        valid = check_statement(self, node_part(node, i));
    self->locals.count = outer;
    return valid;
}

static bool check_cost(struct checker *self, struct node *cost)
{
    self->allowed = USES_SELF;
    return !cost || cost->kind == NODE_DECIMAL || check_typed(self, cost, TYPE_NUMBER);
}

static bool check_action_parts(struct checker *self, struct declaration *action)
{
    if (!check_parameters(self, action->head) ||
        (action->body && !check_statement(self, action->body)))
        return false;
    action->uses = self->used;
    self->allowed |= USES_ACTIONS;
    return (!action->statement || check_statement(self, action->statement)) &&
           check_cost(self, action->cost);
}

static bool check_axiom(struct checker *self, const struct declaration *axiom)
{
    const struct node *head = axiom->head;
    const struct symbol *fluent = theory_find(self->theory, head->name);
    if (head->parts.count != fluent->signature.arity)
        return node_fail(head, self->error, "'%s' has %d parameter%s", head->name,
                         fluent->signature.arity, text_plural(fluent->signature.arity));
    for (int i = 0; i < head->parts.count; i++) {
        struct node *parameter = node_part(head, i);
        const struct symbol *namesake = theory_find(self->theory, parameter->name);
        if (parameter->sort || (namesake && !namesake->declaration))
            return node_fail(
                parameter, self->error,
                "an axiom is for every instance, so it needs a new name here, with no sort");
        parameter->domain = fluent->signature.domains[i];
        parameter->has_domain = true;
    }
    return check_parameters(self, head) && check_typed(self, axiom->body, fluent->domain.type);
}

/* A bare fluent stands for all its instances, and stays a name. */
static bool check_observations(struct checker *self, const struct node *items)
{
    for (int i = 0; i < items->parts.count; i++) {
        struct node *item = node_part(items, i);
        const struct symbol *symbol =
            item->kind == NODE_NAME ? theory_find(self->theory, item->name) : NULL;
        self->allowed = USES_STATE | USES_SELF | (is_last(self, item) ? USES_LAST : 0);
        if (symbol && symbol->kind == SYMBOL_FLUENT && item->parts.count == 0)
            continue;
        if (!(is_last(self, item) ? check_last : check_term)(self, item))
            return false;
    }
    return true;
}

static bool check_fairness(struct checker *self, struct node *each)
{
    if (!check_statement(self, each))
        return false;
    for (int i = 0; i < each->parts.count - 1; i++)
        if (node_part(each, i)->domain.is_open)
            return node_fail(
                node_part(each, i), self->error,
                "`fair each` would follow the objects of an unbounded sort across time");
    return true;
}

static bool check_payoff(struct checker *self, struct node *payoff)
{
    if (!check_fraction(self, payoff, false))
        return false;
    self->theory->has_fractional_payoffs |= fraction_find(payoff, NODE_DECIMAL) != NULL;
    return true;
}

static bool check_reward(struct checker *self, const struct declaration *reward)
{
    if (text_equal(reward->head->name, COST_REWARD))
        return node_fail(reward->head, self->error,
                         "the reward '" COST_REWARD
                         "' is what the actions cost; give this one another name");
    return check_fraction(self, reward->body, true) &&
           (!reward->statement || check_statement(self, reward->statement));
}

static bool check_parts(struct checker *self, struct declaration *declaration)
{
    switch (declaration->keyword) {
    case KEY_ACTION:
        return check_action_parts(self, declaration);
    case KEY_NEXT:
        return check_axiom(self, declaration);
    case KEY_OBSERVE:
        return check_observations(self, declaration->body);
    case KEY_FAIR:
        return check_fairness(self, declaration->statement);
    case KEY_HIRE:
        return check_cost(self, declaration->body);
    case KEY_PAYOFF:
        return check_payoff(self, declaration->body);
    case KEY_REWARD:
        return check_reward(self, declaration);
    default:
        return (!declaration->body || check_statement(self, declaration->body)) &&
               (!declaration->statement || check_statement(self, declaration->statement));
    }
}

bool check_declaration(struct theory *theory, struct syntax *syntax,
                       struct declaration *declaration, struct error *error)
{
    static const int allowed[] = {[KEY_ACTION] = OF_A_STATE | USES_SELF,
                                  [KEY_ON] = OF_A_STEP,
                                  [KEY_NEXT] = OF_A_TRANSITION,
                                  [KEY_FORBID] = OF_A_TRANSITION,
                                  [KEY_END] = OF_A_STATE,
                                  [KEY_START] = USES_STATE,
                                  [KEY_FAIR] = OF_A_STATE,
                                  [KEY_PAYOFF] = OF_A_STATE | USES_SELF,
                                  [KEY_REWARD] = OF_A_STEP,
                                  [KEY_STRATEGY] = OF_A_STATE | USES_SELF | USES_PAYOFF};
    struct checker checker =
        checker_begin(theory, &syntax->parser, allowed[declaration->keyword], error);
    struct set *agents = theory_agents(theory, declaration, error);
    const bool valid = agents && check_parts(&checker, declaration);
    checker_end(&checker);
    free(agents);
    return valid;
}
