/* Regression: a condition on the next state, as one on this state. Blocks with one line just change
 * what their variables stand for; those with several are split into cases. */
#include <string.h>

#include "entente/game/model.h"

struct regression {
    struct model *model;
    struct rewriting given; /* the actions that are known */
    int condition;
    int_list blocks; /* that change what it reads */
    int *values;     /* by variable: what it becomes in the case at hand, or -1 */
    long *budget;
};

static int value_in_case(void *context, int variable)
{
    return ((const struct regression *)context)->values[variable];
}

static void take_line(struct regression *self, const struct line *line, int guard)
{
    for (int i = 0; i < line->assignments.count; i++) {
        const struct assignment *assignment = &line->assignments.items[i];
        self->values[assignment->variable] =
            pool_if(&self->model->pool, guard, pool_rewrite(&self->given, assignment->value),
                    model_variable(self->model, assignment->variable));
    }
}

static int regress(struct regression *self, int first);

static int regress_cases(struct regression *self, const struct block *block, int next)
{
    struct pool *pool = &self->model->pool;
    int_list guards = {0};
    int_list cases = {0};
    for (int i = 0; i < block->lines.count && --*self->budget > 0; i++) {
        const struct line *line = &block->lines.items[i];
        const int guard = pool_rewrite(&self->given, line->guard);
        if (guard == EXPRESSION_FALSE)
            continue;
        take_line(self, line, EXPRESSION_TRUE);
        const int holds = regress(self, next);
        take_line(self, line, EXPRESSION_FALSE);
        LIST_PUSH(guards, guard);
        LIST_PUSH(cases, pool_apply(pool, OP_OR, pool_not(pool, guard), holds));
    }
    const int fires = pool_join(pool, OP_OR, guards.items, guards.count);
    const int otherwise = fires == EXPRESSION_TRUE ? fires : regress(self, next);
    LIST_PUSH(cases, pool_apply(pool, OP_OR, fires, otherwise));
    const int all = pool_join(pool, OP_AND, cases.items, cases.count);
    free(guards.items);
    free(cases.items);
    return all;
}

static int regress(struct regression *self, int first)
{
    for (; first < self->blocks.count && --*self->budget > 0; first++) {
        const struct block *block = &self->model->blocks.items[self->blocks.items[first]];
        if (block->lines.count > 1)
            return regress_cases(self, block, first + 1);
        take_line(self, block->lines.items, pool_rewrite(&self->given, block->lines.items->guard));
    }
    struct rewriting after = {
        .pool = &self->model->pool, .actions = NULL, .variable = value_in_case, .context = self};
    const int holds = pool_rewrite(&after, self->condition);
    *self->budget -= after.done.count;
    map_free(&after.done);
    return holds;
}

static void find_blocks(struct regression *self)
{
    const struct model *model = self->model;
    struct set *read = set_new(model->variables.count);
    int_list parts = {0};
    pool_parts(&model->pool, self->condition, &parts);
    for (int i = 0; i < parts.count; i++)
        if (pool_at(&model->pool, parts.items[i])->operation == OP_VARIABLE)
            set_add(read, pool_at(&model->pool, parts.items[i])->operands[0]);
    for (int number = 0; number < model->blocks.count; number++) {
        const struct block *block = &model->blocks.items[number];
        bool matters = false;
        for (int i = 0; !matters && i < block->lines.count; i++)
            for (int j = 0; j < block->lines.items[i].assignments.count; j++)
                matters |= set_has(read, block->lines.items[i].assignments.items[j].variable);
        if (matters)
            LIST_PUSH(self->blocks, number);
    }
    *self->budget -= parts.count + model->blocks.count;
    free(parts.items);
    free(read);
}

/* `actions` has no action fixed, before and after. */
static int whatever_is_done(struct model *model, int agent, int *actions, int holds, long *budget)
{
    struct pool *pool = &model->pool;
    const int_list *possible =
        &(model->parent ? model->parent : model)->agents.items[agent].allowed;
    int_list cases = {0};
    bool matters = true;
    for (int action = 0; matters && *budget > 0 && action < possible->count; action++) {
        struct rewriting given = {.pool = pool, .actions = actions};
        actions[agent] = action;
        const int then = pool_rewrite(&given, holds);
        matters = then != holds;
        *budget -= given.done.count + 1;
        LIST_PUSH(cases, pool_apply(pool, OP_OR, pool_not(pool, possible->items[action]), then));
        map_free(&given.done);
    }
    actions[agent] = -1;
    holds = matters ? pool_join(pool, OP_AND, cases.items, cases.count) : holds;
    free(cases.items);
    return holds;
}

int model_ensures(struct model *model, int agent, int action, int condition, long *budget)
{
    int *actions = memory_new(model->agents.count, sizeof(int));
    const size_t size = model->variables.count * sizeof(int);
    struct regression self = {.model = model,
                              .given = {.pool = &model->pool, .actions = actions},
                              .condition = condition,
                              .values = memset(memory_new(size, 1), -1, size),
                              .budget = budget};
    for (int other = 0; other < model->agents.count; other++)
        actions[other] = other == agent ? action : model->has_turns && action > 0 ? 0 : -1;
    find_blocks(&self);
    const int after = regress(&self, 0);
    int holds =
        pool_if(&model->pool, pool_rewrite(&self.given, model->forbidden), condition, after);
    *budget -= self.given.done.count;
    memset(actions, -1, model->agents.count * sizeof(int));
    for (int other = 0; other < model->agents.count && pool_at(&model->pool, holds)->acts; other++)
        holds = whatever_is_done(model, other, actions, holds, budget);
    map_free(&self.given.done);
    free(self.blocks.items);
    free(self.values);
    free(actions);
    return *budget > 0 ? holds : -1;
}
