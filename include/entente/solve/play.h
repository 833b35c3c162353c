/* Plays of a game that is solved for a coalition, so that each choice is known to win or to lose
 * for it. */
#ifndef ENTENTE_SOLVE_PLAY_H
#define ENTENTE_SOLVE_PLAY_H

#include "entente/base/play.h"
#include "entente/machine/machine.h"
#include "entente/solve/arena.h"

/* Costs of actions as whole numbers, of which `scale` make one. Without `units`, all are free. */
struct prices {
    int64_t *units;
    double scale;
};

/* The caller frees the units. */
struct prices prices_copy(const struct prices *prices, const struct game *game);

/* NULL unless the game is turn-based, and suits the prices and the machine. The prices are copied.
 * The machine, which may be NULL, moves its agents and must outlive the play. Of several starts,
 * the default is the coalition's best if it picks, and else its worst. */
struct play *turn_play_new(struct arena *arena, const struct set *coalition,
                           const struct prices *prices, const struct machine *machine,
                           struct error *error);

/* A play of any game for which the model checker can decide the goal, or NULL if there is none. In
 * each step the members choose their actions, then the opponents, and then the outcome is chosen.
 */
struct play *concurrent_play_new(struct arena *arena, const struct set *coalition,
                                 const struct prices *prices, struct error *error);

/* A run that explains the verdict on a turn-based game by playing it out; or NULL. */
struct run *explanation_start(struct arena *arena, const struct set *coalition,
                              const struct prices *prices, struct error *error);

#endif
