/* Results on the normal form as text and as rows. */
#ifndef ENTENTE_SHELL_RENDER_NORMAL_FORM_H
#define ENTENTE_SHELL_RENDER_NORMAL_FORM_H

#include "entente/base/result.h"

/* For the results of the extreme and of the pure equilibria. */
void render_equilibria(FILE *out, const json_t *result);
json_t *equilibria_rows(const json_t *result);

void render_dominance(FILE *out, const json_t *result);
json_t *dominance_rows(const json_t *result);

#endif
