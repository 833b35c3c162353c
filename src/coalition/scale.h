/* From the user's figures to the whole numbers of the terms. */
#ifndef ENTENTE_SCALE_H
#define ENTENTE_SCALE_H

#include "entente/coalition/terms.h"

/* Chooses the units, and fills in the wages, the prices and the pieces. The terms must have their
 * agents, and the ranges of their cost formula with nothing decided. */
void scale_terms(struct terms *terms, const struct tariff *tariff);

#endif
