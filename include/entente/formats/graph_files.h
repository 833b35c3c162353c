/* Networks in the formats of graph programs. `options` has the values of NETWORK_OPTIONS. */
#ifndef ENTENTE_FORMATS_GRAPH_FILES_H
#define ENTENTE_FORMATS_GRAPH_FILES_H

#include "entente/formats/network.h"

/* Each returns a new game, or NULL. `file` names the source in errors, and may be NULL. */
struct game *graphml_read(const char *text, const char *file, const json_t *options,
                          struct error *error);
struct game *dot_read(const char *text, const char *file, const json_t *options,
                      struct error *error);

#endif
