/* Coalitions in a game of chance. One wins if the probability that it can make sure of is on the
 * right side of a threshold, which is monotone. */
#ifndef ENTENTE_COALITION_CHANCE_H
#define ENTENTE_COALITION_CHANCE_H

#include "entente/coalition/problem.h"
#include "entente/solve/chance.h"

#define CHANCE_HAS_NO_GOAL "the game has no goal; give one, as in `goal P>=0.9 F done`"

/* Whether only hiring has a cost. */
bool chance_allows_terms(const struct terms *terms, struct error *error);

/* The goal is a text such as `P>=0.9 F p`, or NULL; then every question is refused. It takes over
 * the terms. */
struct problem *chance_problem(struct chance_cache *cache, const char *goal,
                               struct knowledge *knowledge, struct terms *terms);

/* It shares the appraiser, which no other oracle may be using. */
struct oracle *chance_oracle_new(struct appraiser *appraiser, enum comparison_sign sign,
                                 double threshold);

/* A run that finds, for every probability of a path, the cheapest coalition that makes sure of it.
 */
struct run *chance_curve_start(struct chance_cache *cache, const struct chance_query *path,
                               struct terms *terms, uint64_t seed);

#endif
