/* The simple fractions that doubles stand for, such as 1/3, or 3/10 for 1 - 0.7. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_FRACTIONS_H
#define ENTENTE_SOLVE_STOCHASTIC_FRACTIONS_H

#include <float.h>

#include "entente/base/map.h"
#include "entente/base/memory.h"
#include "number.h"

/* The share by which a chance or a reward may differ from its fraction. */
#define FRACTION_ERROR (8 * DBL_EPSILON)

/* Those that have been found. A zeroed table is empty. */
struct fractions {
    /* A difference such as 1 - 0.9999 is further off than that, though by less than a rounding of
     * 1. Set this at once to allow for it. */
    bool allows_cancellation;

    bool has_missed; /* some double stood for nothing simpler than itself */
    struct map numbers;
    LIST(union number) found;
};

/* An exact number. Its fraction lasts as long as the table, but it moves when that grows. */
const union number *fractions_of(struct fractions *self, double number);

/* Chances that do not add up to 1 were not recognised, which counts as a miss. */
void fractions_check_total(struct fractions *self, const union number *total);

void fractions_free(struct fractions *self);

/* A threshold is as it was typed, or 1 less that. So it is allowed a single rounding. */
void fraction_of_threshold(mpq_t fraction, double threshold);

#endif
