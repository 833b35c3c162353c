/* The strategies for exploring, and what they share. */
#ifndef ENTENTE_STRATEGIES_H
#define ENTENTE_STRATEGIES_H

#include "entente/sim/exploration_strategy.h"

extern const struct exploration_strategy explore_straight, explore_parabola, explore_sinusoid,
    explore_spiral, explore_negotiation, explore_frontier, explore_best;

struct wish wish_for(const struct pose *pose, struct point goal);

#endif
