/* The text of what an answer takes the agents to see and to remember. */
#ifndef ENTENTE_RENDER_INFORMATION_H
#define ENTENTE_RENDER_INFORMATION_H

#include "entente/base/result.h"

/* Writes nothing for a result without `information`. */
void render_information(FILE *out, const json_t *result);

/* Writes the first of a result's `strategies`. */
void render_strategies(FILE *out, const json_t *result);

#endif
