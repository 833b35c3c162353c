/* The linear program of a correlated equilibrium has a column for each pure profile and a row for
 * each deviation. This is its matrix, and its pricing problem: the search for a column to add. */
#ifndef ENTENTE_EQUILIBRIA_PRICING_H
#define ENTENTE_EQUILIBRIA_PRICING_H

#include "device.h"
#include "payoff_scale.h"

/* Rows are numbered as they are added, after row 0, which is the objective. */
struct pricing *pricing_new(const struct tree *tree, const struct efce_options *options,
                            const struct payoff_scale *scales);
void pricing_free(struct pricing *self);

/* Fails if a round would be too long. */
bool pricing_is_tractable(const struct tree *tree, const struct efce_options *options,
                          struct error *error);

/* A row says how much more obeying gets than deviating. */
void pricing_add_row(struct pricing *self, const struct deviation *deviation);

/* Chooses a profile, whose entries can then be asked for. */
void pricing_select(struct pricing *self, const int_list *pures);
double pricing_entry(const struct pricing *self, int row);

/* Begins a round in which each row has a weight. It goes on from where the last one stopped. */
void pricing_begin_round(struct pricing *self, const double *weights);

/* The next strategies of all players but one, with that one's best, and the weighted sum of their
 * entries. NULL at the end of the round. Its cost is taken from `work`. */
const int_list *pricing_next(struct pricing *self, double *sum, long *work);

#endif
