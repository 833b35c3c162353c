/* The elements that all pictures in SVG have in common. */
#include "entente/base/svg.h"

#include <math.h>

#include "entente/base/memory.h"

static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};
static const char *const SHAPES[] = {"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
                                     "m-3 -3h6v6h-6z", "m0 -4.5l4 7h-8z",
                                     "m0 -4.5l4 4.5l-4 4.5l-4 -4.5z", "m0 4.5l4 -7h-8z"};

void svg_open(FILE *out, struct svg_box view, double scale, const char *format, ...)
{
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"%.10g %.10g %.10g %.10g\" ",
            ceil(view.width * scale), ceil(view.height * scale), view.left, view.top, view.width,
            view.height);
    va_list arguments;
    va_start(arguments, format);
    char *attributes = text_vformat(format, arguments);
    va_end(arguments);
    fprintf(out, "%s>\n", attributes);
    free(attributes);
}

void svg_close(FILE *out)
{
    fputs("</svg>\n", out);
}

void svg_write_text(FILE *out, struct svg_text text)
{
    if (!*text.text)
        return;
    if (text.angle)
        fprintf(out, "<text transform=\"translate(%.1f %.1f) rotate(%d)\"", text.x, text.y,
                text.angle);
    else
        fprintf(out, "<text x=\"%.1f\" y=\"%.1f\"", text.x, text.y);
    if (text.anchor != SVG_START)
        fprintf(out, " text-anchor=\"%s\"", text.anchor == SVG_END ? "end" : "middle");
    if (text.size)
        fprintf(out, " font-size=\"%d\"", text.size);
    if (text.colour)
        fprintf(out, " fill=\"%s\"", text.colour);
    fputs(text.is_italic ? " font-style=\"italic\">" : ">", out);
    text_write_xml(out, text.text);
    fputs("</text>\n", out);
}

const char *svg_colour(size_t series)
{
    return COLOURS[series % COUNT_OF(COLOURS)];
}

void svg_write_mark(FILE *out, double x, double y, size_t series, double scale)
{
    fprintf(out, "<path transform=\"translate(%.1f %.1f) scale(%g)\" d=\"M0 0%s\" fill=\"%s\"/>\n",
            x, y, scale, SHAPES[series % COUNT_OF(SHAPES)], svg_colour(series));
}
