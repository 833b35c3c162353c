/* What is prescribed, by specifications or machines, and what that leaves an agent. */
#include "entente/base/adjacency.h"
#include "spec_library.h"

struct prescription prescription_new(const struct model *model)
{
    return (struct prescription){.does = memory_new(model->agents.count, sizeof(int_list)),
                                 .agent_count = model->agents.count};
}

void prescription_free(struct prescription *prescription)
{
    for (int agent = 0; agent < prescription->agent_count; agent++)
        free(prescription->does[agent].items);
    for (int i = 0; i < prescription->rules.count; i++)
        free(prescription->rules.items[i].text);
    free(prescription->does);
    free(prescription->rules.items);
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

void prescription_add(struct prescription *prescription, struct model *fork, int agent,
                      const choice_list *actions)
{
    int_list *does = &prescription->does[agent];
    int *joined = join_by_value(&fork->pool, actions, model_action_count(fork, agent));
    while (does->count < model_action_count(fork, agent))
        LIST_PUSH(*does, EXPRESSION_FALSE);
    for (int action = 0; action < does->count; action++)
        does->items[action] = pool_apply(&fork->pool, OP_OR, does->items[action], joined[action]);
    free(joined);
}

int prescription_applies(const struct prescription *prescription, struct model *fork, int agent)
{
    return pool_join(&fork->pool, OP_OR, prescription->does[agent].items,
                     prescription->does[agent].count);
}

void prescription_permit(const struct prescription *prescription, struct model *fork, int agent,
                         int *permitted)
{
    const int is_free = pool_not(&fork->pool, prescription_applies(prescription, fork, agent));
    const int_list *possible = &fork->agents.items[agent].allowed;
    for (int action = 0; action < possible->count; action++) {
        const int prescribed = prescription->does[agent].count
                                   ? prescription->does[agent].items[action]
                                   : EXPRESSION_FALSE;
        permitted[action] =
            pool_apply(&fork->pool, OP_OR, prescribed,
                       pool_apply(&fork->pool, OP_AND, is_free, possible->items[action]));
    }
}

void prescription_impose(const struct prescription *prescription, struct model *fork)
{
    for (int agent = 0; agent < prescription->agent_count; agent++)
        if (prescription->does[agent].count > 0)
            prescription_permit(prescription, fork, agent, fork->agents.items[agent].allowed.items);
}
