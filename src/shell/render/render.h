/* The text of the results about all winners, and of a circuit's derivation. */
#ifndef ENTENTE_RENDER_H
#define ENTENTE_RENDER_H

#include "../command.h"

void render_winners(FILE *out, const json_t *result);
void render_power(FILE *out, const json_t *result);
json_t *power_rows(const json_t *result);

void render_derivation(FILE *out, const json_t *result);

#endif
