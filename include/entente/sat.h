/* An incremental SAT solver, on CaDiCaL. Variables count from 1, and -v is the negation of v. */
#ifndef ENTENTE_SAT_H
#define ENTENTE_SAT_H

#include "entente/base/memory.h"

#include <stdbool.h>

struct sat *sat_new(void);
void sat_free(struct sat *sat);
int sat_new_variable(struct sat *sat);
void sat_add_clause(struct sat *sat, const int *literals, int count);

/* Whether a literal's variable has been in any clause or assumption. If not, it is false in every
 * model. */
bool sat_is_used(const struct sat *sat, int literal);

enum sat_outcome { SAT_UNDECIDED, SAT_SATISFIABLE, SAT_UNSATISFIABLE };

/* Searches for up to so many conflicts. What it learns is kept, so a search that is repeated goes
 * on. */
enum sat_outcome sat_solve(struct sat *sat, const int_list *assumptions, int conflicts);

/* The work of all searches so far, in units of a few machine operations. */
long sat_work(const struct sat *sat);

/* After the last search: a literal's value in the model, or whether the refutation used an
 * assumption. */
bool sat_holds(const struct sat *sat, int literal);
bool sat_needed(const struct sat *sat, int assumption);

#endif
