/* What profiles need in a tree without perfect recall. */
#ifndef ENTENTE_TREE_FORGETFUL_H
#define ENTENTE_TREE_FORGETFUL_H

#include "entente/tree/tree.h"

/* A new array with the probability of each node, if the absentee's moves count as sure. It is -1
 * for nobody. */
double *forgetful_reaches(const struct tree *tree, const double *profile, int absentee);

bool player_forgets(const struct tree *tree, int player);

/* As `profile_respond`, for a player who forgets. */
double forgetful_respond(const struct tree *tree, double *profile, int player);

#endif
