/* The table of a vote: a row for each member, with its name and its weights. */
#ifndef ENTENTE_CIRCUITS_VOTE_TABLE_H
#define ENTENTE_CIRCUITS_VOTE_TABLE_H

#include "decimal.h"
#include "entente/base/sheet.h"

enum { VOTE_MAX_COLUMNS = 1000 };

struct vote_column {
    char *name;                 /* its heading, or else `column 3` */
    bool has_numbers, has_text; /* by most of its cells */
    bool is_used; /* the caller sets this for `vote_table_read`, which fills in the rest */
    bool has_percentages;
    int64_t *weights; /* by row of the sheet, in the places of the total */
    struct decimal total;
};

struct vote_table {
    struct sheet sheet;
    const json_t *options;
    LIST(struct vote_column) columns;
    int name_column;   /* -1 if the members are just numbered */
    text_list numbers; /* then, of the rows of data */
    int_list rows;     /* of the members */
    struct names members;
    struct names ignored; /* columns, and a row of totals */
    char *warning;
};

/* Finds the header and the columns. The caller frees the table, whether or not this succeeds. */
bool vote_table_open(struct vote_table *table, const char *text, const char *file,
                     const json_t *options, struct error *error);
void vote_table_free(struct vote_table *table);

/* Whether a column has this name, in any letter case. */
bool vote_table_has_column(const struct vote_table *table, const char *name);

/* The column with this name, or else with this number; or -1 with an error. */
int vote_table_find_column(const struct vote_table *table, const char *name, struct error *error);

/* The only column that may hold weights, or -1 with an error. */
int vote_table_find_weights(const struct vote_table *table, struct error *error);

/* Reads the members, and their weights in the columns that are used. */
bool vote_table_read(struct vote_table *table, struct error *error);

#endif
