/* Numbers that need not be whole: probabilities, payoffs and rewards.
 *
 * The *arithmetic* of a term is the term itself and, in turn, the operands of `+ - * /`, `abs`,
 * `sum`, `min` and `max`, and the values of `if`. There a division is exact. In anything else, such
 * as a condition or an argument, numbers are whole as usual. */
#ifndef ENTENTE_RULES_FRACTION_H
#define ENTENTE_RULES_FRACTION_H

#include "ground.h"

static inline bool node_is_comparison(const struct node *node)
{
    return node->kind >= NODE_EQUAL && node->kind <= NODE_AT_LEAST;
}

/* Whether a part of a checked node belongs to its arithmetic. */
bool fraction_has_operand(const struct node *node, const struct node *part);

/* In the arithmetic of a checked term: a node of some kind, and a definition or a parameter that
 * divides whole numbers. They are NULL if there is none. */
const struct node *fraction_find(const struct node *term, enum node_kind kind);
const struct node *fraction_find_rounding(const struct theory *theory, const struct node *term);

/* The denominators of these are positive in every state, even where there is a hazard. Constants
 * are in lowest terms. The operation is OP_ADD or OP_SUBTRACT. */
struct fraction fraction_add(struct pool *pool, enum operation operation, struct fraction a,
                             struct fraction b);
struct fraction fraction_divide(struct pool *pool, struct fraction a, struct fraction b);
struct fraction fraction_if(struct pool *pool, int condition, struct fraction then,
                            struct fraction otherwise);
struct fraction ground_fraction(struct grounder *self, const struct node *term);

/* A comparison is exact if it has a decimal, or a payoff in a game whose payoffs may be fractions.
 */
bool is_exact_comparison(const struct theory *theory, const struct node *node);
int ground_exact_comparison(struct grounder *self, const struct node *node);

#endif
