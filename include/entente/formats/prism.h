/* PRISM-games' turn-based games, MDPs and Markov chains, and their property files. */
#ifndef ENTENTE_FORMATS_PRISM_H
#define ENTENTE_FORMATS_PRISM_H

#include "entente/game/chance_query.h"

/* The files name the texts in errors, and may be NULL. So may the properties. */
struct prism_files {
    const char *model, *model_file;
    const char *properties, *properties_file;
};

/* A new game with chance, or NULL. `constants` is an object of texts by name, or NULL. The agents
 * are the players; an MDP has the one agent `scheduler`, and a Markov chain has none. The facts are
 * the labels of both files. */
struct game *prism_read(const struct prism_files *files, const json_t *constants,
                        struct error *error);

/* Those of a game that `prism_read` has made, in the order of the file. */
const chance_query_list *prism_properties(const struct game *game);

#endif
