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

/* The same on lists of cubes, for a pattern of any width. It has no barricade, and its memory grows
 * with its work. It is quick to show a win, since it takes the most promising cube first. */
struct attractor *cube_attractor_new(const struct bit_game *game, long *work);

/* Its pattern, which may be changed before a reset. At first that is every bit, so it is exact. */
struct set *cube_attractor_visible(struct attractor *attractor);

/* After a win: the members whose choices it needed, and the hidden bits that it took for granted.
 * Without any of the latter, those members win the real game. */
const struct set *cube_attractor_choosers(const struct attractor *attractor);
const struct set *cube_attractor_assumed(const struct attractor *attractor);

/* Patterns that have refuted coalitions, and are likely to refute more. */
struct pattern_pool;

struct pattern_pool *pattern_pool_new(const struct bit_game *game, long *work);
void pattern_pool_free(struct pattern_pool *pool);

/* An attractor at its fixpoint that shows the coalition to lose, or NULL. The pool owns it. */
struct attractor *pattern_pool_refute(struct pattern_pool *pool, const struct set *coalition);

/* The two halves of that: the known patterns, and after those the far dearer search for another,
 * which is given up after about so much `effort`. */
struct attractor *pattern_pool_recall(struct pattern_pool *pool, const struct set *coalition);
struct attractor *pattern_pool_discover(struct pattern_pool *pool, const struct set *coalition,
                                        long effort);

#endif
