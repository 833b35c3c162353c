#ifndef ENTENTE_STRATEGIES_H
#define ENTENTE_STRATEGIES_H

#include "entente/sim/scout.h"

extern const struct scouting scouting_straight, scouting_parabola, scouting_sinusoid,
    scouting_spiral, scouting_negotiation, scouting_frontier, scouting_best;

struct wish wish_for(const struct pose *pose, struct point goal);

#endif
