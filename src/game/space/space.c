/* Regions of a model's states, whatever the engine, and the order in which agents choose. */
#include "entente/game/space.h"

void move_order_add(move_order *order, bool ours, int agent)
{
    LIST_PUSH(*order, (struct chooser){.ours = ours});
    LIST_PUSH(order->items[order->count - 1].agents, agent);
}

void move_order_free(move_order *order)
{
    for (int i = 0; i < order->count; i++)
        free(order->items[i].agents.items);
    free(order->items);
    *order = (move_order){0};
}

move_order move_order_of(const struct model *model, const struct set *coalition)
{
    move_order order = {0};
    for (int ours = 1; ours >= 0; ours--)
        for (int agent = 0; agent < model->agents.count; agent++)
            if ((coalition && set_has(coalition, agent)) == ours)
                move_order_add(&order, ours, agent);
    return order;
}

static int chooser_able(struct model *model, const int_list *agents)
{
    const struct model_agent *first = &model->agents.items[agents->items[0]];
    int_list ways = {0};
    for (int action = 0; action < first->allowed.count; action++) {
        LIST_PUSH(ways, first->allowed.items[action]);
        for (int i = 1; i < agents->count; i++) {
            const struct model_agent *other = &model->agents.items[agents->items[i]];
            const int same = model_twin_action(model, agents->items[0], action, agents->items[i]);
            ways.items[action] = same < 0 ? EXPRESSION_FALSE
                                          : pool_apply(&model->pool, OP_AND, ways.items[action],
                                                       other->allowed.items[same]);
        }
    }
    const int able = pool_join(&model->pool, OP_OR, ways.items, ways.count);
    free(ways.items);
    return able;
}

int move_order_able(struct model *model, const move_order *order)
{
    int_list parts = {0};
    for (int i = 0; i < order->count; i++)
        LIST_PUSH(parts, chooser_able(model, &order->items[i].agents));
    const int able = pool_join(&model->pool, OP_AND, parts.items, parts.count);
    free(parts.items);
    return able;
}

int space_mark(const struct space *space)
{
    return space->temporaries.count;
}

void space_release(struct space *space, int mark)
{
    while (space->temporaries.count > mark)
        space->ops->drop(space, space->temporaries.items[--space->temporaries.count]);
}

region space_adopt(struct space *space, region owned)
{
    if (owned)
        LIST_PUSH(space->temporaries, owned);
    return owned;
}

void region_store(struct space *space, region *slot, region value)
{
    if (value)
        space->ops->keep(space, value);
    if (*slot)
        space->ops->drop(space, *slot);
    *slot = value;
}

void region_free_slots(struct space *space, region *slots, int count)
{
    for (int i = 0; slots && i < count; i++)
        region_store(space, &slots[i], REGION_EMPTY);
    free(slots);
}

/* An operand that is returned must outlive the slot that it came from. */
static region borrowed(struct space *space, region operand)
{
    if (operand)
        space->ops->keep(space, operand);
    return space_adopt(space, operand);
}

region region_and(struct space *space, region first, region second)
{
    if (!first || !second)
        return REGION_EMPTY;
    if (first == space->all || second == space->all)
        return borrowed(space, first == space->all ? second : first);
    return space_adopt(space, space->ops->mix(space, MIX_BOTH, first, second));
}

region region_or(struct space *space, region first, region second)
{
    if (!first || !second)
        return borrowed(space, first ? first : second);
    return space_adopt(space, space->ops->mix(space, MIX_EITHER, first, second));
}

region region_minus(struct space *space, region first, region second)
{
    if (!first || first == second || second == space->all)
        return REGION_EMPTY;
    return second ? space_adopt(space, space->ops->mix(space, MIX_FIRST_ONLY, first, second))
                  : borrowed(space, first);
}

region region_where(struct space *space, int condition)
{
    if (condition <= EXPRESSION_TRUE)
        return condition ? space->all : REGION_EMPTY;
    return space_adopt(space, space->ops->where(space, condition));
}

static bool is_idle(struct threat threat)
{
    return !threat.target && !threat.needs_hope;
}

region region_spoil(struct space *space, const move_order *order, struct threat threat,
                    region within)
{
    if (is_idle(threat) || !within)
        return REGION_EMPTY;
    return space_adopt(space, space->ops->spoil(space, order, threat, within));
}

bool region_spoils_at(struct space *space, const move_order *order, struct moment moment,
                      struct threat threat)
{
    return !is_idle(threat) && space->ops->spoils_at(space, order, moment, threat);
}

region region_before(struct space *space, region target, region within)
{
    move_order anyone = move_order_of(space->model, NULL);
    const region before = region_spoil(space, &anyone, (struct threat){.target = target}, within);
    move_order_free(&anyone);
    return before;
}

bool region_has(struct space *space, region whole, const uint64_t *state)
{
    return whole && space->ops->has(space, whole, state);
}

json_t *region_count(struct space *space, region whole)
{
    mpz_t count;
    mpz_init(count);
    if (whole)
        space->ops->count(space, whole, count);
    json_t *text = result_count(count);
    mpz_clear(count);
    return text;
}

uint64_t *region_pick(struct space *space, region whole)
{
    uint64_t *state = memory_new(space->model->game.state_words, sizeof(*state));
    space->ops->pick(space, whole, state);
    return state;
}

void diagram_keep(struct space *space, region kept)
{
    (void)space;
    dd_store(&(dd){DD_FALSE}, kept);
}

void diagram_drop(struct space *space, region dropped)
{
    (void)space;
    dd_store(&dropped, DD_FALSE);
}

struct mixing {
    enum mixture mixture;
    dd first, second, result;
};

static void mix(void *context)
{
    static dd (*const operations[])(dd, dd) = {
        [MIX_BOTH] = dd_and, [MIX_EITHER] = dd_or, [MIX_FIRST_ONLY] = dd_minus};
    struct mixing *job = context;
    dd_store(&job->result, operations[job->mixture](job->first, job->second));
}

region diagram_mix(struct space *space, enum mixture mixture, region first, region second)
{
    struct mixing job = {.mixture = mixture, .first = first, .second = second};
    (void)space;
    if (!watchdog_poll())
        dd_guard(mix, &job);
    return job.result;
}
