/* Histories as a space. A *position* is all that a strategy sees of a history, and a strategy has
 * diagram variables for its choice at each. A region is a diagram over the position and those
 * variables, so it says under which strategies something holds there. */
#ifndef ENTENTE_LOGIC_HISTORIES_H
#define ENTENTE_LOGIC_HISTORIES_H

#include "entente/game/states.h"
#include "entente/solve/logic.h"

enum { HISTORIES_MAX_POSITIONS = 20000, HISTORIES_MAX_MOVES = 500000, HISTORIES_MAX_BITS = 8000 };

struct position {
    int state;
    int parent, via; /* in one history that it stands for: -1 at a root, and the move to here */
    int depth;
    int first_move, move_count;
    int first_choice; /* in `choices`, one for each strategy */
    bool is_stuck;
};

/* A move with one of its outcomes. */
struct history_move {
    int first_action; /* in `actions`, one for each agent; -1 if any will do */
    int target;
};

/* A strategy's options at a position, and the first of its variables. Codes past the last option
 * mean that. */
struct choice {
    int first_option, count, first_bit;
};

struct histories_shape {
    int memory; /* or MEMORY_PERFECT */
    bool sees_states;
    int horizon;                  /* the most steps that matter, or -1 */
    bool may_rest;                /* a state that is never left is one position for ever */
    const struct set *strategies; /* those of the sentence that need variables */
};

struct histories {
    struct space space;
    const struct sentence *sentence;
    struct histories_shape shape;
    struct stepper *stepper;
    struct states states;
    struct names action_names; /* actions are numbers in this table */
    LIST(struct position) positions;
    struct interner numbers;
    LIST(struct history_move) moves;
    LIST(struct choice) choices;
    int_list actions, options;
    int root_count, position_bits, bit_count;
    bool has_cycle;
    const int *bindings; /* by agent: the strategy that steps follow, or -1 */
    dd *scratch;         /* two for each position */
};

struct histories *histories_new(struct model *model, const struct sentence *sentence,
                                struct histories_shape shape);
void histories_free(struct histories *self);

/* Roots are the first positions. These fail at a limit, of which they tell the watchdog; and
 * exploring a tree without a horizon fails at a cycle. */
bool histories_add_root(struct histories *histories, const uint64_t *state);
bool histories_explore(struct histories *histories);

/* Makes the explored histories a space. */
void histories_open(struct histories *self);

/* These return temporaries. The first gives the positions whose state is in a region of another
 * space. */
region histories_lift(struct histories *self, struct space *other, region states);
region histories_stuck(struct histories *self);
region histories_same(struct histories *self, int strategy, int other);
region histories_exists(struct histories *self, int strategy, region body);

/* A region at one position, as a function of the strategies. */
region histories_at(struct histories *self, region whole, int position);

/* Adds to a list what a strategy does wherever it has a choice, under the first assignment of a
 * function. */
void histories_describe(struct histories *self, int strategy, region assignments, json_t *rows);

#endif
