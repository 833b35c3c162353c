/* The won positions as a fixpoint over cells: the positions of the explicit graph, or the parts of
 * the symbolic form. Without a coalition, each cell is also a function of who is hired.
 *
 * A goal to reach takes one phase, which grows the cells from the goal. A lasting goal alternates
 * two. One shrinks the cells to where the coalition can stay. The other grows them back, from the
 * lasting ones among those, and so drops the places where staying leads nowhere. */
#ifndef ENTENTE_SOLVE_FIXPOINT_H
#define ENTENTE_SOLVE_FIXPOINT_H

#include "entente/solve/arena_state.h"

/* After a round, the cells hold only true wins. A lasting goal has no such rounds. */
enum fixpoint_state { FIXPOINT_WORKING, FIXPOINT_ROUND, FIXPOINT_DONE };

struct fixpoint;

/* The engine must be ready. It keeps pointers to the arena and the coalition. */
struct fixpoint *fixpoint_new(const struct arena *arena, enum engine engine,
                              const struct set *coalition, bool timing_losses);
void fixpoint_free(struct fixpoint *self);

/* Does a little work, and none once more than `most_nodes` have been made in all. */
enum fixpoint_state fixpoint_step(struct fixpoint *self, long most_nodes);

/* Stores whether every start is won, or some start if the coalition picks. Returns false if the
 * watchdog cut in. */
bool fixpoint_start(const struct fixpoint *self, dd *won);

long fixpoint_nodes_made(const struct fixpoint *self);
long fixpoint_cells_reached(const struct fixpoint *self);
int fixpoint_phases(const struct fixpoint *self);

/* At the end: the states of a cell that are in the goal, or lasting and won. */
dd fixpoint_accepting(const struct fixpoint *self, int cell);

/* At the end, with `timing_losses`: when a lost state was dropped. The opponents can always move to
 * one that was dropped no later, and earlier if this one is lasting. */
int fixpoint_loss_time(const struct fixpoint *self, const uint64_t *state);

#endif
