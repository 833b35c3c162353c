/* What can be read off a complete winning family. */
#ifndef ENTENTE_ANALYSIS_H
#define ENTENTE_ANALYSIS_H

#include "entente/bdd.h"

/* The winners among the open agents, when the demanded ones are there and the barred are not. */
struct winning_family {
    const struct dd_table *table; /* monotone, and tests only open agents */
    const int *order;             /* the agent of each variable */
    const struct names *agents;
    const struct set *open, *demanded;
    bool is_regular; /* each variable counts for at least as much as the next */
};

/* These add fields to a result. Those that return false were stopped by the watchdog, and have
 * added nothing. */

/* The counts, up to `limit` minimal winners, and the agents that are in all of those or in none. */
bool analyse_winners(json_t *result, const struct winning_family *family, int limit);

/* Counts the winners of the least wages, and lists up to `limit`. Returns those wages, without the
 * demanded agents', or -1. */
int64_t analyse_cheapest(json_t *result, const struct winning_family *family, const int64_t *wages,
                         int limit);

bool analyse_power(json_t *result, const struct winning_family *family);

/* One agent's power. Its swings are the losers that it turns into winners. */
struct power {
    int agent;
    mpz_t swings;
    double shapley;
};

/* The nearest double to a quotient, which is 0 if the part is. */
double power_ratio(const mpz_t part, const mpz_t whole);

/* Adds the indices of all the open agents, the most powerful first, and frees the array. */
void power_report(json_t *result, struct power *powers, int count, const struct names *agents);

#endif
