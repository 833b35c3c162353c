/* Tables as spreadsheets save them: with commas, semicolons or tabs, a title above the header,
 * empty rows and columns, and either decimal sign. */
#ifndef ENTENTE_SHEET_H
#define ENTENTE_SHEET_H

#include "entente/error.h"
#include "entente/memory.h"

struct sheet_row {
    int first_cell, cell_count, line;
};

/* Empty rows are left out, and cells are trimmed. */
struct sheet {
    const char *file; /* not owned */
    char separator;
    LIST(char) bytes;
    int_list cells; /* where each begins in `bytes` */
    LIST(struct sheet_row) rows;
    int first_column;   /* those before it are empty throughout */
    bool is_unfinished; /* in a stream: no line ending follows this row */
};

/* The caller frees the sheet, whether or not this succeeds. */
bool sheet_read(struct sheet *sheet, const char *text, const char *file, struct error *error);
void sheet_free(struct sheet *sheet);

/* In the last two, there is an error: the file ends within quotes, or anything else. */
enum sheet_end { SHEET_DONE, SHEET_STOPPED, SHEET_CUT, SHEET_FAILED };

/* Reads a file of any size, and visits each row as the only one of a sheet, until that says no. */
enum sheet_end sheet_stream(const char *path,
                            bool (*visit)(const struct sheet *sheet, void *context), void *context,
                            struct error *error);

/* "" beyond the end of the row, or in a negative column. */
const char *sheet_cell(const struct sheet *sheet, int row, int column);

/* Whether a cell is, in any letter case, one of some words with | between. */
bool sheet_cell_is(const struct sheet *sheet, int row, int column, const char *words);

/* The column of a row that has the earliest of such words, or -1. */
int sheet_find(const struct sheet *sheet, int row, const char *words);

/* Reads a number, which errors call by a noun. One that could be read in two ways is refused, with
 * the reason. A cost is not negative. */
bool sheet_number(const struct sheet *sheet, int row, int column, const char *noun, double *number,
                  struct error *error);
bool sheet_cost(const struct sheet *sheet, int row, int column, double *cost, struct error *error);

/* Reads a probability: a decimal, a fraction or a percentage. */
bool sheet_share(const struct sheet *sheet, int row, int column, double *share,
                 struct error *error);

/* Refuses a row with more cells than the header row, or than `columns` if that is negative. An
 * unquoted decimal comma makes such a row. */
bool sheet_fits(const struct sheet *sheet, int row, int header, int columns, struct error *error);

/* Points an error at a row, and returns false. */
bool sheet_blame(const struct sheet *sheet, int row, struct error *error);

/* Writes a cell. A spreadsheet would run text that begins like a formula, so that gets a leading
 * apostrophe, which `sheet_read` takes off again. */
void sheet_write_text(FILE *out, const char *text);

/* The same, but a number or a truth value is written bare. */
void sheet_write_cell(FILE *out, const char *text);

#endif
