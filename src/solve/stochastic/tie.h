/* Compares a value with a threshold that its bounds cannot tell it from. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_TIE_H
#define ENTENTE_SOLVE_STOCHASTIC_TIE_H

#include "bounds.h"

/* A chance such as 1 - 0.9999 has lost digits before it gets here. So bounds that are apart by less
 * than this share may yet belong to equal values. */
#define TIE_MARGIN 1e-9

/* The open states must be known and, unless steps are bounded, their components. The bounds must
 * not change while it lasts. */
struct tie *tie_new(struct bounds *bounds);
void tie_free(struct tie *self);

/* Does a little work. The side is unknown until the end, and too close if the chances stand for no
 * simple fractions or the work would be too much. */
enum side_of_threshold tie_step(struct tie *self);

#endif
