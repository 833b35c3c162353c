/* Closes the bounds in one strongly connected component, once those beyond it are close. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_COMPONENT_H
#define ENTENTE_SOLVE_STOCHASTIC_COMPONENT_H

#include "bounds.h"

/* Its gaps may exceed the greatest beyond its exits by the `tolerance`. */
struct component *component_new(struct bounds *bounds, int number, double tolerance);
void component_free(struct component *self);

/* Tightens the bounds a little, and tells of it in the `stage` and `sweeps` of the report. Returns
 * whether they are close enough, or can come no closer. */
bool component_step(struct component *self, struct valuation *report);

#endif
