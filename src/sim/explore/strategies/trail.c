/* Following a way of the chart. */
#include "chart.h"
#include "strategies.h"

/* In steps. An agent thinks again a third of the way along, but no sooner than the first. */
enum { THINKING_INTERVAL = 8, LEAST_WAIT = 20 };

/* A search that ran out of budget has shown nothing against the old way. */
void trail_set(struct trail *trail, const struct chart *chart, const struct team *team, int site)
{
    const double wait = fmax(LEAST_WAIT, trail->is_waiting ? 2 * (team->step - trail->made) : 0);
    trail->due =
        team->step +
        (int)(site < 0 ? wait
                       : fmax(chart->sites[site].cost / team->tuning.speed / 3, THINKING_INTERVAL));
    trail->made = team->step;
    trail->is_waiting = site < 0;
    if (site >= 0 || chart->budget > 0)
        trail->points.count = 0;
    for (; site >= 0; site = chart->sites[site].parent)
        LIST_PUSH(trail->points, chart_point(chart, site));
}

/* An agent heads for the farthest point that is near, and in plain view. */
bool trail_is_stale(struct trail *trail, const struct team *team, int agent)
{
    point_list *points = &trail->points;
    const struct point at = team->poses[agent].at;
    if (points->count == 0)
        return team->step >= trail->due;
    while (points->count > 1 &&
           point_distance(at, points->items[points->count - 1]) < team->tuning.probe &&
           bitmap_way_is_clear(&team->walls, at, points->items[points->count - 2]))
        points->count--;
    if (points->count == 1 && point_distance(at, points->items[0]) < 2 * team->tuning.speed)
        points->count = 0;
    return team->step >= trail->due ||
           (!trail->is_waiting &&
            (points->count == 0 ||
             !bitmap_way_is_clear(&team->walls, at, points->items[points->count - 1])));
}

/* With nowhere to go, it circles where it has been safe. */
struct wish trail_wish(const struct trail *trail, const struct team *team, int agent)
{
    const struct pose *pose = &team->poses[agent];
    if (trail->points.count == 0)
        return (struct wish){point_turned(pose->facing, (struct point){0, 1}), 0};
    return wish_for(pose, trail->points.items[trail->points.count - 1]);
}

void trail_add_route(const struct trail *trail, point_list *route)
{
    for (int i = trail->points.count - 1; i >= 0; i--)
        LIST_PUSH(*route, trail->points.items[i]);
}
