/* Readline set up for the workbench: completion and saved history. Its state is global. */
#ifndef ENTENTE_SCREEN_EDITOR_H
#define ENTENTE_SCREEN_EDITOR_H

#include "entente/shell.h"

void editor_begin(const struct session *session);
void editor_end(void);

/* Begins a line. Each key is then read when it is ready, until the line can be taken. */
void editor_prompt(const char *prompt);
void editor_read_key(void);

/* Whether the line is complete. It is then the caller's to free, or NULL at the end of input. */
bool editor_take_line(char **line);

/* Adds a line to the history, and to its file at once so that a crash loses none. */
void editor_remember(const char *line);

/* Abandons the line being typed, and any search through the history. */
void editor_cancel_line(void);

#endif
