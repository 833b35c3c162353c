/* The cheapest-insertion heuristic for an open travelling-salesman tour. A leg costs its length,
 * and more if it passes within sight of a known enemy. */
#include "tour.h"

#include <string.h>

static bool passes_an_enemy(const struct team *team, struct point from, struct point to)
{
    const struct point leg = point_minus(to, from);
    const double square = point_dot(leg, leg);
    const double sight = team->tuning.senses.sight;
    for (int i = 0; i < team->enemies.count; i++) {
        const struct point enemy = point_minus(team->enemies.items[i].at, from);
        const double along = point_dot(enemy, leg);
        /* From the nearest point of the leg to the enemy. */
        const struct point gap = point_along(enemy, leg,
                                             along <= 0        ? 0
                                             : along >= square ? -1
                                                               : -along / square);
        if (point_dot(gap, gap) <= sight * sight)
            return true;
    }
    return false;
}

static double leg_cost(const struct team *team, struct point from, struct point to)
{
    return point_distance(from, to) + (passes_an_enemy(team, from, to) ? team->tuning.risk : 0);
}

/* The leg from a stop to the target serves the places on both sides of that stop. */
struct insertion tour_cheapest_insertion(const struct team *team, struct point start,
                                         const point_list *tour, struct point target)
{
    struct insertion best = {0, INFINITY};
    double there = leg_cost(team, start, target);
    for (int place = 0; place < tour->count; place++) {
        const struct point after = tour->items[place];
        const double back = leg_cost(team, after, target);
        const double cost =
            there + back - leg_cost(team, place ? tour->items[place - 1] : start, after);
        best = cost < best.cost ? (struct insertion){place, cost} : best;
        there = back;
    }
    return there < best.cost ? (struct insertion){tour->count, there} : best;
}

double tour_cost_of(const struct team *team, struct point start, const point_list *tour, int place)
{
    const struct point before = place ? tour->items[place - 1] : start;
    const struct point *target = &tour->items[place];
    const double there = leg_cost(team, before, *target);
    return place + 1 == tour->count
               ? there
               : there + leg_cost(team, target[1], *target) - leg_cost(team, before, target[1]);
}

void tour_insert(point_list *tour, int place, struct point target)
{
    LIST_PUSH(*tour, target);
    memmove(tour->items + place + 1, tour->items + place,
            (tour->count - 1 - place) * sizeof(target));
    tour->items[place] = target;
}

void tour_remove(point_list *tour, int place)
{
    tour->count--;
    memmove(tour->items + place, tour->items + place + 1,
            (tour->count - place) * sizeof(*tour->items));
}

double profit_of(double revenue, double cost)
{
    return cost > 0 ? revenue / cost : revenue - cost;
}
