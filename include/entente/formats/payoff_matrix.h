/* A game of two players whose payoffs were typed into a spreadsheet. */
#ifndef ENTENTE_FORMATS_PAYOFF_MATRIX_H
#define ENTENTE_FORMATS_PAYOFF_MATRIX_H

#include "entente/base/option.h"
#include "entente/tree/tree.h"

extern const struct option_spec payoff_matrix_options[];

/* A new tree in which neither sees the other's move, or NULL. `file` names the text in errors. */
struct tree *payoff_matrix_read(const char *text, const char *file, const json_t *options,
                                struct error *error);

/* Whether a table is one, by its first rows and the options as they were typed. */
bool payoff_matrix_claims(const char *text, const json_t *typed);

#endif
