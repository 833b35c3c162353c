/* The dialect of formula.h. */
#ifndef ENTENTE_SYNTAX_DIALECTS_FORMULAS_H
#define ENTENTE_SYNTAX_DIALECTS_FORMULAS_H

#include "entente/syntax/formula.h"
#include "entente/syntax/parser.h"

/* Scans the parser's words from one byte to another, and reads them all. The value of a leaf is its
 * number in the vocabulary, or -1. `passed_over` gets a name that was read as a formula, or NULL.
 */
struct node *parse_formula(struct parser *self, int offset, int end, const struct grammar *grammar,
                           const char **passed_over);

#endif
