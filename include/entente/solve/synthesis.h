/* A coalition's winning strategy, as a machine and as guarded rules. */
#ifndef ENTENTE_SOLVE_SYNTHESIS_H
#define ENTENTE_SOLVE_SYNTHESIS_H

#include "entente/solve/play.h"

struct synthesis_options {
    const char *engine;
    struct prices prices; /* with units, the strategy is the cheapest; they are copied */

    /* The name of the specification that is wanted too, or NULL. The strategy then does without
     * memory if it can, and is made even if the goal or the engine cannot count the prices. */
    const char *spec_name;
    int most_rules; /* of that */

    /* Whatever the verdict assumes, a strategy is made only if its agents can follow it. */
    bool must_be_followable;
};

/* A run for the arena's goal, or NULL. If the coalition wins, its product is a machine's text. */
struct run *synthesis_start(struct arena *arena, const struct set *coalition,
                            const struct synthesis_options *options, struct error *error);

#endif
