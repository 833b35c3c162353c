/* What every writer of SVG shares: the root element, text, and the marks that tell series apart. */
#ifndef ENTENTE_BASE_SVG_H
#define ENTENTE_BASE_SVG_H

#include "entente/base/text.h"

#define SVG_FONT "font-family=\"Helvetica, Arial, sans-serif\""

struct svg_box {
    double left, top, width, height;
};

/* Opens the root element, with `scale` pixels to a unit of the view, and further attributes. */
void svg_open(FILE *out, struct svg_box view, double scale, const char *format, ...) PRINTF_LIKE(4);
void svg_close(FILE *out);

enum svg_anchor { SVG_START, SVG_MIDDLE, SVG_END };

/* What is zero or NULL is inherited. */
struct svg_text {
    const char *text;
    double x, y; /* of the anchor, on the baseline */
    enum svg_anchor anchor;
    int angle, size;
    const char *colour;
    bool is_italic;
};

void svg_write_text(FILE *out, struct svg_text text);

/* From Okabe and Ito's palette for the colour-blind. The colours repeat after seven. */
const char *svg_colour(size_t series);

/* A filled shape of about 7 units around a point. The shapes repeat after five. */
void svg_write_mark(FILE *out, double x, double y, size_t series, double scale);

#endif
