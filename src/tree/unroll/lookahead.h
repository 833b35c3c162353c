/* The states within a horizon, each with its options and successors. A *move* is an action for each
 * player. The other agents and the game's draws together are chance, which gives it its outcomes.
 */
#ifndef ENTENTE_UNROLL_LOOKAHEAD_H
#define ENTENTE_UNROLL_LOOKAHEAD_H

#include "entente/game/states.h"
#include "entente/game/stepper.h"
#include "entente/tree/unroll.h"

/* Of a state short of the horizon. */
struct menu {
    int first;             /* in `options` */
    int first_move, moves; /* there are none if the game has ended */
    int bystander;         /* the only agent with a choice that is not a player, or -1 */
};

/* Those of one move have different targets. */
struct transition {
    int target;
    int chance; /* among `chances` */
    int action; /* of the bystander, if only this one leads here and it leads nowhere else; or -1 */
};

/* The starts are the first states. A state's moves have the first player's option as the lowest
 * digit. */
struct lookahead {
    struct model *model;
    const struct set *players;
    struct stepper *stepper;
    struct states states;
    int starts;
    LIST(struct menu) menus;
    int_list options; /* for each such state and each agent: their number, and the actions */
    int_list first_transition; /* of each move, and then the end of the last */
    LIST(struct transition) transitions;
    struct names chances; /* as exact fractions */
};

static inline bool lookahead_goes_on(const struct lookahead *self, int state)
{
    return state < self->menus.count && self->menus.items[state].moves > 0;
}

/* Fails if the tree would be too large. The caller frees the lookahead in any case. */
bool lookahead_explore(struct lookahead *self, const struct unrolling *request,
                       struct error *error);
void lookahead_free(struct lookahead *self);

/* An agent's number of options in a state short of the horizon, followed by the actions. */
const int *lookahead_options(const struct lookahead *self, int state, int agent);

/* A player's action in one of a state's moves. */
int lookahead_action(const struct lookahead *self, int state, int move, int player);

/* The outcomes of one of a state's moves, and their count. */
const struct transition *lookahead_outcomes(const struct lookahead *self, int state, int move,
                                            int *count);

#endif
