/* The front ends for a terminal. */
#ifndef ENTENTE_SCREEN_H
#define ENTENTE_SCREEN_H

#include "entente/shell.h"

/* Standard output and standard error, with pauses that wait for Enter. */
extern const struct console prompt_console;

/* A Readline prompt, until `quit` or the end of input. */
void prompt_run(struct session *session);

#endif
