/* The words of Gambit's formats. Commas count as blanks. Functions that fail set the error. */
#ifndef ENTENTE_GAMBIT_LEXER_H
#define ENTENTE_GAMBIT_LEXER_H

#include "entente/formats/gambit.h"

enum { LONGEST_NUMBER = 300 }; /* in characters */

struct lexer {
    const char *text, *file;
    const char *at;    /* the next word */
    const char *begin; /* the last word taken */
    LIST(char) word;   /* its content, until another is taken */
    struct tree *tree;
    struct error *error;
};

/* Points the error at a byte of the text; the second sets its message first. Both return false. */
bool lexer_blame(const struct lexer *lexer, const char *where);
bool lexer_fail(const struct lexer *lexer, const char *where, const char *format, ...)
    PRINTF_LIKE(3);
int lexer_line(const struct lexer *lexer, const char *where);

/* Says what was expected, and what stands there instead. */
bool lexer_expected(struct lexer *lexer, const char *what);

/* These take the next word only if it is the given one. */
bool lexer_accept(struct lexer *lexer, char symbol);
bool lexer_keyword(struct lexer *lexer, const char *keyword);

bool lexer_require(struct lexer *lexer, char symbol);
bool lexer_string(struct lexer *lexer, const char *what);
bool lexer_count(struct lexer *lexer, const char *what, int *count);
bool lexer_amount(struct lexer *lexer, const char *what, struct amount *amount);

/* Reads the comment of the tree, if there is one. */
bool lexer_comment(struct lexer *lexer);

/* Reads a payoff for each player, up to and with the closing brace. */
bool lexer_payoffs(struct lexer *lexer, struct amount *payoffs);

/* These read what follows the list of players, and leave the tree to be finished. */
bool gambit_read_efg_body(struct lexer *lexer);
bool gambit_read_nfg_body(struct lexer *lexer);

#endif
