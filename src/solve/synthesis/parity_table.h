/* The inside of a strategy table that comes from a parity game. A *choice* is a joint action of the
 * members, numbered among those of a position with the first member's option as the lowest digit.
 */
#ifndef ENTENTE_SYNTHESIS_PARITY_TABLE_H
#define ENTENTE_SYNTHESIS_PARITY_TABLE_H

#include "../logic/model_checker.h"
#include "entente/game/features.h"
#include "entente/game/states.h"
#include "strategy_table.h"

/* Of the product: a position with the objective's state, where the goal is not yet decided. */
struct vertex {
    int position, memory;
    const struct edge *edge;
    int choice;
    int after; /* the machine's state */
};

enum parity_table_phase { STARTING, EXPLORING, ADDING_ROWS };

struct parity_table {
    struct strategy_table table;
    struct model_checker *checker;
    json_t *states; /* how many can be reached, once that is told */
    struct features features;
    struct labels labels;

    /* The rest is set once the goal is won. */
    struct space *space;
    struct subgame subgame;
    const struct objective *objective;
    const struct parity_solver *parity;
    int_list members, others;
    enum parity_table_phase phase;

    struct starts *starts;
    json_t *opening; /* of the starts so far; NULL before the first, and null if too large */
    int start_count; /* of vertices */

    struct stepper *stepper;
    int *actions;
    LIST(uint64_t) outcomes;
    long work;

    struct states positions;
    int_list usual; /* by position: the first choice that was made there, or -1 */
    LIST(struct vertex) vertices;
    struct map vertex_numbers;
    int explored, rows_done;
    LIST(int_list) machine_states; /* by the objective's state */
    int memory_count;
};

/* Goes to a vertex, and returns the number of its choices. */
int parity_table_enter(struct parity_table *self, int vertex);

enum { VERTEX_OVER = -1, VERTEX_UNFAIR = -2 }; /* the goal is decided; the play does not count */

/* Whether a choice there serves an aim. If so, it adds the vertices of its outcomes to a list, or
 * VERTEX_OVER. Without an aim any choice does. */
bool parity_table_try(struct parity_table *self, int vertex, int choice, const struct aim *aim,
                      int_list *next);

/* Looks for a winning choice for each position, and leaves it in `usual`. */
enum certainty parity_table_find_memoryless(struct parity_table *self);

#endif
