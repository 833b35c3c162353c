/* Values of a component that converge faster than its bounds, but are not proved. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_FORECAST_H
#define ENTENTE_SOLVE_STOCHASTIC_FORECAST_H

#include "iteration.h"

/* The first member of a forecast's state. Beyond the exits it takes the outer bounds. */
struct forecast {
    struct estimate estimate;
    double change; /* the greatest of the last step, as a gap */
};

struct forecast *forecast_new(const struct subgame *game, const double *values);
void forecast_free(struct forecast *self);

/* A few sweeps and a leap, which stays within the bounds. */
void forecast_step(struct forecast *self, const struct end_components *ends,
                   const struct estimate bounds[2]);

#endif
