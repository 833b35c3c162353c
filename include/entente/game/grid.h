/* The board that a model's variables make up, if they do. A fluent with two whole numbers among its
 * arguments has a cell for each pair. Two variables that differ only as `x` does from `y`, or `col`
 * or `column` from `row`, are where a piece stands. */
#ifndef ENTENTE_GAME_GRID_H
#define ENTENTE_GAME_GRID_H

#include "entente/game/model.h"

enum { GRID_MAX_SIDE = 64 };

/* NULL if there is none, and else a new object of
 *
 *   rows, columns   [least, most]
 *   rises           whether the rows count upwards, as y does
 *   cells           [{variable, layer, row, column}]; a layer is a fluent and its other arguments
 *   pieces          [{name, row, column}], of which the last two name variables */
json_t *model_grid(const struct model *model);

#endif
