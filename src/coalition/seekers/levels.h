/* Requirements and the pieces of a cost formula as diagrams, with one diagram for each value. Where
 * that stays small, a search over a diagram of coalitions needs no clauses for them. */
#ifndef ENTENTE_LEVELS_H
#define ENTENTE_LEVELS_H

#include "entente/bdd.h"
#include "entente/coalition/terms.h"

/* The allowed coalitions whose pieces add up to so many units. */
struct level {
    int64_t extra;
    dd where;
};

typedef LIST(struct level) level_list;

/* Fills an empty list, cheapest first, and sets whether the terms were `small` enough for that.
 * Variable v stands for agent order[v]. Returns false if the watchdog cut in. */
bool levels_build(level_list *levels, const struct terms *terms, const int *order, bool *small);
void levels_free(level_list *levels);

#endif
