/* The vertices of a face of a polytope, each once, by reverse search. The face is where the
 * objective of a dictionary is greatest; with no objective, it is the whole polytope. */
#ifndef ENTENTE_EQUILIBRIA_VERTICES_H
#define ENTENTE_EQUILIBRIA_VERTICES_H

#include "dictionary.h"
#include "entente/base/interner.h"
#include "entente/base/memory.h"
#include "entente/base/random.h"

/* A basis on the path from the root. */
struct search_level {
    struct dictionary *dictionary; /* its own, or else the one of the level before */
    int row, column;               /* the last pivot that was tried from it */
};

/* A zeroed search is ready to be reset. */
struct vertex_search {
    LIST(struct dictionary *) dictionaries;
    LIST(struct search_level) path; /* empty until the root is found */
    int_list columns;               /* those that may enter without leaving the face */
    struct interner degenerate;     /* the supports of vertices that may have several bases */
};

enum vertex_outcome { VERTEX_BUSY, VERTEX_FOUND, VERTEX_NONE_LEFT };

/* Starts again, and returns a dictionary of zeros for the caller to fill in. The face is taken to
 * be empty unless the objective reaches 0. */
struct dictionary *vertex_search_reset(struct vertex_search *self, int rows, int columns);

/* Does at most one pivot. */
enum vertex_outcome vertex_search_step(struct vertex_search *self);

/* The dictionary of the vertex that has just been found. */
static inline const struct dictionary *vertex_search_vertex(const struct vertex_search *self)
{
    return self->path.items[self->path.count - 1].dictionary;
}

/* Estimates how many bases the search will visit, by Knuth's random walk from its root to a leaf.
 * It must be at the root, and stays there. The work, in entries, is taken from the budget; if that
 * runs out, the estimate is infinite. */
double vertex_search_probe(struct vertex_search *self, struct random *random, double *budget);

/* What a probe takes from the budget for each basis. */
static inline double vertex_search_work(int rows, int columns)
{
    return (double)columns * (rows + columns);
}

void vertex_search_free(struct vertex_search *self);

#endif
