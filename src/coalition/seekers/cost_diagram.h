/* Requirements and the pieces of a cost formula as diagrams, with one diagram for each value. Where
 * that stays small, a search over a diagram of coalitions needs no clauses for them. */
#ifndef ENTENTE_COST_DIAGRAM_H
#define ENTENTE_COST_DIAGRAM_H

#include "entente/bdd.h"
#include "entente/coalition/terms.h"

/* The allowed coalitions whose pieces add up to so many units. */
struct cost_class {
    int64_t extra;
    dd where;
};

typedef LIST(struct cost_class) cost_diagram;

/* Fills an empty list, cheapest first, and sets whether the terms were `small` enough for that.
 * Variable v stands for agent order[v]. Returns false if the watchdog cut in. */
bool cost_diagram_build(cost_diagram *classes, const struct terms *terms, const int *order,
                        bool *small);
void cost_diagram_free(cost_diagram *classes);

#endif
