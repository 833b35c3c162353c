/* A game's symbolic form. Its states are split into parts, and a region is one diagram for each
 * part. A turn-based game has a part for each mover; any other may have a single one. */
#ifndef ENTENTE_GAME_SYMBOLIC_H
#define ENTENTE_GAME_SYMBOLIC_H

#include "entente/base/adjacency.h"
#include "entente/bdd.h"

/* Where moves must lead: into one region, or each into the region given for its label. */
struct target {
    const dd *region;
    const dd *const *by_label;
    int offset; /* added to the number of each part, for a form that is a part of another */
};

static inline dd target_states(const struct target *target, int label, int part)
{
    return (target->by_label ? target->by_label[label] : target->region)[target->offset + part];
}

struct symbolic_game {
    int part_count;
    int first_variable, end_variable; /* the variables of a state */
    int *mover;                       /* of each part; may be GAME_EVERYONE */
    dd *start, *goal;                 /* regions */
    dd *staying;         /* where a play would be won by staying, if that is more than the goal */
    struct set *lasting; /* the parts whose states are lasting, if any are */
    struct adjacency sources; /* for each part, the parts that have a move into it */

    /* The states of a part from which the coalition can force the next state into a target. Without
     * a coalition, the answer is a function of the agents' variables too. Returns a temporary. */
    dd (*predecessor)(const struct symbolic_game *form, int part, const struct set *coalition,
                      const struct target *target);

    /* Frees what the kind of game added, and the form itself. */
    void (*free)(struct symbolic_game *form);
};

/* Sizes the common members. The caller fills them in, and sets `sources` and the functions. */
void symbolic_init(struct symbolic_game *form, int part_count, int first_variable,
                   int variable_count);
void symbolic_free(struct symbolic_game *form);

#endif
