/* A grid of characters to draw on, which can be put on a screen or written as text. Text is UTF-8
 * whatever the locale. Drawing is clipped, and control characters are spelt out. */
#ifndef ENTENTE_UI_CANVAS_H
#define ENTENTE_UI_CANVAS_H

#include <wchar.h>

#include "entente/base/text.h"

/* A style only underlines what the characters already say. */
enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_WINNING,
    STYLE_LOSING,
    STYLE_BEST,
    STYLE_ACCENT,
    STYLE_MARKED,
};

struct cell {
    wchar_t character; /* 0 in the right half of a wide one */
    wchar_t accent;    /* a combining character, or 0 */
    enum style style;
};

struct canvas {
    int width, height;
    struct cell *cells;
};

/* A rectangle of a canvas. Positions are relative to it. */
struct area {
    struct canvas *canvas;
    int left, top, width, height;
};

struct canvas canvas_new(int width, int height);
void canvas_free(struct canvas *canvas);
struct area canvas_area(struct canvas *canvas);

/* Writes the rows, without blanks at their ends or empty rows at the bottom. */
void canvas_write(FILE *out, const struct canvas *canvas);

/* The part of an area that is within a rectangle. */
struct area area_part(struct area area, int left, int top, int width, int height);

/* These return the column after the text. One that does not fit ends in dots. */
int area_put(struct area area, int x, int y, enum style style, const char *text);
int area_print(struct area area, int x, int y, enum style style, const char *format, ...)
    PRINTF_LIKE(5);

/* Puts one character `count` times. */
int area_repeat(struct area area, int x, int y, enum style style, const char *character, int count);

/* Puts text on as many rows as it needs from `y` on, and returns the row after them. Rows that are
 * outside the area count too. */
int area_wrap(struct area area, int y, enum style style, const char *text);

/* The columns that text takes, and the bytes of its first character. */
int text_width(const char *text);
int text_character_size(const char *text);

#endif
