/* Interval iteration on one component, and the proof of a guess at one of its bounds. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_ITERATION_H
#define ENTENTE_SOLVE_STOCHASTIC_ITERATION_H

#include "subgame.h"

/* A value for each state of a subgame, which is only ever tightened. */
struct estimate {
    enum bound bound;
    double *values;

    /* In the states of the side whose bound this is: the choice that last tightened it, or -1. */
    int *choices;

    /* The values that are guesses. Once there are none, all are true bounds. */
    bool *is_guessed;
    int guessed_count;
};

/* Starts from the bounds that are known. */
struct estimate estimate_new(const struct subgame *game, enum bound bound);
struct estimate estimate_copy(const struct subgame *game, const struct estimate *other);
void estimate_free(struct estimate *self);

/* Puts a guess in the place of a state's value, if that would tighten it. */
void estimate_guess(struct estimate *self, int state, double value);

/* Tightens each state by its best choice, and an outer bound also by the best exit of its end
 * component. Returns whether any value moved. */
bool estimate_sweep(struct estimate *self, const struct subgame *game,
                    const struct end_components *ends);

/* Likewise, but each value moves either way, and is then no bound. */
void estimate_relax(struct estimate *self, const struct subgame *game,
                    const struct end_components *ends);

/* A new array of the best choice in each state. */
int *estimate_strategy(const struct estimate *self, const struct subgame *game);

/* Copies the values, of which none is a guess, and their choices to those of the whole game. */
void estimate_publish(const struct estimate *self, const struct subgame *game);

#endif
