/* Substitution in expressions, with a memo, since they share their parts. */
#include "entente/game/expression.h"

static int rewrite_input(const struct rewriting *self, int number)
{
    const struct expression input = *pool_at(self->pool, number);
    if (input.operation == OP_DRAW)
        return self->outcomes ? pool_constant(self->pool, self->outcomes[input.operands[0]])
                              : number;
    if (input.operation == OP_ACTION)
        return self->actions && self->actions[input.operands[0]] >= 0
                   ? pool_constant(self->pool, self->actions[input.operands[0]])
                   : number;
    const int replacement = self->variable ? self->variable(self->context, input.operands[0]) : -1;
    return replacement >= 0 ? replacement : number;
}

/* An operand that cannot matter is not looked at. */
static int rewrite_operation(struct rewriting *self, struct expression old)
{
    const int first = pool_rewrite(self, old.operands[0]);
    if (old.operation == OP_NOT)
        return pool_not(self->pool, first);
    if (old.operation == OP_IF && first <= EXPRESSION_TRUE)
        return pool_rewrite(self, old.operands[first ? 1 : 2]);
    if ((old.operation == OP_AND || old.operation == OP_OR) && first == (old.operation == OP_OR))
        return first;
    const int second = pool_rewrite(self, old.operands[1]);
    return old.operation == OP_IF
               ? pool_if(self->pool, first, second, pool_rewrite(self, old.operands[2]))
               : pool_apply(self->pool, old.operation, first, second);
}

int pool_rewrite(struct rewriting *rewriting, int expression)
{
    const struct expression *old = pool_at(rewriting->pool, expression);
    if (old->operation == OP_CONSTANT || (!old->acts && !rewriting->variable))
        return expression;
    const int known = map_find(&rewriting->done, (uint64_t)expression);
    if (known >= 0)
        return known;
    const int answer = old->operation < OP_NOT ? rewrite_input(rewriting, expression)
                                               : rewrite_operation(rewriting, *old);
    return map_intern(&rewriting->done, (uint64_t)expression, answer);
}

int pool_given(struct pool *pool, const int *actions, int expression)
{
    struct rewriting rewriting = {.pool = pool, .actions = actions};
    const int answer = pool_rewrite(&rewriting, expression);
    map_free(&rewriting.done);
    return answer;
}
