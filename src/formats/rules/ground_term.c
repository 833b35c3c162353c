/* Operators. Where a first operand decides, the second may have no meaning: it is worked out under
 * a guard. */
#include "fraction.h"

static int ground_under(struct grounder *self, int guard, const struct node *term)
{
    if (guard == EXPRESSION_FALSE)
        return EXPRESSION_FALSE;
    LIST_PUSH(self->guards, guard);
    const int value = ground_term(self, term);
    self->guards.count--;
    return value;
}

/* A disjunction fails where the opposites of its parts all hold. */
static int ground_junction(struct grounder *self, const struct node *node)
{
    const int first = self->guards.count;
    int goes_on = EXPRESSION_TRUE;
    for (int i = 0; i < node->parts.count && goes_on != EXPRESSION_FALSE; i++) {
        const int part = ground_term(self, node_part(node, i));
        const bool is_premise = node->kind == NODE_AND || (node->kind == NODE_IMPLIES && i == 0);
        goes_on = is_premise ? part : pool_not(self->pool, part);
        LIST_PUSH(self->guards, goes_on);
    }
    const int all = goes_on == EXPRESSION_FALSE ? goes_on : ground_guards(self, first);
    self->guards.count = first;
    return node->kind == NODE_AND ? all : pool_not(self->pool, all);
}

static int ground_if(struct grounder *self, const struct node *node)
{
    const int condition = ground_term(self, node_part(node, 0));
    const int then = ground_under(self, condition, node_part(node, 1));
    return pool_if(self->pool, condition, then,
                   ground_under(self, pool_not(self->pool, condition), node_part(node, 2)));
}

static int ground_equality(struct grounder *self, const struct node *left, const struct node *right)
{
    if (left->kind == NODE_LAST)
        return ground_does(self, node_part(left, 0), true, right);
    if (left->kind != NODE_TUPLE) {
        const int first = ground_term(self, left);
        return pool_apply(self->pool, OP_EQUAL, first, ground_term(self, right));
    }
    int all = EXPRESSION_TRUE;
    for (int i = 0; i < left->parts.count && all != EXPRESSION_FALSE; i++)
        all = pool_apply(self->pool, OP_AND, all,
                         ground_equality(self, node_part(left, i), node_part(right, i)));
    return all;
}

int ground_between(struct pool *pool, int value, int least, int most)
{
    return pool_not(pool, pool_apply(pool, OP_OR, pool_apply(pool, OP_LESS, value, least),
                                     pool_apply(pool, OP_LESS, most, value)));
}

int ground_member(struct pool *pool, int value, const struct domain *domain)
{
    if (!domain->members)
        return ground_between(pool, value, pool_constant(pool, domain->range.least),
                              pool_constant(pool, domain->range.most));
    const struct interval range = pool_at(pool, value)->range;
    int_list cases = {0};
    for (int64_t i = domain_place(domain, range.least);
         i < domain->member_count && domain->members[i] <= range.most; i++)
        LIST_PUSH(cases, pool_equals(pool, value, domain->members[i]));
    const int any = pool_join(pool, OP_OR, cases.items, cases.count);
    free(cases.items);
    return any;
}

static int ground_membership(struct grounder *self, const struct node *left,
                             const struct node *right)
{
    if (right->kind == NODE_RANGE) {
        const int value = ground_term(self, left);
        const int least = ground_term(self, node_part(right, 0));
        return ground_between(self->pool, value, least, ground_term(self, node_part(right, 1)));
    }
    if (right->kind != NODE_SET)
        return right->domain.is_open
                   ? EXPRESSION_TRUE
                   : ground_member(self->pool, ground_term(self, left), &right->domain);
    int_list cases = {0};
    for (int i = 0; i < right->parts.count; i++)
        LIST_PUSH(cases, ground_equality(self, left, node_part(right, i)));
    const int any = pool_join(self->pool, OP_OR, cases.items, cases.count);
    free(cases.items);
    return any;
}

/* The pool's remainder has the sign of the dividend, and the language's that of the divisor. */
int ground_modulo(struct pool *pool, int dividend, int divisor)
{
    const int remainder = pool_apply(pool, OP_REMAINDER, dividend, divisor);
    if (pool_at(pool, dividend)->range.least >= 0 && pool_at(pool, divisor)->range.least >= 0)
        return remainder;
    return pool_apply(pool, OP_REMAINDER, pool_apply(pool, OP_ADD, remainder, divisor), divisor);
}

