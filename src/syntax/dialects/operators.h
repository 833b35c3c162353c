/* The tables of operators that several dialects share. */
#ifndef ENTENTE_SYNTAX_OPERATORS_H
#define ENTENTE_SYNTAX_OPERATORS_H

#include "entente/syntax/parser.h"

extern const struct notation CONNECTIVES[], BAR[], NEGATION[], COMPARISONS[], ARITHMETIC[], UNTIL[];

#endif
