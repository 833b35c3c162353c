/* The terminal under ncurses, as a place to show a canvas. */
#ifndef ENTENTE_SCREEN_TERMINAL_H
#define ENTENTE_SCREEN_TERMINAL_H

#include "entente/ui/canvas.h"

/* Returns false if the terminal cannot move its cursor about. */
bool terminal_open(void);
void terminal_close(void);

/* Deals with Ctrl-Z and resizing, and returns a blank canvas of the terminal's size. */
struct canvas terminal_canvas(void);
void terminal_show(const struct canvas *canvas, int cursor_x, int cursor_y);

/* Makes the next picture overwrite everything, in case something else has written. */
void terminal_invalidate(void);

/* Has Ctrl-C write a word over a row at once. A negative row turns that off. */
void terminal_acknowledge_at(int row);

/* What the terminal sends for a key that terminfo names, or NULL. */
const char *terminal_key(const char *name);

#endif
