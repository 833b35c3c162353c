/* A sitting at a terminal, on the full screen or at a plain prompt. There is one at a time. */
#ifndef ENTENTE_UI_SCREEN_H
#define ENTENTE_UI_SCREEN_H

#include "entente/shell.h"

/* Standard output and standard error, with pauses that wait for Enter: for a script at a terminal.
 */
extern const struct console script_console;

/* Takes over the terminal. Where the full screen cannot be had, the sitting is a plain one. */
void sitting_open(struct session *session, bool full_screen, bool greet);

/* Reads and runs commands until `quit`, the end of input or a hang-up. */
void sitting_converse(struct session *session);

/* Gives the terminal back. Returns the signal that ended the sitting, or 0. */
int sitting_close(struct session *session);

#endif
