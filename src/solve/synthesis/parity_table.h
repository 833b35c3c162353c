/* The inside of a strategy table. A *choice* is a joint action of the members, numbered among those
 * of a position with the first member's option as the lowest digit. */
#ifndef ENTENTE_SYNTHESIS_STRATEGY_TABLE_STATE_H
#define ENTENTE_SYNTHESIS_STRATEGY_TABLE_STATE_H

#include "../logic/model_checker.h"
#include "entente/game/states.h"
#include "entente/solve/strategy_table.h"

/* A position with the objective's state, where the goal is not yet decided. */
struct stage {
    int position, memory;
    const struct edge *edge;
    int choice;
    int after; /* the machine's state */
};

enum strategy_table_phase { STARTING, EXPLORING, FINISHED };
enum certainty { SURELY_NOT, SURELY, UNSURE };

struct strategy_table {
    struct model_checker *checker;
    struct space *space;
    enum strategy_table_phase phase;
    const char *obstacle;
    struct subgame subgame;
    const struct objective *objective;
    const struct parity_solver *parity;
    int_list members, others;

    struct starts *starts;
    json_t *opening; /* NULL before the first start, and null if it is too large */
    int start_count; /* of stages */

    struct stepper *stepper;
    int *actions;
    LIST(uint64_t) outcomes;
    long work;

    struct states positions;
    int_list usual; /* by position: the first choice that was made there, or -1 */
    LIST(struct stage) stages;
    struct map stage_numbers;
    int explored;
    enum certainty memoryless;
    LIST(int_list) machine_states; /* by the objective's state */
    int memory_count;
};

/* Goes to a stage, and returns the number of its choices. */
int strategy_table_enter(struct strategy_table *self, int stage);

enum { STAGE_OVER = -1, STAGE_UNFAIR = -2 }; /* the goal is decided; the play does not count */

/* Whether a choice there serves an aim. If so, it adds the stages of its outcomes to a list, or
 * STAGE_OVER. Without an aim any choice does. */
bool strategy_table_try(struct strategy_table *self, int stage, int choice, const struct aim *aim,
                        int_list *next);

/* Looks for a winning choice for each position, and leaves it in `usual`. */
enum certainty strategy_table_forget(struct strategy_table *self);

#endif
