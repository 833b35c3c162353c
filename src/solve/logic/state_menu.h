/* Choosing one state of a region by hand, however many it has. */
#ifndef ENTENTE_LOGIC_STATE_MENU_H
#define ENTENTE_LOGIC_STATE_MENU_H

#include "entente/game/space.h"

struct state_menu_entry {
    region states;
    char *name; /* as `x=3 y=true`, or `x=0..15` */
};

/* Set the space, and zero the rest. */
struct state_menu {
    struct space *space;
    LIST(struct state_menu_entry) entries;
};

/* Replaces the entries by the parts of a region, which must not be empty, and may be one of them.
 * There is a single entry only for a single state. The order is the same on every engine. */
void state_menu_fill(struct state_menu *self, region states);

/* Frees the entries. */
void state_menu_clear(struct state_menu *self);

#endif
