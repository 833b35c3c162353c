/* Gambit's formats: .efg for trees and .nfg for tables. */
#ifndef ENTENTE_GAMBIT_H
#define ENTENTE_GAMBIT_H

#include "entente/tree.h"

/* A new tree, or NULL. The first word tells the format. `file` names the text in errors. */
struct tree *gambit_read(const char *text, const char *file, struct error *error);

void gambit_write_tree(FILE *out, const struct tree *tree);

/* Writes the reduced normal form, unless it is too large. */
bool gambit_write_table(FILE *out, const struct tree *tree, struct error *error);

bool tree_write_dot(FILE *out, const struct tree *tree, struct error *error);

#endif
