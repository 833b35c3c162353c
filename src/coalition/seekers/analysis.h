/* What can be read off a complete winning family. Each adds fields to a result. */
#ifndef ENTENTE_ANALYSIS_H
#define ENTENTE_ANALYSIS_H

#include "entente/dd.h"

/* The counts, up to `limit` minimal winners, and the agents that are in all of those or in none.
 * Returns false if the watchdog cut in. */
bool analyse_winners(json_t *result, dd winning, const struct names *agents, int limit);

/* How many winners have the least wages. */
void count_cheapest(json_t *result, dd winning, const int64_t *wages, int agent_count);

void analyse_power(json_t *result, dd winning, const struct names *agents);

#endif
