/* A place in a tree, in words. `strategies` is as `profile_describe_all` gives it, or NULL. */
#ifndef ENTENTE_TREE_SUBTREE_H
#define ENTENTE_TREE_SUBTREE_H

#include <math.h>

#include "entente/tree/tree.h"

/* New facts of a node, the `top`: the `moves` to it, and its `mover` and `set` or its `payoffs`. */
json_t *subtree_describe(const struct tree *tree, int top);

/* With the outcomes of the nodes above. */
double tree_payoff_at(const struct tree *tree, int leaf, int player);
const char *tree_mover_name(const struct tree *tree, int set);

/* The actions that lead to a node, which the caller frees. */
int_list tree_path(const struct tree *tree, int node);

/* NAN where the strategies say nothing. */
double tree_action_probability(const struct tree *tree, const json_t *strategies, int action);

#endif
