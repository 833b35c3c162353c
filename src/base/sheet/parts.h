/* What the parts of the table reader share. */
#ifndef ENTENTE_SHEET_PARTS_H
#define ENTENTE_SHEET_PARTS_H

#include "entente/base/sheet.h"

/* In the order of `sheet_separator_name`. */
#define SHEET_SEPARATORS ",;\t| "

/* The rows of a text's first lines as this separator divides them, up to any misplaced quote. */
void sheet_sample(struct sheet *sample, const char *text, char separator, int lines);

/* Sets the separator to the one under which the text is most like a table. */
bool sheet_find_separator(struct sheet *sheet, const char *text, struct error *error);

/* Takes rows that repeat the header out of the data. */
void sheet_drop_headers(struct sheet *sheet);

/* Adds columns without heading or role, until there are so many. */
void sheet_widen(struct sheet *sheet, int width);

/* Whether a text begins like a formula, after any apostrophes. */
bool sheet_needs_guard(const char *text, size_t length);

/* Whether a text is all digits, and not empty. */
bool sheet_is_digits(const char *text);

#endif
