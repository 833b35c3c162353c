/* A game given as its graph, as in Definition 1 of the thesis. A position is a node, and is the
 * only fact that holds there. */
#ifndef ENTENTE_FORMATS_EDGE_LIST_H
#define ENTENTE_FORMATS_EDGE_LIST_H

#include "entente/base/option.h"
#include "entente/game/game.h"

/* The options of `load`. */
extern const struct option_spec edge_list_options[];

/* Reads rows of `from,to` and perhaps `owner` and `cost`, under the values of those options. */
struct game *edge_list_read(const char *text, const char *file, const json_t *options,
                            struct error *error);

/* The game must have been read from an edge list. */
void edge_list_write(FILE *out, const struct game *game);

/* A new edge list with the plays of a turn-based game, or NULL if it has more
 * positions than this. A node is named by the facts that hold there; edges have no names or prices.
 */
struct game *edge_list_of(struct game *game, int most, struct error *error);

#endif
