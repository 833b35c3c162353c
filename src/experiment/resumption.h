/* The rows that a sweep finds in its file. */
#ifndef ENTENTE_RESUMPTION_H
#define ENTENTE_RESUMPTION_H

#include "row_store.h"

struct resumption {
    long dropped;       /* rows that were out of date, or of another sweep */
    bool is_renumbered; /* the grid has grown */
};

/* A new text that names a sweep with its grid. */
char *resumption_id(const struct sweep *sweep);

/* Puts those that still hold into a row store that has that id, `inputs`, and the columns of the
 * parameters and of the sweep. Unless the sweep may replace them, it fails where a result would be
 * lost. */
bool resumption_read(struct resumption *self, struct row_store *store, const struct sweep *sweep,
                     struct error *error);

#endif
