/* A model's step as a conjunction of a few diagrams, over the state, the actions and the next
 * state. */
#ifndef ENTENTE_SPACE_RELATION_H
#define ENTENTE_SPACE_RELATION_H

#include "entente/game/encoder.h"

struct relation {
    struct encoder encoder;
    dd *allowed; /* by agent: over the state and its action */
    LIST(dd) clusters;
    dd *surprises;        /* by part: at least the states and joint actions that have no outcome, or
                             several */
    int *last_cluster;    /* by diagram variable: the last that reads it */
    struct set *changing; /* the variables of blocks; the others never have a next value */
    struct set *bits_now, *bits_changing, *bits_next, *bits_of_actions;
    struct set *assigned, *scratch;           /* the bits of the block in hand */
    struct dd_renaming *forwards, *backwards; /* from bits to their twins, and back */
    struct dd_renaming *to_ranks;             /* from an agent's `hired` to its place among those */
    int_list parts; /* in the order in which they join clusters: blocks, and agents as -1 - agent */
    int parts_done;
    bool is_confined;
};

struct relation *relation_new(struct model *model);
void relation_free(struct relation *self);

/* Adds those of an item to a set. */
void relation_add_bits(const struct relation *self, int item, struct set *bits);

/* The condition under which a line fires and leaves a range. */
int line_overflow(struct model *model, const struct line *line);

/* The rest must be guarded. This does a little of the building, and says whether it is done. */
bool relation_build(struct relation *relation);

/* Does a little towards a step that begins only in the reachable states, and says whether it is
 * done. */
bool relation_confine(struct relation *relation, dd reached);

/* `f` and the step, with some variables quantified as early as they can be. Those of `cube` are
 * fixed. */
dd relation_product(const struct relation *self, dd f, const struct set *quantified, dd cube);

/* Those of some states in which an allowed joint action satisfies a condition. */
dd relation_can_happen(const struct relation *self, dd states, dd condition);

/* The states that the model begins in. */
dd relation_starts(struct relation *self);

#endif
