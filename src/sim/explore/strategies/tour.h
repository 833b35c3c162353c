/* An agent's targets in the order of its visits, and what they cost it. */
#ifndef ENTENTE_STRATEGIES_TOUR_H
#define ENTENTE_STRATEGIES_TOUR_H

#include "entente/sim/exploration_strategy.h"

struct insertion {
    int place;
    double cost;
};

/* Where a target adds least to the tour that begins at `start`. */
struct insertion tour_cheapest_insertion(const struct team *team, struct point start,
                                         const point_list *tour, struct point target);

/* What the tour costs with the target at a place, less what it costs without. */
double tour_cost_of(const struct team *team, struct point start, const point_list *tour, int place);

void tour_insert(point_list *tour, int place, struct point target);
void tour_remove(point_list *tour, int place);

/* Equation 6. */
double profit_of(double revenue, double cost);

#endif
