/* The controllable predecessor on diagrams, as `spoil` in space.h describes it. */
#ifndef ENTENTE_SPACE_PREDECESSOR_H
#define ENTENTE_SPACE_PREDECESSOR_H

#include "entente/game/space.h"
#include "relation.h"

/* The relation must outlive it. */
struct predecessor *predecessor_new(const struct relation *relation);
void predecessor_free(struct predecessor *self);

/* The rest must be guarded. This comes first, once the relation is complete. */
void predecessor_prepare(struct predecessor *self, dd reached);

/* The states of `within` from which the others can carry out a threat. */
dd predecessor_spoil(const struct predecessor *self, const move_order *order,
                     const struct threat *threat, dd within);

/* The same for the one state, and the actions so far, that a cube gives. */
dd predecessor_spoil_at(const struct predecessor *self, const move_order *order,
                        const struct threat *threat, dd cube);

#endif
