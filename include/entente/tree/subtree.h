/* A place in a tree, in words. `strategies` is as `profile_describe_all` gives it, or NULL. */
#ifndef ENTENTE_TREE_SUBTREE_H
#define ENTENTE_TREE_SUBTREE_H

#include <math.h>

#include "entente/tree/tree.h"

/* The `moves` that lead to a node, and `rows` for it and the nearest nodes below, in preorder. */
json_t *subtree_describe(const struct tree *tree, const json_t *strategies, int top);

/* The actions that lead to a node, which the caller frees. */
int_list tree_path(const struct tree *tree, int node);

/* NAN where the strategies say nothing. */
double tree_action_probability(const struct tree *tree, const json_t *strategies, int action);

#endif
