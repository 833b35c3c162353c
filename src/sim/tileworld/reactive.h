/* The reactive agents of section 3. */
#ifndef ENTENTE_TILEWORLD_REACTIVE_H
#define ENTENTE_TILEWORLD_REACTIVE_H

#include "entente/sim/tiles.h"

enum mode { MODE_NONE, MODE_EXPLORING, MODE_PUSHING, MODE_POSITIONING };

struct reflexes {
    uint8_t mode, patience;
    uint16_t tile;   /* the cell of the one that it works on */
    uint16_t target; /* the hole while it pushes, or the pushing position that it looks for */
};

enum way react(struct reflexes *reflexes, const struct board *board,
               const struct placement *placement, int agent, enum approach approach,
               struct random *random);

#endif
