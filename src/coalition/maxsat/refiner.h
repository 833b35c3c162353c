/* Ever closer circuits for a game of turn-based reachability. Each is optimistic: whoever wins the
 * game wins the circuit. */
#ifndef ENTENTE_MAXSAT_REFINER_H
#define ENTENTE_MAXSAT_REFINER_H

#include "entente/game/circuit.h"
#include "entente/game/game.h"

/* Whether the first circuit is likely to be small and to say much. */
bool refiner_is_promising(const struct game *game);

/* It is busy with its first circuit. */
struct refiner *refiner_new(struct game *game);
void refiner_free(struct refiner *self);

bool refiner_is_busy(const struct refiner *self);

struct refinement {
    struct circuit *circuit; /* a new one, or NULL */
    int positions;
    int hidden; /* variables; without any, the circuit has just the game's winners */
};

/* A step while it is busy. It may cease to be so without having found a circuit. */
struct refinement refiner_step(struct refiner *self, long *work);

/* Takes note of a coalition that wins the latest circuit and loses the game. It may then be busy
 * looking for a circuit that the coalition loses. */
void refiner_take_loser(struct refiner *self, const struct set *loser);

#endif
