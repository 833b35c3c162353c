/* Coalitions that are too long for a line. */
#ifndef ENTENTE_SHELL_RENDER_LISTING_H
#define ENTENTE_SHELL_RENDER_LISTING_H

#include "entente/base/result.h"

/* A new object of the sets of names in a result that may be too long for a line, by text. Each
 * has its `members`, and the `field` in which it stands first. */
json_t *result_long_sets(const json_t *result);

/* Copies the text of a result, with each set that passes the end of its line as a list. */
void render_with_lists(FILE *out, const char *text, const json_t *result);

#endif
