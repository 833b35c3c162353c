/* A coalition's winning strategy in a model, as a table of the positions that it can lead to. */
#ifndef ENTENTE_SOLVE_STRATEGY_TABLE_H
#define ENTENTE_SOLVE_STRATEGY_TABLE_H

#include "entente/game/stepper.h"
#include "entente/solve/logic.h"

struct strategy_table;

/* For the goal that a model checker, made for a strategy table, has found to be won. The model
 * checker must outlive it. */
struct strategy_table *strategy_table_new(struct model_checker *checker);
void strategy_table_free(struct strategy_table *self);

/* Does a little of the work, and says whether it is done. The rest needs it done. */
bool strategy_table_step(struct strategy_table *self);

/* A new list of the first moves that keep the win from every start; null if they are too many. */
json_t *strategy_table_opening(const struct strategy_table *self);

/* Why there is no table, as a constant; or NULL. */
const char *strategy_table_obstacle(const struct strategy_table *self);

/* Whether a strategy without memory wins, in which case this is one; null if that is unknown. */
json_t *strategy_table_is_memoryless(const struct strategy_table *self);

/* The table is that of a machine, which starts in its state 0. */
struct strategy_table_row {
    const uint64_t *state;
    const int_list *before; /* the machine's states in which it may come to this position */
    int after;
    const int *actions; /* by agent, of the members; valid until the next row is asked for */
};

int strategy_table_row_count(const struct strategy_table *self);
int strategy_table_memory_count(const struct strategy_table *self);

/* Leaves the stepper in the row's state. */
struct strategy_table_row strategy_table_row(struct strategy_table *self, int number,
                                             struct stepper **stepper);

#endif
