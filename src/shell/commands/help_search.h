/* Searching the tables that `help` is made from. Letter case and plurals make no difference. */
#ifndef ENTENTE_COMMANDS_HELP_SEARCH_H
#define ENTENTE_COMMANDS_HELP_SEARCH_H

#include "entente/base/result.h"
#include "glossary.h"

/* The term that is just these words, or NULL. */
const struct definition *help_find_term(const char *query);

/* A new list of the entries that have all the words, best first. Each has its `kind`, `name` and
 * `summary`, and says whether the words are there `whole` or only begin longer ones. */
json_t *help_search(const char *query);

#endif
