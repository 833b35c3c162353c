/* A CSV file with a header, read a row at a time. */
#ifndef ENTENTE_TABLE_H
#define ENTENTE_TABLE_H

#include "entente/names.h"
#include "entente/sheet.h"

struct table {
    const char *path;
    struct names columns;
    int_list places;           /* of each column in a row */
    const struct sheet *sheet; /* whose only row is the one in hand */

    /* These may fail. The first is called once the columns are known, and is optional. */
    bool (*begin)(struct table *table, struct error *error);
    bool (*take_row)(struct table *table, struct error *error);
};

/* The header is the first row that names the `wanted` column, which may be NULL, or else the first
 * that is no mere title. In a sweep's file, a last row that was cut off is passed over. */
bool table_read(struct table *table, const char *wanted, struct error *error);
void table_free(struct table *table);

/* A column by its name, in any letter case; or -1. The second sets an error then. */
int table_find(const struct table *table, const char *name);
int table_require(const struct table *table, const char *name, struct error *error);

const char *table_cell(const struct table *table, int column);

/* A new text of a cell as we would have written it, if it is a number or a truth value. */
char *table_plain_cell(const struct table *table, int column);

/* A truth value is 0 or 1, and a missing value NAN. */
bool table_number(const struct table *table, int column, double *number, struct error *error);

#endif
