/* Following a path of the roadmap from waypoint to waypoint, and deciding when to plan again. */
#include "roadmap.h"
#include "strategies.h"

/* In steps. An agent thinks again a third of the way along, but no sooner than the first. */
enum { THINKING_INTERVAL = 8, LEAST_WAIT = 20 };

/* A search that ran out of budget has shown nothing against the old way. */
void waypoints_set(struct waypoints *path, const struct roadmap *roadmap, const struct team *team,
                   int site)
{
    /* Exponential backoff, while searches find nothing. */
    const double wait =
        site < 0 ? fmax(LEAST_WAIT, path->is_waiting ? 2 * (team->step - path->made) : 0)
                 : fmax(roadmap->sites[site].cost / team->tuning.speed / 3, THINKING_INTERVAL);
    path->due = team->step + (int)wait;
    path->made = team->step;
    path->is_waiting = site < 0;
    if (site >= 0 || roadmap->budget > 0)
        path->points.count = 0;
    for (; site >= 0; site = roadmap->sites[site].parent)
        LIST_PUSH(path->points, roadmap_point(roadmap, site));
}

/* An agent heads for the farthest point that is near, and in plain view. */
bool waypoints_are_stale(struct waypoints *path, const struct team *team, int agent)
{
    point_list *points = &path->points;
    const struct point at = team->poses[agent].at;
    if (points->count == 0)
        return team->step >= path->due;
    while (points->count > 1 &&
           point_distance(at, points->items[points->count - 1]) < team->tuning.probe &&
           bitmap_way_is_clear(&team->walls, at, points->items[points->count - 2]))
        points->count--;
    if (points->count == 1 && point_distance(at, points->items[0]) < 2 * team->tuning.speed)
        points->count = 0;
    if (team->step >= path->due)
        return true;
    if (path->is_waiting)
        return false;
    return points->count == 0 ||
           !bitmap_way_is_clear(&team->walls, at, points->items[points->count - 1]);
}

/* With nowhere to go, it circles where it has been safe. */
struct wish waypoints_wish(const struct waypoints *path, const struct team *team, int agent)
{
    const struct pose *pose = &team->poses[agent];
    if (path->points.count == 0)
        return (struct wish){point_turned(pose->facing, (struct point){0, 1}), 0};
    return wish_for(pose, path->points.items[path->points.count - 1]);
}

void waypoints_add_route(const struct waypoints *path, point_list *route)
{
    for (int i = path->points.count - 1; i >= 0; i--)
        LIST_PUSH(*route, path->points.items[i]);
}
