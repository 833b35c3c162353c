/* A game on bits, seen through a pattern: a few of its bits.
 *
 * Whatever the pattern hides is assumed to favour the coalition. It may use any rule whose visible
 * conditions hold, and an opponent escapes only by a rule that has no hidden condition. So a
 * coalition that loses here loses the real game, and cores found here are cores there. A region is
 * a truth table for each mover, which makes a check hundreds of times cheaper than on decision
 * diagrams. */
#ifndef ENTENTE_SOLVE_PATTERN_H
#define ENTENTE_SOLVE_PATTERN_H

#include "entente/game/bit_game.h"
#include "entente/solve/attractor.h"

enum { PATTERN_MAX_BITS = 16 };

/* The attractor of the abstraction. It keeps pointers to the game and the account. */
struct attractor *pattern_attractor_new(const struct bit_game *game, const int_list *bits,
                                        long *work);

/* Patterns that have refuted coalitions, and are likely to refute more. */
struct pattern_pool;

struct pattern_pool *pattern_pool_new(const struct bit_game *game, long *work);
void pattern_pool_free(struct pattern_pool *pool);

/* An attractor at its fixpoint that shows the coalition to lose, or NULL. The pool owns it. */
struct attractor *pattern_pool_refute(struct pattern_pool *pool, const struct set *coalition);

#endif
