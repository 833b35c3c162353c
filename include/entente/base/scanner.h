/* Splits text into lines and a line into words, keeping positions for error messages. */
#ifndef ENTENTE_BASE_SCANNER_H
#define ENTENTE_BASE_SCANNER_H

#include "entente/base/error.h"
#include "entente/base/memory.h"

/* Lines may end in LF, CRLF or CR. Set `rest` and `place.file`, and zero the others. */
struct line_reader {
    const char *rest;
    struct place place; /* the current line, valid until the next */
    LIST(char) buffer;
};

bool line_reader_next(struct line_reader *reader);
void line_reader_free(struct line_reader *reader);

struct token {
    char *text;      /* without its quotes */
    int offset, end; /* bytes into the line */
    bool quoted;
    bool symbol; /* one of the syntax's symbols */
};

typedef LIST(struct token) token_list;

struct token_syntax {
    const char *separators; /* characters that count as blanks */
    const char *symbols;    /* characters that are each a token */
};

/* Replaces `tokens` with those of the line, from byte `offset` up to any # comment. */
bool tokens_scan(token_list *tokens, const struct place *place, int offset,
                 const struct token_syntax *syntax, struct error *error);
void tokens_free(token_list *tokens);

/* Points an error at a token, or just past the last, and returns false. There must be one. */
bool tokens_blame(const token_list *tokens, int index, const struct place *place,
                  struct error *error);

/* Whether a token is this keyword or symbol, in any letter case. A quoted one never is. */
bool token_is(const struct token *token, const char *keyword);

#endif
