/* The inside of a play of a turn-based game. */
#ifndef ENTENTE_SOLVE_TURN_PLAY_H
#define ENTENTE_SOLVE_TURN_PLAY_H

#include "entente/solve/play.h"
#include "entente/solve/solution.h"

/* A position is followed in two games at once: the user's, which has every fact to show, and the
 * one that is solved. */
struct turn_position {
    uint64_t *whole, *solved;
    int label; /* of the move that was made from it */
};

struct turn_play {
    struct play play;
    struct arena *arena;
    struct prices prices;
    const struct machine *machine; /* that moves its agents, or NULL */
    struct solution solution;
    struct solution cooperative; /* for everyone together: where a beaten coalition heads for */
    LIST(struct turn_position) turns; /* empty until the start is decided */
    struct moves moves;               /* of the last turn, in the game that is solved */
};

/* Begins again, at the start that is this state of the user's game. */
void turn_play_begin_in(struct play *play, const uint64_t *state);

/* Whether the position is lost although one of its moves would win. */
bool turn_play_can_block(const struct play *play);

/* Whether all the machine's names are the game's, and each action is its agent's own. */
bool machine_suits(const struct machine *machine, const struct game *game, struct error *error);

/* The label that the machine gives the mover, which is one of its agents; or -1. */
int turn_play_machine_choice(const struct turn_play *self);

#endif
