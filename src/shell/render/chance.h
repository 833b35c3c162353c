/* The text of answers about probabilities. */
#ifndef ENTENTE_SHELL_RENDER_CHANCE_H
#define ENTENTE_SHELL_RENDER_CHANCE_H

#include "render.h"

renderer render_value, render_curve, render_properties, render_why_by_chance, render_play_by_chance;

/* Writes on which side of its threshold a value lies, if the result has one. */
void render_side(FILE *out, const json_t *result);

/* Writes the moves of a play from the one at index `first` on. */
void render_draws(FILE *out, const json_t *moves, size_t first);

/* A new figure, or JSON null if the curve has no point. */
json_t *curve_figure(const json_t *result);
json_t *curve_rows(const json_t *result);

#endif
