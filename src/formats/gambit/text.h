/* Quoted texts in Gambit's formats.
 *
 * Gambit 16.7 takes as a label only printable ASCII, with single blanks between words, and wants
 * most labels to be distinct. Its lexer keeps a lone backslash, but cannot read one that comes
 * before another or a quote. So `\u{e9}` stands for a character, `\x{ff}` for a byte that is no
 * UTF-8, and a last ` \#2` tells a label from its namesakes. Gambit shows these as they are, and we
 * read the label back as it was. */
#ifndef ENTENTE_GAMBIT_TEXT_H
#define ENTENTE_GAMBIT_TEXT_H

#include "entente/formats/gambit.h"

/* Writes a blank, and a label in quotes. A `mark` above 0 makes it distinct. */
void gambit_write_label(FILE *out, const char *label, int mark);

enum { GAMBIT_MOST_BYTES = 4 };

/* If an escape begins here, puts the bytes that it stands for, with a NUL after them, and returns
 * its length. Otherwise it returns 0. */
int gambit_read_escape(const char *text, char bytes[GAMBIT_MOST_BYTES + 1]);

#endif
