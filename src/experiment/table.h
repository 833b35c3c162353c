/* A CSV file of any size whose columns are known by their headings, visited a row at a time. */
#ifndef ENTENTE_TABLE_H
#define ENTENTE_TABLE_H

#include "entente/base/names.h"
#include "entente/base/sheet.h"

struct table {
    const char *path;
    struct sheet_options options;

    /* These may fail. The first is called once the columns are known. */
    bool (*begin)(struct table *table, struct error *error);
    bool (*take_row)(struct table *table, struct error *error);

    struct sheet sheet;
    int row; /* the one in hand */
    struct names columns;
    int_list places; /* of each column in a row */
};

/* The header is the first row that names the `wanted` column, which may be NULL, or else the first
 * that is no mere title. In a sweep's file, a last row that was cut off is passed over. */
bool table_read(struct table *table, const char *wanted, struct error *error);
void table_free(struct table *table);

bool table_is_among(const int_list *columns, int column);

/* A column by its name, in any letter case; or -1. The second sets an error then. */
int table_find(const struct table *table, const char *name);
int table_require(const struct table *table, const char *name, struct error *error);

const char *table_cell(const struct table *table, int column);

/* A new text of a cell as we would have written it, if it is a number or a truth value. NULL if it
 * could be either of two numbers. */
char *table_plain_cell(struct table *table, int column, struct error *error);

/* A truth value is 0 or 1, and a missing value NAN. */
bool table_number(struct table *table, int column, double *number, struct error *error);

#endif
