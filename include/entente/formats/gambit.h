/* Gambit's formats: .efg for trees and .nfg for tables. */
#ifndef ENTENTE_FORMATS_GAMBIT_H
#define ENTENTE_FORMATS_GAMBIT_H

#include "entente/tree/tree.h"

/* With this in a tree's comment, the first node of a set is named by its coarse observation. */
#define GAMBIT_NODES_OBSERVE "Nodes are named by what their players observe."

/* A new tree, or NULL. The first word tells the format. `file` names the text in errors. */
struct tree *gambit_read(const char *text, const char *file, struct error *error);

/* Writes a blank, and a title or a comment in quotes. Only our own reader takes it as a label. */
void gambit_write_string(FILE *out, const char *text);
void gambit_write_tree(FILE *out, const struct tree *tree);

/* Writes the reduced normal form, unless it is too large. */
bool gambit_write_table(FILE *out, const struct tree *tree, struct error *error);

#endif
