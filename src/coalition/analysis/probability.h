/* The probability of a Boolean function of independent variables, from its diagram. */
#ifndef ENTENTE_PROBABILITY_H
#define ENTENTE_PROBABILITY_H

#include "entente/bdd.h"

/* A probability and its complement. Each is found by itself, since one minus the other would lose
 * the digits of whichever is small. */
struct chance {
    long double yes, no;
};

/* Of the decimal that a double stands for. */
struct chance chance_of(double odds);

/* The chances are by variable. */
struct chance diagram_probability(const struct dd_table *table, const struct chance *chances);

/* Fills in Birnbaum's measure of each variable: the probability with it true, less that with it
 * false. Returns false if the watchdog cut in. */
bool diagram_birnbaum(const struct dd_table *table, const struct chance *chances,
                      long double *measures);

/* Of a monotone function: stores where the other members of some minimal solution with this
 * variable are all true. Returns false if the watchdog cut in. */
bool diagram_partners(dd *slot, const struct dd_table *table, int variable);

#endif
