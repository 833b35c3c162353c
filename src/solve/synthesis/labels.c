/* The labels of a model's strategy tables. */
#include "labels.h"

static const char *action_of(const void *context, int label, int *agent)
{
    const struct labels *self = context;
    *agent = self->owners.items[label];
    return names_at(&self->model->agents.items[*agent].actions, label - self->firsts.items[*agent]);
}

struct naming labels_naming(struct labels *self, const struct model *model,
                            const struct names *facts)
{
    self->model = model;
    for (int agent = 0; agent < model->agents.count; agent++) {
        LIST_PUSH(self->firsts, self->owners.count);
        for (int action = 0; action < model_action_count(model, agent); action++)
            LIST_PUSH(self->owners, agent);
    }
    return (struct naming){.agents = &model->agent_names,
                           .facts = facts,
                           .label_count = self->owners.count,
                           .action = action_of,
                           .context = self};
}

void labels_clear(struct labels *self)
{
    free(self->owners.items);
    free(self->firsts.items);
}
