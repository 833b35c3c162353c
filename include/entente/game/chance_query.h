/* A question about the probability of a path, or the reward along it, in a game with chance. */
#ifndef ENTENTE_GAME_CHANCE_QUERY_H
#define ENTENTE_GAME_CHANCE_QUERY_H

#include "entente/game/game.h"

enum { CONDITION_TRUE = -1, NO_REWARD = -1, NO_STEP_BOUND = -1 };

enum comparison_sign { SIGN_NONE, SIGN_AT_LEAST, SIGN_ABOVE, SIGN_AT_MOST, SIGN_BELOW };

/* The path is `safe U target`, or with `is_safety` it is `G safe`. Its conditions are the game's,
 * as `read_condition` numbers them. A reward is what is earned until the target, with `safe` true.
 */
struct chance_query {
    char *text;
    char *refusal; /* why it cannot be answered, or NULL; the rest then says nothing */

    struct set
        *coalition; /* which wants the most, or if it `minimizes` the least; the rest oppose */
    bool minimizes;

    int safe, target;
    struct chance_query *inner_safe, *inner_target; /* verdicts in place of those, or NULL */
    bool is_safety;
    bool is_next; /* the path is `X target`, with 1 for `steps` */
    long steps;   /* the most that the path may take, or NO_STEP_BOUND */
    int reward;   /* among the game's `rewards`, or NO_REWARD for a probability */

    enum comparison_sign sign; /* SIGN_NONE asks for the value */
    double threshold;
};

typedef LIST(struct chance_query) chance_query_list;

static inline void chance_query_clear(struct chance_query *query)
{
    struct chance_query *const inner[] = {query->inner_safe, query->inner_target};
    for (int i = 0; i < COUNT_OF(inner); i++) {
        if (inner[i])
            chance_query_clear(inner[i]);
        free(inner[i]);
    }
    free(query->text);
    free(query->refusal);
    free(query->coalition);
    *query = (struct chance_query){0};
}

#endif
