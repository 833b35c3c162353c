/* Yamauchi (1998): each agent goes to the nearest unexplored ground that it can reach. */
#include "chart.h"
#include "strategies.h"

struct rangers {
    struct chart chart;
    int count;
    struct trail trails[];
};

static void *begin(const struct team *team, uint64_t seed)
{
    struct rangers *self = memory_new(1, sizeof(*self) + team->count * sizeof(struct trail));
    (void)seed;
    self->chart = chart_new(team);
    self->count = team->count;
    return self;
}

static void end(void *mind)
{
    struct rangers *self = mind;
    for (int agent = 0; agent < self->count; agent++)
        free(self->trails[agent].points.items);
    chart_free(&self->chart);
    free(self);
}

static bool confer(void *mind, const struct team *team, struct auction *auction)
{
    struct rangers *self = mind;
    (void)auction;
    chart_update(&self->chart, team);
    for (int agent = 0; agent < team->count; agent++) {
        if (!team->is_alive[agent] || !trail_is_stale(&self->trails[agent], team, agent))
            continue;
        chart_search(&self->chart, team, agent, &self->trails[agent]);
        int site = chart_next(&self->chart, team);
        while (site >= 0 && chart_fresh(&self->chart, team, site) == 0)
            site = chart_next(&self->chart, team);
        trail_set(&self->trails[agent], &self->chart, team, site);
    }
    return false;
}

static struct wish wish(void *mind, const struct team *team, int agent)
{
    return trail_wish(&((const struct rangers *)mind)->trails[agent], team, agent);
}

static void add_route(const void *mind, int agent, point_list *route)
{
    trail_add_route(&((const struct rangers *)mind)->trails[agent], route);
}

const struct scouting scouting_frontier = {.name = "frontier",
                                           .shares = true,
                                           .maps_walls = true,
                                           .begin = begin,
                                           .end = end,
                                           .confer = confer,
                                           .wish = wish,
                                           .add_route = add_route};
