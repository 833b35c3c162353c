/* S-expressions: words and brackets, in which a comment runs from ; to the end of the line. */
#ifndef ENTENTE_BASE_SEXP_H
#define ENTENTE_BASE_SEXP_H

#include "entente/base/names.h"
#include "entente/base/scanner.h"

enum { SEXP_MAX_DEPTH = 200 };

/* Gives the words and brackets one by one. Its owner frees the `lines`. */
struct sexp_scanner {
    struct line_reader lines;
    int offset, length; /* of the one in hand, which is empty at the end */
};

/* A scanner with the first word in hand. `file` names the text in errors. */
struct sexp_scanner sexp_scanner_new(const char *text, const char *file);
void sexp_scan(struct sexp_scanner *self);

static inline const char *sexp_scanned(const struct sexp_scanner *self)
{
    return self->lines.place.text + self->offset;
}

struct sexp {
    const char *word;                /* in lower case; NULL for a list */
    const struct sexp *first, *next; /* its first element, and the one after itself; or NULL */
    int line, offset;
};

#define SEXP_EACH(element, from)                                                                   \
    for (const struct sexp *element = (from); element; (element) = (element)->next)

/* A whole text. Set `text` and `file`, which it borrows, and zero the rest. */
struct sexp_tree {
    const char *text, *file;
    struct sexp *root; /* a list of all that the text has */
    struct names words;
};

/* The caller frees the tree in any case. */
bool sexp_read(struct sexp_tree *self, struct error *error);
void sexp_free(struct sexp_tree *self);

/* Points an error at an expression, and returns false. */
bool sexp_blame(const struct sexp_tree *self, const struct sexp *culprit, struct error *error);

/* These take NULL too. The head is the word with which a list begins, or "". */
bool sexp_is(const struct sexp *expression, const char *word);
const char *sexp_head(const struct sexp *list);

/* The number of an expression and those after it. */
int sexp_count(const struct sexp *from);

#endif
