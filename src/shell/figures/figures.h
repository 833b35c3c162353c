/* Trees, payoff tables and machines as SVG for print. Each is readable without its colours. */
#ifndef ENTENTE_FIGURES_FIGURES_H
#define ENTENTE_FIGURES_FIGURES_H

#include "entente/machine/machine.h"
#include "entente/tree/tree.h"

/* `strategies` are the tree's current ones, or NULL. A large tree is cut, and says so. */
void tree_figure_write(FILE *out, const struct tree *tree, const json_t *strategies);

/* These refuse what is too large, and then write nothing. A machine needs Graphviz's `dot`. */
bool table_figure_write(FILE *out, const struct tree *tree, const json_t *strategies,
                        struct error *error);
bool machine_figure_write(FILE *out, const struct machine *machine, struct error *error);

#endif
