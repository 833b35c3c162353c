/* Expressions as diagrams: a number is a diagram for each of its bits. */
#ifndef ENTENTE_GAME_ENCODER_H
#define ENTENTE_GAME_ENCODER_H

#include "entente/game/layout.h"

struct encoder {
    struct model *model;
    struct layout layout;
    int_list first_bit; /* by expression: one more than its place in `bits`, once it is known */
    LIST(dd) bits;
    int_list pending;
};

/* These return temporaries, and must be guarded. */
dd encode_condition(struct encoder *self, int condition);

/* That the next state has the value. It is false where that is out of range. */
dd encode_assignment(struct encoder *self, const struct assignment *assignment);

/* That an item has the value so far above its least. */
dd encode_value(const struct encoder *self, int item, int64_t distance);

/* Lets go of what it remembers. */
void encoder_clear(struct encoder *self);

#endif
