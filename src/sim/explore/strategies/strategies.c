#include "strategies.h"

const struct scouting *scouting_at(int index)
{
    static const struct scouting *const table[] = {
        &scouting_straight,    &scouting_parabola, &scouting_sinusoid, &scouting_spiral,
        &scouting_negotiation, &scouting_frontier, &scouting_best};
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
