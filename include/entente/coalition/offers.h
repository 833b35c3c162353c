/* Dynamic adversarial planning (section 7.1.3): a fixed coalition may pay to forbid some of its
 * opponents' moves, and to be allowed some of its own.
 *
 * A move that is in several offers is forbidden, or allowed, if any of them is taken. An opponent
 * whose every legal move is forbidden gives up; otherwise forbidding more could lose a won game. */
#ifndef ENTENTE_COALITION_OFFERS_H
#define ENTENTE_COALITION_OFFERS_H

#include "entente/solve/arena.h"

struct offer {
    const char *name;
    bool allows;
    int_list labels;
};

/* An oracle whose agents are the offers, or NULL if the game or the engine does not suit, or an
 * offer has a move of the wrong side. Of the arguments, it keeps only a reference to the arena. */
struct oracle *offers_oracle(struct arena *arena, const struct set *coalition,
                             const struct offer *offers, int count, const char *engine,
                             struct error *error);

#endif
