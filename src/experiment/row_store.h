/* The rows of one sweep, by the numbers of their runs. They are kept in temporary files, so that
 * memory holds two bits for each. */
#ifndef ENTENTE_ROW_STORE_H
#define ENTENTE_ROW_STORE_H

#include "entente/experiment/sweep.h"

struct row_store {
    char *id;                   /* NULL until it is known */
    struct set *present, *good; /* runs, from 0 */
    struct names columns;
    int_list order; /* of the columns in a file */
    long repeated, differing;

    /* The fingerprints of the files that rows were made from, by name. If it is set, a good row
     * that is read must agree with it. */
    json_t *inputs;

    FILE *rows, *index;
    long size;
    LIST(char) bytes;   /* of the row in hand: each column's number, and then its text */
    const char **cells; /* by column, of the row that is being written */
};

/* A new text that names a sweep and the number of its runs. */
char *row_store_id(uint64_t fingerprint, long runs);

/* That number of runs, or 0 if the text is no such name. */
long row_store_runs_of(const char *id);

/* A zeroed row store is empty, and takes the id of its first row. */
bool row_store_begin(struct row_store *self, const char *id, struct error *error);
void row_store_free(struct row_store *self);

/* A new column goes after the one before it in the row. Returns its number, or -1. */
int row_store_column(struct row_store *self, const char *name, int before, struct error *error);

/* Builds a row, and keeps it. Of two for one run, the first good one stays. */
void row_store_put(struct row_store *self, int column, const char *text);
bool row_store_keep(struct row_store *self, long run, bool is_good, struct error *error);

/* Adds the rows of a file, which must be of the same sweep. Without an id, it takes the file's. */
bool row_store_read(struct row_store *self, const char *path, struct error *error);

/* Takes a run's row in hand, and gives one of its cells, or "". */
bool row_store_fetch(struct row_store *self, long run, struct error *error);
const char *row_store_cell(const struct row_store *self, const char *column);

/* Writes the row that was kept or fetched last. */
void row_store_append(struct row_store *self, FILE *out);

/* Replaces a file by all the rows, in the order of their runs. If `more` is given, it gets a
 * stream that appends to the file, whatever its mode. */
bool row_store_write(struct row_store *self, const char *path, FILE **more, struct error *error);

#endif
