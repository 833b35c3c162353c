/* The states of a stochastic game whose values its graph decides. */
#ifndef ENTENTE_SOLVE_STOCHASTIC_QUALITATIVE_H
#define ENTENTE_SOLVE_STOCHASTIC_QUALITATIVE_H

#include "bounds.h"

struct qualitative *qualitative_new(struct bounds *bounds);
void qualitative_free(struct qualitative *self);

/* One pass over the graph; returns whether it was the last. A state that is decided gets its value
 * and its choice, and is open no more. At the end each open state has its `progress`. */
bool qualitative_step(struct qualitative *self);

#endif
