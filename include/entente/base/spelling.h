/* Known names that are typed without quotes, although they hold blanks, commas or signs. */
#ifndef ENTENTE_BASE_SPELLING_H
#define ENTENTE_BASE_SPELLING_H

#include "entente/base/names.h"
#include "entente/base/scanner.h"

/* Makes one quoted token of each run that spells a name, the longest first. A run whose tokens are
 * each a name stays apart. Returns the name that the first of those spells, or NULL. */
const char *spelling_join(token_list *tokens, const char *line, const struct names *names);

/* The longest name that a line spells from byte `offset` to beyond byte `end`, or NULL. */
const char *spelling_beyond(const struct names *names, const char *line, int offset, int end);

/* As `names_require`, for a token of a line, at which a miss is reported. That shows the token with
 * its brackets, or says that the name which begins with it needs quotes. */
int spelling_require(const struct names *names, const struct token *token,
                     const struct place *place, const char *noun, struct error *error);

/* Says that a name at this place needs quotes, and returns false. */
bool spelling_ask_for_quotes(const char *name, const struct place *place, int offset,
                             struct error *error);

/* A new warning that a name's spelling was read in another way. */
char *spelling_warning(const char *name, const char *reading, const char *noun);

#endif
