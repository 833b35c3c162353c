/* Costs by name and by pattern. A name's cost is its own, else that of the last pattern that
 * matches it, else that of the others. A table keeps the patterns themselves, so that they reach
 * the names that a reloaded file has gained. */
#ifndef ENTENTE_COALITION_COST_TABLE_H
#define ENTENTE_COALITION_COST_TABLE_H

#include "entente/base/result.h"

/* The key for every other name. No name is empty. */
#define COST_OF_OTHERS ""

/* A cost that has not been stated. */
#define COST_UNSTATED (-1.0)

struct cost_table *cost_table_new(void);
void cost_table_free(struct cost_table *table);

/* The key for a name, for `*`, or for a pattern that matches some name. Otherwise NULL. */
const char *cost_key(const struct names *names, const char *text, const char *noun,
                     struct error *error);

/* Sets the cost of a key among these names, and returns the one that it had. */
double cost_table_put(struct cost_table *table, const struct names *names, const char *key,
                      double cost);

/* Adds what an earlier table, which may be NULL, says and this one has not overruled. */
void cost_table_inherit(struct cost_table *table, const struct cost_table *earlier);

/* A new array of each name's cost. Where the table is NULL or silent, that is the one in `given`,
 * or without those the `usual` one. */
double *cost_table_list(const struct cost_table *table, const struct names *names,
                        const double *given, double usual);

/* Appends the table's names and patterns that fit none of these names. It may be NULL. */
void cost_table_list_unknown(const struct cost_table *table, const struct names *names,
                             json_t *unknown);

/* Each of these gives NULL for NULL. The stored form is
 * {"named": {name: cost}, "patterns": [[pattern, cost]], "others": cost}. */
struct cost_table *cost_table_copy(const struct cost_table *table);
json_t *cost_table_save(const struct cost_table *table);
struct cost_table *cost_table_restore(const json_t *saved);

#endif
