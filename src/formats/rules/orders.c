/* What is prescribed, by specifications or machines, and what that leaves an agent. */
#include "entente/base/adjacency.h"
#include "playbook.h"

struct orders orders_new(const struct model *model)
{
    return (struct orders){.does = memory_new(model->agents.count, sizeof(int_list)),
                           .agent_count = model->agents.count};
}

void orders_free(struct orders *orders)
{
    for (int agent = 0; agent < orders->agent_count; agent++)
        free(orders->does[agent].items);
    for (int i = 0; i < orders->rules.count; i++)
        free(orders->rules.items[i].text);
    free(orders->does);
    free(orders->rules.items);
}

int *join_by_value(struct pool *pool, const choice_list *choices, int count)
{
    int *guards = memory_new(choices->count, sizeof(int));
    int *groups = memory_new(choices->count, sizeof(int));
    for (int i = 0; i < choices->count; i++) {
        guards[i] = choices->items[i].guard;
        groups[i] = choices->items[i].value;
    }
    struct adjacency grouped = adjacency_group(count, groups, guards, choices->count);
    int *joined = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++)
        joined[i] = pool_join(pool, OP_OR, grouped.items + grouped.first[i],
                              grouped.first[i + 1] - grouped.first[i]);
    adjacency_free(&grouped);
    free(groups);
    free(guards);
    return joined;
}

void orders_add(struct orders *orders, struct model *fork, int agent, const choice_list *deeds)
{
    int_list *does = &orders->does[agent];
    int *joined = join_by_value(&fork->pool, deeds, model_action_count(fork, agent));
    while (does->count < model_action_count(fork, agent))
        LIST_PUSH(*does, EXPRESSION_FALSE);
    for (int action = 0; action < does->count; action++)
        does->items[action] = pool_apply(&fork->pool, OP_OR, does->items[action], joined[action]);
    free(joined);
}

int orders_apply(const struct orders *orders, struct model *fork, int agent)
{
    return pool_join(&fork->pool, OP_OR, orders->does[agent].items, orders->does[agent].count);
}

void orders_permit(const struct orders *orders, struct model *fork, int agent, int *permitted)
{
    const int is_free = pool_not(&fork->pool, orders_apply(orders, fork, agent));
    const int_list *possible = &fork->agents.items[agent].allowed;
    for (int action = 0; action < possible->count; action++) {
        const int prescribed =
            orders->does[agent].count ? orders->does[agent].items[action] : EXPRESSION_FALSE;
        permitted[action] =
            pool_apply(&fork->pool, OP_OR, prescribed,
                       pool_apply(&fork->pool, OP_AND, is_free, possible->items[action]));
    }
}

void orders_impose(const struct orders *orders, struct model *fork)
{
    for (int agent = 0; agent < orders->agent_count; agent++)
        if (orders->does[agent].count > 0)
            orders_permit(orders, fork, agent, fork->agents.items[agent].allowed.items);
}
