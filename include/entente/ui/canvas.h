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
    unsigned char joins; /* the directions in which a line leaves it */
};

struct canvas {
    int width, height;
    struct cell *cells;
    bool is_cut; /* some text has run past the right of a scrolled area */
};

/* A rectangle of a canvas. Positions are relative to it. One that is scrolled is larger than the
 * part of the canvas where it can be seen. */
struct area {
    struct canvas *canvas;
    int left, top, width, height;
    struct {
        int left, top, right, bottom;
    } seen;
};

struct canvas canvas_new(int width, int height);
void canvas_free(struct canvas *canvas);
struct area canvas_area(struct canvas *canvas);

/* Writes the rows, without blanks at their ends or empty rows at the bottom. */
void canvas_write(FILE *out, const struct canvas *canvas);

/* The part of an area that is within a rectangle. */
struct area area_part(struct area area, int left, int top, int width, int height);

/* An area of any size that is seen through this one, from a column and a row of its own on. */
struct area area_scrolled(struct area area, int column, int row, int width, int height);

/* The cell at a position, or NULL if that cannot be seen. */
struct cell *area_cell(struct area area, int x, int y);

/* The rows down to the last that has anything on it. */
int area_rows_used(struct area area);

/* These return the column after the text. One that does not fit ends in dots. */
int area_put(struct area area, int x, int y, enum style style, const char *text);
int area_print(struct area area, int x, int y, enum style style, const char *format, ...)
    PRINTF_LIKE(5);

/* Puts one character `count` times. */
int area_repeat(struct area area, int x, int y, enum style style, const char *character, int count);

/* Puts text on as many rows as it needs from `y` on, and returns the row after them. Rows that are
 * outside the area count too. */
int area_wrap(struct area area, int y, enum style style, const char *text);

/* Whether pictures keep to ASCII: outside a UTF-8 locale, or if ENTENTE_ASCII is set. */
bool canvas_is_plain(void);

/* The form of a sign that suits. */
const char *sign_of(const char *fine, const char *plain);

/* Adds to the lines of a cell, so that they meet in corners and crossings. */
enum join { JOIN_UP = 1, JOIN_DOWN = 2, JOIN_LEFT = 4, JOIN_RIGHT = 8 };
enum { JOIN_ACROSS = JOIN_LEFT | JOIN_RIGHT, JOIN_UPRIGHT = JOIN_UP | JOIN_DOWN };
void area_join(struct area area, int x, int y, enum style style, unsigned joins);

/* Lines through so many cells, to the right or down. */
void area_rule(struct area area, int x, int y, enum style style, int length);
void area_post(struct area area, int x, int y, enum style style, int length);

/* A bar to the right, whose length need not be whole. Any length above zero can be seen. */
void area_bar(struct area area, int x, int y, enum style style, double length);

/* A place in cells: a cell reaches from its own coordinates up to those of the next. */
struct spot {
    double x, y;
};

/* A line of Braille dots, or of a character in the plain form. It passes under what else is there.
 */
void area_stroke(struct area area, struct spot from, struct spot to, enum style style,
                 const char *plain);

/* The columns that text takes, and the bytes of its first character. */
int text_width(const char *text);
int text_character_size(const char *text);

#endif
