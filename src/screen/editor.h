/* Readline set up for the workbench: completion and saved history. Its state is global. */
#ifndef ENTENTE_EDITOR_H
#define ENTENTE_EDITOR_H

#include "entente/shell.h"

void editor_begin(const struct session *session);
void editor_end(void);

/* Adds a line to the history, and to its file at once so that a crash loses none. */
void editor_remember(const char *line);

/* Abandons the line being typed, and any search through the history. */
void editor_cancel_line(void);

#endif
