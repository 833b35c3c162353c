/* Costs by name and by pattern, as a setup keeps them.
 *
 * What one command has `stated` is a JSON object from keys to costs. A key is a name, else a
 * pattern, or COST_OF_OTHERS. There a name beats a pattern, and a later pattern an earlier one.
 * A table is the sum of such statements, of which the later wins:
 *
 *   {"named": {name: cost}, "patterns": [[pattern, cost]], "others": cost}
 *
 * It keeps the patterns themselves, so that they reach the names that a reloaded file has gained.
 */
#ifndef ENTENTE_COST_TABLE_H
#define ENTENTE_COST_TABLE_H

#include "entente/base/names.h"
#include "entente/base/result.h"

/* No name is empty. */
#define COST_OF_OTHERS ""

/* The key for a name, for `*`, or for a pattern that matches some name. Otherwise NULL. */
const char *cost_key(const struct names *names, const char *text, const char *noun,
                     struct error *error);
void cost_state(json_t *stated, const char *key, double cost);

/* A new table: the old one, which may be NULL, with what has been stated of these names. */
json_t *cost_table_with(const json_t *old, json_t *stated, const struct names *names);

/* A new array of each name's cost. Where the table is silent, that is the one in `given`, or
 * without those the `usual` one. */
double *cost_table_list(const json_t *table, const struct names *names, const double *given,
                        double usual);

/* Appends the table's names and patterns that fit none of these names. */
void cost_table_list_unknown(const json_t *table, const struct names *names, json_t *unknown);

#endif
