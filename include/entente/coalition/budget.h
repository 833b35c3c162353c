/* Interdiction: the fix within a budget that makes the cheapest attack dearest, and the same for
 * every smaller budget. A fix is a set of agents who cannot be hired, or of moves that nobody may
 * take. An attack is a winner that is left, at the cost that a search would give it. */
#ifndef ENTENTE_COALITION_BUDGET_H
#define ENTENTE_COALITION_BUDGET_H

#include "entente/coalition/problem.h"

struct budget_options {
    double budget;
    struct terms *prices;        /* of fixes; the run takes a reference */
    struct seek_options seeking; /* for each attack */
    struct checker_options checking;
};

/* These return NULL if the options or the game do not suit. The arena is that of the problem, or
 * NULL if it is no game on states. */
struct run *budget_of_agents(const struct problem *attacks, struct arena *arena,
                             const struct budget_options *options, struct error *error);

/* The arena must be one that `moves_problem` accepts. The terms are the attackers'. */
struct run *budget_of_moves(struct arena *arena, struct terms *terms,
                            const struct budget_options *options, struct error *error);

#endif
