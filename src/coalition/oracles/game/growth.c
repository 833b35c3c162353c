/* Makes a core minimal by growing its loser to a maximal one, greedily. Each agent is tried from
 * the last fixpoint, which is restored if the agent makes the coalition win. */
#include "growth.h"

#include "entente/base/guard.h"

enum { WORK_PER_STEP = 100000 };

void growth_init(struct growth *growth, int agent_count)
{
    *growth = (struct growth){.agent_count = agent_count,
                              .popularity = memory_new(agent_count, sizeof(long))};
}

void growth_free(struct growth *growth)
{
    free(growth->order.items);
    free(growth->popularity);
    free(growth->wages);
}

void growth_weigh(struct growth *growth, const int64_t *wages)
{
    DISCARD(free, growth->wages);
    growth->wages = memory_copy(wages, growth->agent_count, sizeof(int64_t));
}

/* Early recruits are the likeliest to leave the core. Those are the agents of many earlier cores,
 * since cores that overlap little raise the bound fastest, and the cheap, since a core is worth
 * only its least wage. */
void growth_begin(struct growth *growth, struct attractor *attractor, long patience)
{
    growth->attractor = attractor;
    growth->patience = patience;
    growth->order.count = growth->next = 0;
    growth->on_trial = false;
    LIST_RESERVE(growth->order, attractor->coalition->size);
    for (int agent = 0; agent < attractor->coalition->size; agent++)
        if (!set_has(attractor->coalition, agent))
            growth->order.items[growth->order.count++] =
                (struct ranked){.key = (growth->wages ? (double)growth->wages[agent] : 1) /
                                       (double)(growth->popularity[agent] + 1),
                                .item = agent};
    ranking_sort(growth->order.items, growth->order.count);
    attractor->ops->save(attractor);
}

static void continue_trial(struct growth *growth)
{
    struct attractor *attractor = growth->attractor;
    const int agent = growth->order.items[growth->next].item;
    if (!growth->on_trial) {
        growth->on_trial = true;
        growth->trial_began = *attractor->work;
        attractor_hire(attractor, agent);
    }
    const enum progress progress = attractor->ops->advance(attractor);
    if (progress == PROGRESS_GROWING &&
        (!growth->patience || *attractor->work - growth->trial_began < growth->patience))
        return;
    if (progress == PROGRESS_FIXED) {
        attractor->ops->save(attractor);
    } else {
        attractor->ops->restore(attractor);
        set_remove(attractor->coalition, agent);
        growth->popularity[agent]++;
    }
    growth->on_trial = false;
    growth->next++;
}

struct set *growth_step(struct growth *growth)
{
    const long *work = growth->attractor->work;
    for (const long began = *work; growth->next < growth->order.count;) {
        const long before = *work;
        continue_trial(growth);
        const bool cut_short = growth->on_trial && *work == before;
        if (cut_short || *work - began > WORK_PER_STEP)
            return NULL;
    }
    return set_complement(growth->attractor->coalition);
}
