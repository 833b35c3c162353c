/* The difference between two trees of JSON values, as a tree of JSON values. */
#ifndef ENTENTE_DELTA_H
#define ENTENTE_DELTA_H

#include <jansson.h>

/* A new delta, which is `null` if the trees are alike, the order of their fields included. It
 * shares parts with `after`. */
json_t *delta_between(json_t *before, json_t *after);

/* A new reference to the tree after a delta, which shares parts with both arguments. NULL if the
 * delta does not fit. */
json_t *delta_apply(json_t *before, json_t *delta);

#endif
