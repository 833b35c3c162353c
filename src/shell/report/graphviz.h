/* Lays a drawing out with Graphviz's `dot`, if that is installed. */
#ifndef ENTENTE_REPORT_GRAPHVIZ_H
#define ENTENTE_REPORT_GRAPHVIZ_H

#include "entente/formats/drawing.h"

/* A new text with one `svg` element, in the direction that best fits a page; or NULL. */
char *graphviz_lay_out(const struct drawing *drawing, struct error *error);

/* A new value with the places that `dot` gives to a graph in its language; or NULL. */
json_t *graphviz_place(const char *graph, struct error *error);

#endif
