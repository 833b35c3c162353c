/* One strongly connected component as a game of its own, and its end components. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_SUBGAME_H
#define ENTENTE_SOLVE_STOCHASTIC_SUBGAME_H

#include "bounds.h"

/* States, choices and outcomes are numbered afresh. Each choice is taken to be repeated until it
 * leaves its state, so none has a loop. One that never does, or that may earn infinity, is left
 * out. A choice is worth its gain plus the weighted values of its targets. */
struct subgame {
    struct bounds *bounds;
    int count, choice_count, outcome_count;
    int *states;  /* the graph's number of each */
    int *origins; /* and of each choice */
    bool *maximizes;
    int *first_choice, *first_outcome, *targets;
    double *weights;
    double *exits;    /* the weight by which each choice leaves the component */
    double *gains[2]; /* its reward and what it gets by leaving, by `enum bound` */

    double error;    /* the relative one of a choice's worth */
    double exit_gap; /* the greatest of a state beyond an exit */
};

struct subgame *subgame_new(struct bounds *bounds, int component);
void subgame_free(struct subgame *self);

/* The subgame's number of a state of the graph, or -1. */
int subgame_find(const struct subgame *self, int state);

/* A new array of the subgame's choices, from one of the graph's. None of those may be left out. */
int *subgame_strategy(const struct subgame *self, const int *choices);

static inline enum bound subgame_own(const struct subgame *self, int state)
{
    return self->maximizes[state] ? LOWER : UPPER;
}

static inline double subgame_worth(const struct subgame *self, enum bound bound, int choice,
                                   const double *values)
{
    double worth = self->gains[bound][choice];
    for (int i = self->first_outcome[choice]; i < self->first_outcome[choice + 1]; i++)
        worth += self->weights[i] * values[self->targets[i]];
    return worth;
}

/* The greatest sets of states in which a play can go round for ever and earn nothing. */
struct end_components {
    int count;
    int *numbers; /* of each state's, or -1 */
    struct adjacency members;
    bool *stays; /* whether each choice is a part of one */
};

/* The avoider keeps to the `strategy`, unless that is NULL. */
struct end_components end_components_find(const struct subgame *game, const int *strategy);
void end_components_free(struct end_components *self);

#endif
