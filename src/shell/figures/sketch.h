/* A figure while it is drawn. It knows where its texts and lines are, so that it can find its own
 * size, and say whether a layout is legible. */
#ifndef ENTENTE_FIGURES_SKETCH_H
#define ENTENTE_FIGURES_SKETCH_H

#include "entente/base/svg.h"
#include "label.h"

#define SKETCH_INK "#000000"
#define SKETCH_GREY "#595959"
#define SKETCH_FAINT "#767676"

/* In pixels: a figure of this width is not shrunk much on a page. */
enum { SKETCH_PAGE_WIDTH = 760, SKETCH_LINE_HEIGHT = 16 };

struct spot {
    double x, y;
};

struct pen {
    const char *colour; /* NULL draws nothing */
    double width;
    bool is_dashed;
};

struct sketch;

/* The colour of a player's texts. */
const char *sketch_colour(int player);

struct sketch *sketch_new(void);
void sketch_free(struct sketch *self);

/* A line through the spots; and cubic Bézier curves, with three spots for each after the first. */
void sketch_line(struct sketch *self, struct pen pen, const struct spot *spots, int count);
void sketch_curve(struct sketch *self, struct pen pen, const struct spot *spots, int count);

/* The fill may be NULL. */
void sketch_polygon(struct sketch *self, struct pen pen, const char *fill, const struct spot *spots,
                    int count);
void sketch_box(struct sketch *self, struct pen pen, const char *fill, struct svg_box box,
                double radius);

/* A player's node, or a hollow one for a negative number. */
void sketch_node(struct sketch *self, struct spot at, int player);

/* Texts lie over everything else. Returns the width. */
double sketch_text(struct sketch *self, struct svg_text text);

/* Hides the last line within a box, to make room for its own label. */
void sketch_erase(struct sketch *self, struct svg_box box);

/* Hides the lines so far wherever they pass through a text. */
void sketch_clear_texts(struct sketch *self);

/* Whether no text meets another or a line. */
bool sketch_is_legible(const struct sketch *self);
struct svg_box sketch_bounds(const struct sketch *self);

/* The legend flows below all that was drawn before its first entry. This adds an entry, and returns
 * the left middle of the room for its sample. An entry without room begins a line. */
struct spot sketch_legend(struct sketch *self, double room, const char *text);

/* Writes the whole file, and frees the sketch. The title may be empty. */
void sketch_finish(struct sketch *self, FILE *out, const char *title);

#endif
