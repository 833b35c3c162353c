/* Tests of the words from some place on, for the parser of sentences. */
#ifndef ENTENTE_SYNTAX_DIALECTS_LOOKAHEAD_H
#define ENTENTE_SYNTAX_DIALECTS_LOOKAHEAD_H

#include "entente/syntax/dialects.h"

bool ahead_is_equality(const struct word *word);

bool ahead_continues_comparison(const struct word *word);

/* The word after the parenthesis that closes this one. */
const struct word *ahead_past_closing(const struct word *word);

bool ahead_spells_operators(const struct word *word);

/* Whether a word is a temporal operator with an operand after it, and perhaps a bound. */
bool ahead_is_temporal(const struct word *word);

/* That of an operator of knowledge or obligation with its parenthesis after it, or -1. */
int ahead_modality(const struct word *word);

bool ahead_is_quantifier(const struct word *word);

/* Strategies have bare names, and then a dot. */
bool ahead_introduces_strategies(const struct word *word);

/* A quantifier reaches to the end, or to the parenthesis that closes one before it. */
bool ahead_speaks_of_one_state(const struct word *word);

/* Whether these words are MCMAS-SLK's `<<x>>` or `[[x]]`. A coalition is spelt alike, so it takes a
 * binding of `x` in the operand to tell. */
bool ahead_is_slk_quantifier(const struct word *word);

#endif
