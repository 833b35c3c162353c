/* The table of strategies for exploring. */
#include "strategies.h"

const struct exploration_strategy *exploration_strategy_at(int index)
{
    static const struct exploration_strategy *const table[] = {
        &explore_straight,    &explore_parabola, &explore_sinusoid, &explore_spiral,
        &explore_negotiation, &explore_frontier, &explore_best};
    return index < COUNT_OF(table) ? table[index] : NULL;
}

struct wish wish_for(const struct pose *pose, struct point goal)
{
    const double distance = point_distance(pose->at, goal);
    if (distance == 0)
        return (struct wish){pose->facing, 0};
    return (struct wish){point_along((struct point){0}, point_minus(goal, pose->at), 1 / distance),
                         distance};
}
