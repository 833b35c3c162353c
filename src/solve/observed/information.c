/* Who observes less than the whole state. */
#include "entente/solve/information.h"

#include <string.h>

#include "view_graph.h"

static bool is_last_action(const struct model *model, int variable)
{
    return text_starts_with(names_at(&model->variable_names, variable), "last(");
}

/* What a fork adds beside last actions, such as a machine's state, follows from the history. */
static bool sees_all(const struct model *model, int agent, bool with_last_actions)
{
    const int_list *seen = &model->agents.items[agent].seen;
    const int own_count = model_origin(model)->variables.count;
    struct set *unseen = set_new_full(model->variables.count);
    for (int i = 0; i < seen->count; i++)
        set_remove(unseen, seen->items[i]);
    bool sees = true;
    SET_EACH(number, unseen) {
        const struct variable *variable = &model->variables.items[number];
        if (is_last_action(model, number))
            sees &= !with_last_actions;
        else
            sees &= variable->is_derived || variable->width == 0 || number >= own_count;
    }
    free(unseen);
    return sees;
}

bool model_hides(const struct model *model)
{
    /* A game of turns that was made into a model has no observations to speak of. */
    if (model->may_end)
        return false;
    for (int agent = 0; agent < model->agents.count; agent++) {
        const int_list *seen = &model->agents.items[agent].seen;
        for (int i = 0; i < seen->count; i++)
            if (is_last_action(model, seen->items[i]))
                return true;
        if (!sees_all(model, agent, false))
            return true;
    }
    return false;
}

struct set *model_partial_observers(const struct model *model)
{
    struct set *agents = set_new(model->agents.count);
    if (!model_hides(model))
        return agents;
    for (int agent = 0; agent < model->agents.count; agent++)
        if (model_action_count(model, agent) > 1 + model->idles && !sees_all(model, agent, true))
            set_add(agents, agent);
    return agents;
}

bool model_hides_from(const struct model *model, const struct set *agents)
{
    struct set *observers = model_partial_observers(model);
    const bool hides = set_meets(observers, agents);
    free(observers);
    return hides;
}

const char *model_observed_expression(const struct model *model, int agent, int variable)
{
    static const char verb[] = " sees ";
    const char *name = names_at(&model->variable_names, variable);
    const char *own = names_at(&model->agent_names, agent);
    if (!model->variables.items[variable].is_derived || !text_starts_with(name, own) ||
        !text_starts_with(name + strlen(own), verb))
        return NULL;
    return name + strlen(own) + strlen(verb);
}
