/* Which rows of different groups belong together in a paired test. Rows that agree in the pairing's
 * columns are of one unit. */
#ifndef ENTENTE_PAIRING_H
#define ENTENTE_PAIRING_H

#include "entente/base/interner.h"
#include "entente/experiment/statistics.h"
#include "table.h"

struct row_pairing {
    int_list columns;
    int parameters; /* how many of a sweep's first columns are taken for its parameters */
    int run;        /* the column of a sweep's run, if rows are paired by those, or -1 */
    struct interner units;
    struct interner settings;   /* the values of those parameters */
    LIST(long) runs;            /* the first with each of the settings */
    bool needs_more_parameters; /* the file must then be read again, with one more */
    bool is_partial;            /* as in struct samples */
};

/* Pairs by the `named` columns. Without any, it takes a sweep's parameters or else the seed, but
 * none that the rows are grouped `by`. */
bool pairing_begin(struct row_pairing *self, const struct table *table, const text_list *named,
                   const int_list *by, struct error *error);

/* Every row of a sweep bears on which columns are its parameters, whatever the filters. */
void pairing_note_row(struct row_pairing *self, const struct table *table);

/* The run and the unit of the row in hand. */
struct trial pairing_trial(struct row_pairing *self, const struct table *table);

void pairing_report(const struct row_pairing *self, const struct table *table,
                    struct samples *samples);
void pairing_free(struct row_pairing *self);

#endif
