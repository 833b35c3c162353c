/* The words and signs of a formula. */
#ifndef ENTENTE_SYNTAX_LEXER_H
#define ENTENTE_SYNTAX_LEXER_H

#include "entente/base/scanner.h"
#include "entente/syntax/formula.h"

/* Fills `tokens`, and ends them with an empty symbol. A word with hyphens is one name if the
 * vocabulary has it, or if there is no arithmetic for the hyphen to mean. */
bool formula_scan(token_list *tokens, const struct place *place, int offset, int end,
                  const struct grammar *grammar, struct error *error);

/* Whether a token is a character that is no sign, and so can only be part of a name. */
bool formula_is_stray(const struct token *token);

#endif
