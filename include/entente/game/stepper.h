/* A model, one packed state at a time. */
#ifndef ENTENTE_GAME_STEPPER_H
#define ENTENTE_GAME_STEPPER_H

#include <gmp.h>

#include "entente/game/model.h"

enum { STEPPER_MAX_OUTCOMES = 1000000 };

/* An enabled line of a lottery. Successors are numbered with a digit for each block that can make
 * several changes, and the line leads to those in which its block's digit is `change`. */
struct ticket {
    int stride, changes, change;
    int first_factor;
    double chance;
    bool is_last; /* of its block */
};

struct stepper {
    struct model *model;
    uint64_t *state;
    int_list *options;           /* by agent: its allowed actions */
    int *actions;                /* room for one joint action, for whoever has the stepper */
    LIST(uint64_t) successors;   /* of the last move, packed, and all different */
    int lost_line;               /* the number of a line that has left a range, or 0 */
    LIST(struct ticket) tickets; /* the lines of lotteries that were enabled in the last move */
    struct error fault;          /* of the last hazard that was explained */

    /* Values in this state, by expression. */
    LIST(struct known) known;
    uint64_t visit;
    const int *given; /* the joint action that `stepper_value_given` is working with */
    long evaluations; /* that the watchdog has yet to be told of */

    /* The lines as each joint action leaves them. */
    struct interner plan_numbers; /* of joint actions */
    int_list plan_heads;          /* where the plan of each begins */
    int_list plans;
    fraction_list factors; /* of each line in turn, up to one whose denominator is false */
    LIST(struct patch) patches;
    struct trigger *triggers; /* by line, block after block; NULL until the first plan */
    LIST(uint64_t) changes;
};

struct stepper *stepper_new(struct model *model);
void stepper_free(struct stepper *self);

/* Goes to a state; and lists the options there. */
void stepper_visit(struct stepper *self, const uint64_t *state);
void stepper_enter(struct stepper *self, const uint64_t *state);

/* The expression must not depend on actions. */
int64_t stepper_value(struct stepper *self, int expression);

/* The same for one that may. */
int64_t stepper_value_given(struct stepper *self, const int *actions, int expression);

/* Joint actions are numbered with the first agent's option as the lowest digit. */
double stepper_move_count(const struct stepper *self);
void stepper_move(const struct stepper *self, long number, int *actions);

/* How far apart those numbers are for two neighbouring options of an agent. */
int stepper_stride(const struct stepper *self, int agent);

/* Lists a joint action's successors, and returns their number, or -1 if there are too many. */
int stepper_follow(struct stepper *self, const int *actions);

/* The probability of one of those successors, in a model with chance. */
double stepper_chance(const struct stepper *self, int successor);
void stepper_exact_chance(struct stepper *self, int successor, mpq_t chance);

/* The error of a hazard that a joint action meets, or NULL. It lasts until the next call. */
const struct error *stepper_hazard(struct stepper *self, const int *actions);

static inline const uint64_t *stepper_successor(const struct stepper *stepper, int number)
{
    return stepper->successors.items + (size_t)number * stepper->model->game.state_words;
}

/* The start states, found by halving the variables' ranges. */
struct starts *starts_new(const struct model *model);
void starts_free(struct starts *self);

/* Does a little work, and may find a state. Says whether there is more to do. */
bool starts_step(struct starts *starts, const uint64_t **found, long *work);

#endif
