/* Where a payoff matrix lies in a table. */
#ifndef ENTENTE_MATRIX_LAYOUT_H
#define ENTENTE_MATRIX_LAYOUT_H

#include "entente/base/sheet.h"

/* A rectangle of payoffs, with the names of its strategies above it and to its left. */
struct matrix_block {
    int top, height, left, width;
    int header;       /* the row of the columns' names, or -1 */
    int label_column; /* that of the rows' names, or -1 */
};

/* Finds the first from a row on. Returns false if no row has a payoff. */
bool matrix_block_find(const struct sheet *sheet, int from, struct matrix_block *block);

/* The header's names, in order. They are borrowed, and the caller frees the list. */
typedef LIST(const char *) label_list;
label_list matrix_column_labels(const struct sheet *sheet, const struct matrix_block *block);

/* The cell above the rows' names, or "". */
const char *matrix_corner(const struct sheet *sheet, const struct matrix_block *block);

/* A new text for the player of the rows (0) or the columns (1): from a corner such as `Ann \ Bob`,
 * or a cell of its own beside the names; else `Row` or `Column`. */
char *matrix_player(const struct sheet *sheet, const struct matrix_block *block, int player);

#endif
