/* What the parts of a valuation share: its question, and a bound on each side of each value.
 *
 * One side needs the play to get to the target: the maximiser of a probability, or the minimiser of
 * a reward. It is called the reacher, and the other the avoider. The reacher's bound is the inner
 * one, and iteration brings it to the value. The outer one may stick in end components.
 *
 * The chances of a choice are read as weights, so their sum need not be exactly 1. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_BOUNDS_H
#define ENTENTE_SOLVE_STOCHASTIC_BOUNDS_H

#include <float.h>
#include <math.h>

#include "entente/solve/valuation.h"

enum bound { LOWER, UPPER };

enum { WORK_PER_STEP = 1 << 17 };

/* More than all that underflow can lose in one sum. */
#define NEGLIGIBLE 0x1p-960

struct bounds {
    struct chance_graph *graph;
    struct valuation_question question;
    enum bound inner;
    struct set *maximizing; /* the states in which a maximiser chooses */
    struct set *open;       /* those whose values the graph does not decide */
    double *values[2];      /* of each state, by `enum bound` */

    /* A maximiser's choice makes sure of the lower bound, and a minimiser's of the upper. By those
     * of `progress`, the reacher leaves the open states with probability 1. */
    int *choices, *progress;

    /* The open states in strongly connected components, of which none leads to a later one. Some
     * components are empty. A state's place is that among their items, or -1. */
    struct adjacency components;
    int *places;

    double floor; /* gaps are measured as a share of the value plus this */
    long work;
};

static inline enum bound bound_opposite(enum bound bound)
{
    return bound == LOWER ? UPPER : LOWER;
}

static inline bool bound_is_tighter(enum bound bound, double value, double than)
{
    return bound == LOWER ? value > than : value < than;
}

/* Moves a computed value outwards, past any relative error up to `error` and past underflow. */
static inline double bound_widen(enum bound bound, double value, double error)
{
    if (bound == UPPER)
        return value * (1 + error) + NEGLIGIBLE;
    const double lower = (value < DBL_MAX ? value : DBL_MAX) * (1 - error) - NEGLIGIBLE;
    return lower > 0 ? lower : 0;
}

/* The relative error of a weighted mean of so many terms, none negative. It allows for a few
 * roundings in each weight as it is given, too. */
static inline double rounding_error(int terms)
{
    return (2.0 * terms + 8) * DBL_EPSILON;
}

/* The bound that the side which chooses in a state makes sure of. */
static inline enum bound bounds_own(const struct bounds *self, int state)
{
    return set_has(self->maximizing, state) ? LOWER : UPPER;
}

/* A mean of values has no greater gap than the greatest of theirs. */
static inline double bounds_gap(const struct bounds *self, double lower, double upper)
{
    return upper > lower ? (upper - lower) / (lower + self->floor) : 0;
}

/* Bounds on what a choice is worth if it is repeated until it leaves its state. Returns false if
 * it never does. */
bool bounds_of_choice(const struct bounds *self, int state, int choice, double worth[2]);

/* Tightens the bounds of an open state by those of its successors. For one that is a component by
 * itself, once is enough. */
void bounds_update(struct bounds *self, int state);

/* Finds the `components`. Returns the most with several states that one play can pass through. */
int bounds_order(struct bounds *self);

#endif
