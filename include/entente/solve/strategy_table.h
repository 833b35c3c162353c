/* A coalition's winning strategy in a model, as a table of the positions that it can lead to. */
#ifndef ENTENTE_SOLVE_STRATEGY_TABLE_H
#define ENTENTE_SOLVE_STRATEGY_TABLE_H

#include "entente/game/stepper.h"
#include "entente/solve/logic.h"

struct tactic;

/* For the goal that an inquiry, made for a tactic, has found to be won. The inquiry must outlive
 * it. */
struct tactic *tactic_new(struct inquiry *inquiry);
void tactic_free(struct tactic *self);

/* Does a little of the work, and says whether it is done. The rest needs it done. */
bool tactic_step(struct tactic *self);

/* A new list of the first moves that keep the win from every start; null if they are too many. */
json_t *tactic_opening(const struct tactic *self);

/* Why there is no table, as a constant; or NULL. */
const char *tactic_obstacle(const struct tactic *self);

/* Whether a strategy without memory wins, in which case this is one; null if that is unknown. */
json_t *tactic_is_memoryless(const struct tactic *self);

/* The table is that of a machine, which starts in its state 0. */
struct tactic_row {
    const uint64_t *state;
    const int_list *before; /* the machine's states in which it may come to this position */
    int after;
    const int *actions; /* by agent, of the members; valid until the next row is asked for */
};

int tactic_row_count(const struct tactic *self);
int tactic_memory_count(const struct tactic *self);

/* Leaves the stepper in the row's state. */
struct tactic_row tactic_row(struct tactic *self, int number, struct stepper **stepper);

#endif
