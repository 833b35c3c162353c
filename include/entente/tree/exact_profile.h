/* Profiles in exact fractions, for trees with perfect recall. Such a profile is an array with the
 * probability of each action at its set. */
#ifndef ENTENTE_TREE_EXACT_PROFILE_H
#define ENTENTE_TREE_EXACT_PROFILE_H

#include "entente/tree/tree.h"

/* A new profile of the simple fractions that these probabilities seem to be, or NULL. */
mpq_t *exact_profile_guess(const struct tree *tree, const double *profile);
void exact_profile_free(const struct tree *tree, mpq_t *profile);

/* If no best response gains anything at all, a new object with the `payoffs` and the `strategy` as
 * texts such as "2/3"; and else NULL. It has the same sets and actions as `strategies`, which is
 * as `profile_describe_all` gives it. The entries of chance are not read. */
json_t *exact_profile_confirm(const struct tree *tree, mpq_t *profile, json_t *strategies);

#endif