static int ground_division(struct grounder *self, const struct node *node, int dividend,
                           int divisor)
{
    struct pool *pool = self->pool;
    const int by_zero = pool_equals(pool, divisor, 0);
    if (by_zero != EXPRESSION_FALSE)
        ground_hazard(self, node_part(node, 1), by_zero, text_copy("this would divide by zero"), -1,
                      NULL);
    const int rest = ground_modulo(pool, dividend, divisor);
    if (node->kind == NODE_MODULO)
        return rest;
    const bool rounds_down =
        pool_at(pool, dividend)->range.least >= 0 && pool_at(pool, divisor)->range.least >= 0;
    return pool_apply(pool, OP_DIVIDE,
                      rounds_down ? dividend : pool_apply(pool, OP_SUBTRACT, dividend, rest),
                      divisor);
}

static int ground_binary(struct grounder *self, const struct node *node)
{
    struct pool *pool = self->pool;
    const int left = ground_term(self, node_part(node, 0));
    const int right = ground_term(self, node_part(node, 1));
    const enum node_kind kind = node->kind;
    if (kind >= NODE_DIVIDE)
        return ground_division(self, node, left, right);
    if (kind >= NODE_ADD)
        return pool_apply(pool, OP_ADD + (kind - NODE_ADD), left, right);
    const int less = kind == NODE_LESS || kind == NODE_AT_LEAST
                         ? pool_apply(pool, OP_LESS, left, right)
                         : pool_apply(pool, OP_LESS, right, left);
    return kind == NODE_LESS || kind == NODE_GREATER ? less : pool_not(pool, less);
}

static int ground_next(struct grounder *self, const struct node *term)
{
    const bool looked_ahead = self->looks_ahead;
    self->looks_ahead = true;
    const int next = ground_term(self, term);
    self->looks_ahead = looked_ahead;
    return next;
}

/* What each agent has as its index, or as its payoff. */
static int ground_of_agent(struct grounder *self, const struct node *node)
{
    const struct signature agents = {1, {type_domain(self->theory, TYPE_AGENT)}};
    choice_list choices = {0};
    for (struct tuples each = tuples_of(self, &agents, node); tuples_next(self, &each);)
        LIST_PUSH(choices,
                  (struct choice){
                      each.guard,
                      node->kind == NODE_PAYOFF
                          ? self->model->agents.items[each.instance].payoff.numerator
                          : pool_constant(self->pool, self->theory->indices.items[each.instance])});
    const int value = choice_merge(self->pool, choices.items, choices.count).value;
    free(choices.items);
    return value;
}

static int ground_unary(struct grounder *self, const struct node *node)
{
    struct pool *pool = self->pool;
    if (node->kind == NODE_PAYOFF && self->theory->has_fractional_payoffs) {
        node_fail(node, self->error,
                  "a whole number is needed here, and this game's payoffs can be fractions");
        return ground_failure(self);
    }
    if (node->kind == NODE_PAYOFF ||
        (node->kind == NODE_INDEX && node_part(node, 0)->type == TYPE_AGENT))
        return ground_of_agent(self, node);
    const int operand = ground_term(self, node_part(node, 0));
    if (node->kind == NODE_NOT || node->kind == NODE_INDEX)
        return node->kind == NODE_NOT ? pool_not(pool, operand)
                                      : pool_apply(pool, OP_ADD, operand, 1);
    const int negated = pool_apply(pool, OP_SUBTRACT, 0, operand);
    return node->kind == NODE_NEGATE
               ? negated
               : pool_if(pool, pool_apply(pool, OP_LESS, operand, 0), negated, operand);
}

static int ground_kind(struct grounder *self, const struct node *node)
{
    if (is_exact_comparison(self->theory, node))
        return ground_exact_comparison(self, node);
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_TRUTH:
        return pool_constant(self->pool, node->value);
    case NODE_SELF:
        return pool_constant(self->pool, self->self);
    case NODE_LOCAL:
        return self->locals.items[self->frame + node->value];
    case NODE_SYMBOL:
        return ground_symbol(self, node);
    case NODE_NEXT:
        return ground_next(self, node_part(node, 0));
    case NODE_REDUCE:
    case NODE_FOLD:
        return ground_fold(self, node);
    case NODE_IF:
        return ground_if(self, node);
    case NODE_IMPLIES:
    case NODE_OR:
    case NODE_AND:
        return ground_junction(self, node);
    case NODE_IFF:
    case NODE_EQUAL:
        return ground_equality(self, node_part(node, 0), node_part(node, 1));
    case NODE_UNEQUAL:
        return pool_not(self->pool, ground_equality(self, node_part(node, 0), node_part(node, 1)));
    case NODE_IN:
        return ground_membership(self, node_part(node, 0), node_part(node, 1));
    case NODE_DOES:
        return ground_does(self, node_part(node, 0), false, node_part(node, 1));
    default:
        return node->parts.count == 1 ? ground_unary(self, node) : ground_binary(self, node);
    }
}

int ground_term(struct grounder *self, const struct node *term)
{
    if (!ground_spend(self, 1))
        return EXPRESSION_FALSE;
    self->depth++;
    const int value = ground_kind(self, term);
    self->depth--;
    return value;
}
