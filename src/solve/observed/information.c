/* Who observes less than the whole state. */
#include "entente/solve/information.h"

#include <string.h>

#include "view_graph.h"

static bool is_last_action(const struct model *model, int variable)
{
    return text_starts_with(names_at(&model->variable_names, variable), "last(");
}

/* What a fork adds beside last actions, such as a machine's state, follows from the history. */
static bool sees_all(const struct model *model, int agent)
{
    const int_list *seen = &model->agents.items[agent].seen;
    const int own_count = model_origin(model)->variables.count;
    struct set *unseen = set_new_full(model->variables.count);
    for (int i = 0; i < seen->count; i++)
        set_remove(unseen, seen->items[i]);
    bool sees = true;
    SET_EACH(number, unseen) {
        const struct variable *variable = &model->variables.items[number];
        sees &= variable->width == 0 ||
                (!is_last_action(model, number) && (variable->is_derived || number >= own_count));
    }
    free(unseen);
    return sees;
}

bool model_hides(const struct model *model)
{
    for (int agent = 0; model->states_observations && agent < model->agents.count; agent++)
        if (!sees_all(model, agent))
            return true;
    return false;
}

static bool has_choice(const struct model *model, int agent)
{
    return model_action_count(model, agent) > 1 + model->idles;
}

bool model_shows_deviators(const struct model *model)
{
    int choosers = 0, shown = 0;
    for (int agent = 0; agent < model->agents.count; agent++) {
        choosers += has_choice(model, agent);
        shown += has_choice(model, agent) && model_keeps_last_action(model, agent);
    }
    /* One who has kept to the play knows who left it, if only one other could have. */
    return model->has_turns || choosers <= 2 || shown == choosers;
}

struct set *model_partial_observers(const struct model *model)
{
    struct set *agents = set_new(model->agents.count);
    if (!model_hides(model))
        return agents;
    for (int agent = 0; agent < model->agents.count; agent++)
        if (has_choice(model, agent) && !sees_all(model, agent))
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
