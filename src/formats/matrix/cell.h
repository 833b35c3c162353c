/* The cells of a payoff matrix: one number, or a pair of them. */
#ifndef ENTENTE_MATRIX_CELL_H
#define ENTENTE_MATRIX_CELL_H

#include "entente/base/sheet.h"
#include "entente/tree/tree.h"

/* Whether a text is two numbers, as in `3, 0`, `(1/2; -1)` or `3 0`. So is `3,5`. */
bool cell_is_pair(const char *text);

/* Whether it is one number or fraction, perhaps with the bracket of a pair that a comma has cut. */
bool cell_is_single(const char *text);

/* These read a cell into one amount or two, whose spellings go into the tree. */
bool cell_read_single(struct sheet *sheet, int row, int column, struct tree *tree,
                      struct amount *amount, struct error *error);
bool cell_read_pair(const struct sheet *sheet, int row, int column, struct tree *tree,
                    struct amount *amounts, struct error *error);

#endif
