/* Two heuristics of section 11.5 that search forwards from the start, a bounded way. Both are for
 * turn-based reachability. */
#ifndef ENTENTE_SOLVE_FORWARD_H
#define ENTENTE_SOLVE_FORWARD_H

#include "entente/coalition/oracle.h"
#include "entente/game/game.h"

/* Fixes one move for each opponent in each position, and looks for a plan. If there is none, the
 * coalition loses, and the opponents who had a choice are returned as a new core. */
struct set *refute_by_relaxation(const struct game *game, const struct set *coalition, long *work);

/* Looks for a path to the goal on which few and cheap agents have a choice. Where every start must
 * be won, it looks for one from each. An agent whose wage is negative may have none. `by_moves`,
 * it is the moves that have the wages and are counted, and not those who choose them. */
struct path_search;

void path_search_free(struct path_search *search);

/* The `work_path` of an oracle, whose search is begun in a slot and ended there. */
enum verdict path_search_serve(struct path_search **slot, struct game *game, bool by_moves,
                               const int64_t *wages, int *turns);

#endif
