/* The one reader of tables, as spreadsheets, R and pandas save them. The separator, the header and
 * the decimal sign are each decided once for a file. Where one cannot be known, the error names the
 * cell and the option that settles it.
 *
 * A reader calls `sheet_read`, `sheet_find_header` and perhaps `sheet_find_columns`. Then, for each
 * row from `first_row` on, it calls `sheet_fits` and takes the cells by `sheet_name` and
 * `sheet_number`. Every error here points at its line. */
#ifndef ENTENTE_BASE_SHEET_H
#define ENTENTE_BASE_SHEET_H

#include "entente/base/memory.h"
#include "entente/base/option.h"

/* What the user has said about a table. A zeroed one says nothing. No text is owned. */
struct sheet_options {
    char separator;
    char decimal;        /* '.' or ',' */
    const char *header;  /* yes, no or the number of its line */
    const char *columns; /* a role for each column, as in `from,to,-` */
};

const char *sheet_separator_name(int index);
const char *sheet_decimal_name(int index);

/* Rows for the option table of a command or format that reads a table. */
/* clang-format off */
#define SHEET_SEPARATOR_OPTION                                                                     \
    {.name = "separator", .type = OPTION_CHOICE, .choice = sheet_separator_name,                   \
     .help = "between the cells of a table, if the file leaves it in doubt"}
#define SHEET_DECIMAL_OPTION                                                                       \
    {.name = "decimal", .type = OPTION_CHOICE, .choice = sheet_decimal_name,                       \
     .help = "the decimal sign of a table, if the file leaves it in doubt"}
#define SHEET_HEADER_OPTION                                                                        \
    {.name = "header", .type = OPTION_TEXT,                                                        \
     .help = "whether a table has headings: yes, no, or the number of their line"}
#define SHEET_OPTIONS SHEET_SEPARATOR_OPTION, SHEET_DECIMAL_OPTION, SHEET_HEADER_OPTION
#define SHEET_COLUMNS_OPTION(roles)                                                                \
    {.name = "columns", .type = OPTION_TEXT,                                                       \
     .help = "the role of each column in order, from `" roles "`, or `-` to ignore it"}
/* clang-format on */

/* From the values of those options, which may be NULL and must outlive the sheet. */
struct sheet_options sheet_options_of(const json_t *values);

struct sheet_cell {
    int start; /* in `bytes` */
    bool is_quoted;
};

struct sheet_row {
    int first_cell, cell_count, line;
};

struct sheet_column {
    char *heading;        /* "" if it has none */
    int role;             /* or -1 if it is ignored */
    const char *currency; /* the first that was read in it, or NULL */
};

/* Empty rows are left out, and cells are trimmed. */
struct sheet {
    const char *file; /* not owned */
    struct sheet_options options;
    char separator;
    LIST(char) bytes;
    LIST(struct sheet_cell) cells;
    LIST(struct sheet_row) rows;
    bool is_unfinished; /* no line ending follows the last row */

    /* These are set by `sheet_find_header`. */
    int header_line; /* 0 without a header */
    int first_row;   /* of the data */
    LIST(struct sheet_column) columns;
    int first_column;   /* those before it are empty, or number the rows */
    int index_column;   /* where R or pandas has numbered the rows, or -1 */
    bool has_row_names; /* the header lacks their cell, as R's write.table leaves it */
    int fewest_cells;   /* in a row of data */

    /* The first number that can be read in only one way settles the decimal sign. */
    char decimal;      /* 0 until then */
    char *precedent;   /* that number and its line, in words; NULL if the option settled it */
    bool is_ungrouped; /* a reader sets this if it knows that no thousands are marked */

    struct sheet_stream *stream; /* NULL if all rows are here */
};

/* Splits a text into rows and cells. `options` may be NULL. The caller frees the sheet, whether or
 * not this succeeds. */
bool sheet_read(struct sheet *sheet, const char *text, const char *file,
                const struct sheet_options *options, struct error *error);
void sheet_free(struct sheet *sheet);

/* The same for a file of any size, of which the sheet holds only the first rows. */
bool sheet_open(struct sheet *sheet, const char *path, const struct sheet_options *options,
                struct error *error);

/* In the last two there is an error: the file ends within quotes, or anything else. */
enum sheet_progress { SHEET_MORE, SHEET_DONE, SHEET_CUT, SHEET_FAILED };

/* Replaces the rows of an opened sheet by the next ones. */
enum sheet_progress sheet_read_on(struct sheet *sheet, struct error *error);

/* Whether the file has no row after this one. */
bool sheet_is_last(const struct sheet *sheet, int row);

/* Cells. */

/* "" beyond the end of the row, or in a negative column. */
const char *sheet_cell(const struct sheet *sheet, int row, int column);
bool sheet_is_quoted(const struct sheet *sheet, int row, int column);

/* How many cells of a row are not empty. */
int sheet_filled(const struct sheet *sheet, int row);

/* Whether a cell is empty, or is NA or the like without quotes. */
bool sheet_is_missing(const struct sheet *sheet, int row, int column);

