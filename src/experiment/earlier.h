/* The rows that a sweep finds in its file. */
#ifndef ENTENTE_EARLIER_H
#define ENTENTE_EARLIER_H

#include "logbook.h"

struct earlier {
    long dropped;       /* rows that were out of date, or of another sweep */
    bool is_renumbered; /* the grid has grown */
};

/* A new text that names a sweep with its grid. */
char *earlier_id_of(const struct sweep *sweep);

/* Puts those that still hold into a logbook that has that id, `inputs`, and the columns of the
 * parameters and of the sweep. Unless the sweep may replace them, it fails where a result would be
 * lost. */
bool earlier_read(struct earlier *self, struct logbook *logbook, const struct sweep *sweep,
                  struct error *error);

#endif
