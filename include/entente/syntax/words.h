/* The words of a model's file or of a formula, and a cursor on them. */
#ifndef ENTENTE_SYNTAX_WORDS_H
#define ENTENTE_SYNTAX_WORDS_H

#include "entente/base/names.h"

enum { FORMULA_MAX_DEPTH = 1000 };

enum word_kind { WORD_END, WORD_NAME, WORD_QUOTED, WORD_NUMBER, WORD_SIGN };

struct word {
    enum word_kind kind;
    const char *text;
    int offset, end, line; /* in the whole text, and from its first line */
};

struct words {
    struct place origin; /* the whole text, and the number of its first line */
    struct names texts;
    LIST(struct word) all;
    const struct word *next;
    struct error *error;
    int depth;
    bool is_refusal; /* the error is a limit of the program, and no mistake in the text */
};

/* What makes a word in a dialect. A name always may have letters, digits and `_`. */
struct lexis {
    const char *comment;            /* what begins one, which ends with its line */
    const char *letters;            /* more characters of names, or NULL */
    const char *const *signs;       /* more signs, up to a NULL, longer ones first; optional */
    bool has_decimals;              /* 1.5e-3 is one word */
    bool has_hyphens;               /* a-b is one word */
    const struct names *hyphenated; /* or it is if it is one of these; optional */
};

/* That of the rule language and of sentences. */
extern const struct lexis PLAIN_LEXIS;

/* Scans from one byte to another. The caller frees the words in any case. */
bool words_scan(struct words *words, int offset, int end, const struct lexis *lexis);
void words_free(struct words *words);

/* Whether a word is this keyword or sign, in any letter case; or exactly so. */
bool word_is(const struct word *word, const char *keyword);
bool word_is_exactly(const struct word *word, const char *keyword);
bool word_is_name(const struct word *word);

/* These move past the next word if it is the keyword. */
bool words_accept(struct words *words, const char *keyword);
bool words_expect(struct words *words, const char *keyword);

/* These return false. */
bool words_expected(const struct words *words, const char *what);
bool words_blame(const struct words *words, const struct word *word);
bool words_fail(const struct words *words, const struct word *word, const char *format, ...)
    PRINTF_LIKE(3);

/* As `words_blame`, for an error that is a refusal. */
bool words_refuse(struct words *words, const struct word *word);

/* The last of the words that spell the longest name from `first` on, in at most so many bytes; or
 * NULL. */
const struct word *words_spell(const struct words *words, const struct word *first,
                               const struct names *names, int most, int *name);

/* The longest of the names that the next words spell, unless they stand apart and are each a name
 * or an operator. It moves past them, or returns -1. */
int words_take(struct words *words, const struct names *names);

/* The same, but a miss is an error. */
int words_require(struct words *words, const struct names *names, const char *noun);

/* Whether a word has a part in the syntax of formulas, and so needs quotes to be a name. */
bool word_is_reserved(const struct word *word);

/* Whether a text is one word, and neither a sign nor in quotes. */
bool words_is_one(const char *text, const struct lexis *lexis);

/* Writes some words on one line, without their comments. */
void words_write(FILE *out, const struct words *words, const struct word *first,
                 const struct word *end);

/* Writes a name so that it reads back as one. */
void words_write_name(FILE *out, const char *name);

/* Counts one more level of nesting, and fails past the limit. The caller takes it off `depth`
 * again. */
bool words_descend(struct words *words);

#endif
