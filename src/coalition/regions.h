/* The regions of a proof: where a winner wins, and where the opponents of a loser hold out. They
 * are lists of positions if the game is small, and else diagrams with a variable for each
 * proposition. */
#ifndef ENTENTE_REGIONS_H
#define ENTENTE_REGIONS_H

#include "entente/goal.h"

struct regions;

struct regions *regions_new(struct game *game, const struct formula *goal);
void regions_free(struct regions *self);

/* These work a little on one coalition, until they return its region as a new value. */
json_t *regions_of_winner(struct regions *self, const struct set *winner);
json_t *regions_of_loser(struct regions *self, const struct set *loser);

/* How many numbers the regions have so far. */
long regions_size(const struct regions *self);

/* Adds the `facts` and `positions` that the regions refer to. */
void regions_describe(const struct regions *self, json_t *proof);

#endif
