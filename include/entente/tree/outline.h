/* A place in a tree, in words. `strategies` is as `profile_describe_all` gives it, or NULL. */
#ifndef ENTENTE_TREE_OUTLINE_H
#define ENTENTE_TREE_OUTLINE_H

#include <math.h>

#include "entente/tree/tree.h"

/* The `moves` that lead to a node, and `rows` for it and the nearest nodes below, in preorder. */
json_t *outline_new(const struct tree *tree, const json_t *strategies, int node);

/* The actions that lead to a node, which the caller frees; and the same by name. */
int_list outline_path(const struct tree *tree, int node);
json_t *outline_moves(const struct tree *tree, int node);

/* NAN where the strategies say nothing. */
double outline_probability(const struct tree *tree, const json_t *strategies, int action);

#endif
