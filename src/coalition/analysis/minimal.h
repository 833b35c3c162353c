/* The minimal solutions of a monotone function, as a zero-suppressed decision diagram. */
#ifndef ENTENTE_MINIMAL_H
#define ENTENTE_MINIMAL_H

#include "entente/bdd.h"

/* Those of the function, or of its dual: the minimal sets without which it is false. It is regular
 * if each variable counts for at least as much as the next. Returns NULL if the watchdog cut in. */
struct minimal_sets *minimal_sets_new(const struct dd_table *function, bool is_regular, bool dual);
void minimal_sets_free(struct minimal_sets *self);

void minimal_sets_count(const struct minimal_sets *self, mpz_t count);

/* Visits up to `limit` of them as lists of variables, the smallest first. */
void minimal_sets_visit(const struct minimal_sets *self, int limit,
                        void (*visit)(const int_list *variables, void *context), void *context);

#endif