/* Whether a cell is, in any letter case, one of some texts with | between. */
bool sheet_cell_is(const struct sheet *sheet, int row, int column, const char *texts);

/* Whether a row begins with a word such as `Total`, as a spreadsheet's row of sums does. */
bool sheet_says_total(const struct sheet *sheet, int row);

/* A cell that must be a line of UTF-8 and not missing, or NULL. Errors call it by the noun. */
const char *sheet_name(const struct sheet *sheet, int row, int column, const char *noun,
                       struct error *error);

/* Refuses a row with more cells than the table has columns, as an unquoted comma makes one. */
bool sheet_fits(const struct sheet *sheet, int row, struct error *error);

/* These point an error at a row, or at the header if `row` is negative, and return false. */
bool sheet_blame(const struct sheet *sheet, int row, struct error *error);
bool sheet_fail(const struct sheet *sheet, int row, struct error *error, const char *format, ...)
    PRINTF_LIKE(4);

/* The header. */

enum sheet_verdict { SHEET_UNSURE, SHEET_IS_TITLE, SHEET_IS_HEADER, SHEET_IS_DATA };

/* What a reader can tell of one of the first rows, by the headings or the names that it knows. */
typedef enum sheet_verdict sheet_judge(const struct sheet *sheet, int row, const void *context);

/* Passes over titles, and takes the header if there is one. The option decides, or else the judge,
 * which may be NULL, or else the cells: text above numbers is a heading, and a number is none.
 * Headers that come again, as in joined files, are dropped. There may be no row of data. */
bool sheet_find_header(struct sheet *sheet, sheet_judge *judge, const void *context,
                       struct error *error);

/* Whether a row is full but for its first cell, which every row below has. R and pandas leave that
 * corner empty above their row names. */
bool sheet_has_corner(const struct sheet *sheet, int row);

/* "" if the column has none. */
const char *sheet_heading(const struct sheet *sheet, int column);

/* A new text: the heading, or else `column 3`. */
char *sheet_column_name(const struct sheet *sheet, int column);

/* Whether one of some phrases, with | between, is among the words of a text. `Cost (EUR)`,
 * `action_cost` and `totalCost` all have `cost`. */
bool sheet_has_word(const char *text, const char *phrases);

/* The first column in which a row has such a word, or -1. */
int sheet_find(const struct sheet *sheet, int row, const char *phrases);

/* The roles of the columns. */

/* A table of roles ends with one that has no name. */
struct sheet_role {
    const char *name;     /* in `columns=` */
    const char *headings; /* phrases with | between, the best first */
    bool is_required;
    bool may_repeat; /* in `columns=` */
};

/* Gives the columns their roles: by the option, or else by their headings, or else in the order of
 * the roles. A heading that is just a phrase beats one that has it among other words, where later
 * roles choose first. Two that fit alike are refused. */
bool sheet_find_columns(struct sheet *sheet, const struct sheet_role *roles, struct error *error);

/* Gives a role that has no column yet to one of those left, by further headings. */
bool sheet_claim_column(struct sheet *sheet, int role, const char *name, const char *headings,
                        struct error *error);

/* Refuses a table in which a required role has no column. */
bool sheet_require_columns(const struct sheet *sheet, const struct sheet_role *roles,
                           struct error *error);

/* The first column with a role, or -1. */
int sheet_column_of(const struct sheet *sheet, int role);

/* A new text for `columns=` that gives the roles as they are now, to show in a message. */
char *sheet_spell_columns(const struct sheet *sheet, const struct sheet_role *roles);

/* Puts `used`, from each role to its column's name, and `ignored`, the names of the others. */
void sheet_describe(const struct sheet *sheet, const struct sheet_role *roles, json_t *result);

/* Numbers. They may have thousands separators and a currency. */

/* Whether a text is a number with either decimal sign. */
bool sheet_is_number(const char *text);

/* Whether a column has a number, and otherwise only missing cells, from `first_row` on. */
bool sheet_is_numeric(const struct sheet *sheet, int column);

/* Errors call the number by a noun. A cost is not negative. */
bool sheet_number(struct sheet *sheet, int row, int column, const char *noun, double *number,
                  struct error *error);
bool sheet_cost(struct sheet *sheet, int row, int column, double *cost, struct error *error);

/* The same digits as C would write them, such as `1200.50`, in a new text; or NULL. */
char *sheet_digits(struct sheet *sheet, int row, int column, const char *noun, struct error *error);

/* Reads a probability: a decimal, a fraction or a percentage. */
bool sheet_share(struct sheet *sheet, int row, int column, double *share, struct error *error);

/* Writing. */

/* Writes a cell. A spreadsheet would run text that begins like a formula, so that gets a leading
 * apostrophe, which `sheet_read` takes off again. */
void sheet_write_text(FILE *out, const char *text);

/* The same, but a number or a truth value is written bare. */
void sheet_write_cell(FILE *out, const char *text);

#endif
