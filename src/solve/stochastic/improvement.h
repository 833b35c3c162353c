/* Solves a component outright, by strategy iteration in floating or in exact arithmetic. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_IMPROVEMENT_H
#define ENTENTE_SOLVE_STOCHASTIC_IMPROVEMENT_H

#include "elimination.h"
#include "fractions.h"
#include "subgame.h"

/* Between a solution and the next step, the caller may change the gains and `is_avoider_bound`. */
struct improvement {
    const struct subgame *game;
    struct arithmetic arithmetic;
    union number *weights, *exits, *gains; /* as in the subgame */

    int *strategy; /* of both sides. The reacher's must leave the subgame with probability 1 */
    bool is_avoider_bound; /* to its strategy */

    union number *values; /* under the strategies, once it is solved */
    double error;         /* their relative one, if no gain is negative */
    int chains;           /* how many have been solved */

    struct elimination *elimination;
    int loaded, defined; /* how many states have their fractions, and their rows in the chain */
};

/* It starts from the reacher's `progress`, and all its numbers are 0. */
struct improvement *improvement_new(const struct subgame *game, bool is_exact);
void improvement_free(struct improvement *self);

/* Fills in the subgame's own numbers, which are floating. */
void improvement_load(struct improvement *self, enum bound bound);

/* Fills in some more of the fractions that the graph's numbers stand for, and returns whether all
 * are there. The values of open states beyond the exits are in `beyond`, or if that is NULL they
 * are their bounds. */
bool improvement_load_exactly(struct improvement *self, struct fractions *fractions,
                              const union number *beyond, enum bound bound);

enum outcome improvement_step(struct improvement *self);

#endif
