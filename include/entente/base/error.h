/* An error as a value. Core code fills one in and returns false or NULL; only the shell prints. */
#ifndef ENTENTE_BASE_ERROR_H
#define ENTENTE_BASE_ERROR_H

#include "entente/base/text.h"

/* A zeroed error is unset. It owns its strings. */
struct error {
    char *message;
    char *file;       /* NULL if the fault is not in a file */
    char *excerpt;    /* the line at fault, or NULL */
    int line, column; /* from 1, columns in characters; 0 if unknown */
    char *note;       /* lines that follow the excerpt, or NULL */
};

/* Where a line of text came from. Nothing here is owned. */
struct place {
    const char *file;
    int line;
    const char *text;
};

/* These return false, so that a failure is reported and passed up in one statement. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);
bool error_at(struct error *error, const struct place *place, int offset, const char *format, ...)
    PRINTF_LIKE(4);
bool error_vset(struct error *error, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Points an error at a byte of a line, or at the whole line if `offset` is negative. An error that
 * already has a position keeps it. */
bool error_locate(struct error *error, const struct place *place, int offset);

/* Adds "; did you mean ...?" if something was near. */
bool error_suggest(struct error *error, const struct near_miss *miss);

/* Replaces an error by a copy of another. */
bool error_assign(struct error *error, const struct error *other);
void error_clear(struct error *error);

/* `file:line:column: error: message`, the line, and a caret. */
void error_write(FILE *out, const struct error *error);

#endif
