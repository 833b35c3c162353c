/* One Nash equilibrium of any tree with perfect recall, as a run. Nothing is called an equilibrium
 * until best responses on the tree itself have confirmed it. */
#ifndef ENTENTE_TREE_GENERAL_SUM_H
#define ENTENTE_TREE_GENERAL_SUM_H

#include "entente/base/run.h"
#include "entente/tree/tree.h"

enum finding_method { FINDING_AUTO, FINDING_LEMKE, FINDING_LOGIT, FINDING_CFR };

struct general_sum_options {
    enum finding_method method; /* Lemke's needs two players */
    bool is_subgame_perfect;
    double gap;           /* that will do; negative for the method's own */
    long most_iterations; /* or 0 */
    uint64_t seed;
};

struct run *general_sum_begin(struct tree *tree, const struct general_sum_options *options);

/* Adds `payoffs` to a result that has a `strategy` for a tree of two players. If that `is_solved`,
 * it adds `exact` too, where that takes little work; the strategy may then be another as good. */
void constant_sum_complete(struct tree *tree, bool is_solved, json_t *result);

#endif
