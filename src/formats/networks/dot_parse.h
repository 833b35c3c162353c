/* Graphviz's parser of the DOT language, made safe to call again and again. */
#ifndef ENTENTE_NETWORKS_DOT_PARSE_H
#define ENTENTE_NETWORKS_DOT_PARSE_H

#include <graphviz/cgraph.h>

#include "entente/base/error.h"

enum {
    DOT_MAX_OBJECTS = 1000000, /* nodes, edges and subgraphs together */
    DOT_MAX_MEGABYTES = 1000,  /* of the graph in memory */
};

struct dot_file;

/* Returns NULL unless the text is exactly one graph, on which Graphviz has no remark. */
struct dot_file *dot_parse(const char *text, const char *file, struct error *error);
void dot_free(struct dot_file *self);

Agraph_t *dot_graph(const struct dot_file *self);

/* Points an error at the line where a name or a value of the graph first occurs, or at the file if
 * `string` is NULL. Returns false. */
bool dot_blame(const struct dot_file *self, const char *string, struct error *error);

#endif
