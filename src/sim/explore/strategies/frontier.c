/* Frontier-based exploration (Yamauchi, 1998): each agent goes to the nearest unexplored ground
 * that it can reach, which is the first such site that Dijkstra's search settles. Agents share the
 * map, and do not coordinate their goals. */
#include "roadmap.h"
#include "strategies.h"

struct explorers {
    struct roadmap roadmap;
    int count;
    struct waypoints paths[];
};

static void *begin(const struct team *team, uint64_t seed)
{
    struct explorers *self = memory_new(1, sizeof(*self) + team->count * sizeof(struct waypoints));
    (void)seed;
    self->roadmap = roadmap_new(team);
    self->count = team->count;
    return self;
}

static void end(void *state)
{
    struct explorers *self = state;
    for (int agent = 0; agent < self->count; agent++)
        free(self->paths[agent].points.items);
    roadmap_free(&self->roadmap);
    free(self);
}

static bool deliberate(void *state, const struct team *team, struct auction *auction)
{
    struct explorers *self = state;
    (void)auction;
    roadmap_update(&self->roadmap, team);
    for (int agent = 0; agent < team->count; agent++) {
        if (!team->is_alive[agent] || !waypoints_are_stale(&self->paths[agent], team, agent))
            continue;
        roadmap_search(&self->roadmap, team, agent, &self->paths[agent]);
        int site = roadmap_next(&self->roadmap, team);
        while (site >= 0 && roadmap_unexplored(&self->roadmap, team, site) == 0)
            site = roadmap_next(&self->roadmap, team);
        waypoints_set(&self->paths[agent], &self->roadmap, team, site);
    }
    return false;
}

static struct wish wish(void *state, const struct team *team, int agent)
{
    return waypoints_wish(&((const struct explorers *)state)->paths[agent], team, agent);
}

static void add_route(const void *state, int agent, point_list *route)
{
    waypoints_add_route(&((const struct explorers *)state)->paths[agent], route);
}

const struct exploration_strategy explore_frontier = {.name = "frontier",
                                                      .shares = true,
                                                      .maps_walls = true,
                                                      .begin = begin,
                                                      .end = end,
                                                      .deliberate = deliberate,
                                                      .wish = wish,
                                                      .add_route = add_route};
