/* A figure for print. Series differ in shape and dash as well as in colour. */
#include <math.h>

#include "entente/base/svg.h"
#include "entente/experiment/figure.h"
#include "entente/ui/axis.h"

enum {
    PLOT_WIDTH = 380,
    PLOT_HEIGHT = 250,
    FONT_SIZE = 13,
    LETTER_WIDTH = 7,
    LINE_HEIGHT = 19,
    CAP = 3,
    MOST_MARKED = 100
};

static const char *const DASHES[] = {"none", "6 3", "2 2", "8 3 2 3"};

/* Positions are relative to the plot's top left corner. */
struct svg_writer {
    FILE *out;
    const json_t *figure;
    struct axis x, y;
    size_t categories;
    bool is_slanted;    /* the categories' names */
    double left, below; /* the room that the ticks' labels take */
};

static double x_of(const struct svg_writer *self, double x)
{
    return PLOT_WIDTH *
           (self->categories ? (x + 0.5) / (double)self->categories : axis_place(&self->x, x));
}

static double y_of(const struct svg_writer *self, double y)
{
    return PLOT_HEIGHT * (1 - axis_place(&self->y, y));
}

static void put_text(FILE *out, double x, double y, enum svg_anchor anchor, int angle,
                     const char *text)
{
    svg_write_text(
        out, (struct svg_text){.text = text, .x = x, .y = y, .anchor = anchor, .angle = angle});
}

static const char *category_at(const json_t *figure, size_t number)
{
    const char *name =
        json_string_value(json_array_get(json_object_get(figure, "categories"), number));
    return name ? name : "";
}

static void put_axes(const struct svg_writer *self)
{
    FILE *out = self->out;
    for (int i = 0; i < self->y.tick_count; i++) {
        const double y = y_of(self, self->y.ticks[i]);
        fprintf(out,
                "<path d=\"M0 %.1fh%d\" stroke=\"#e0e0e0\"/><path d=\"M0 %.1fh-4\" "
                "stroke=\"black\"/>\n",
                y, PLOT_WIDTH, y);
        put_text(out, -7, y + 4.5, SVG_END, 0, self->y.labels[i]);
    }
    for (size_t i = 0; i < (self->categories ? self->categories : (size_t)self->x.tick_count);
         i++) {
        const double x = x_of(self, self->categories ? (double)i : self->x.ticks[i]);
        fprintf(out, "<path d=\"M%.1f %dv4\" stroke=\"black\"/>\n", x, PLOT_HEIGHT);
        put_text(out, x + 4 * self->is_slanted, PLOT_HEIGHT + 18 - 4 * self->is_slanted,
                 self->is_slanted ? SVG_END : SVG_MIDDLE, -45 * self->is_slanted,
                 self->categories ? category_at(self->figure, i) : self->x.labels[i]);
    }
    fprintf(out, "<path d=\"M0 0V%dH%d\" stroke=\"black\" fill=\"none\"/>\n", PLOT_HEIGHT,
            PLOT_WIDTH);
    put_text(out, PLOT_WIDTH / 2.0, PLOT_HEIGHT + self->below + LINE_HEIGHT, SVG_MIDDLE, 0,
             result_get_text(self->figure, "x_label"));
    put_text(out, -self->left - 8, PLOT_HEIGHT / 2.0, SVG_MIDDLE, -90,
             result_get_text(self->figure, "y_label"));
    put_text(out, PLOT_WIDTH / 2.0, -14, SVG_MIDDLE, 0, result_get_text(self->figure, "title"));
}

static void put_error_bar(const struct svg_writer *self, double x, const json_t *point,
                          const char *colour)
{
    if (result_get_number(point, "high") > result_get_number(point, "low"))
        fprintf(self->out,
                "<path d=\"M%.1f %.1fh%dm-%d 0V%.1fm-%d 0h%d\" stroke=\"%s\" fill=\"none\"/>\n",
                x - CAP, y_of(self, result_get_number(point, "high")), 2 * CAP, CAP,
                y_of(self, result_get_number(point, "low")), CAP, 2 * CAP, colour);
}

static void end_line(FILE *out, size_t series)
{
    fprintf(out, "\" stroke=\"%s\" stroke-width=\"1.5\" stroke-dasharray=\"%s\" fill=\"none\"/>\n",
            svg_colour(series), DASHES[series % COUNT_OF(DASHES)]);
}

static void put_ending(const struct svg_writer *self)
{
    const double x = x_of(self, result_get_number(self->figure, "until"));
    fprintf(self->out, "<path d=\"M%.1f 0V%d\" stroke=\"%s\" stroke-dasharray=\"%s\"/>\n", x,
            PLOT_HEIGHT, svg_colour(1), DASHES[1]);
    put_text(self->out, x + FONT_SIZE + 2, PLOT_HEIGHT / 2.0, SVG_MIDDLE, -90,
             result_get_text(self->figure, "ending"));
}

static void put_line(const struct svg_writer *self, size_t series)
{
    const json_t *point = NULL;
    fputs("<path d=\"", self->out);
    const bool has_steps = result_has(self->figure, "until");
    for (size_t i = 0; (point = figure_point(self->figure, series, i)); i++)
        fprintf(self->out, i > 0 && has_steps ? "%c%.1fV%.1f" : "%c%.1f %.1f",
                i == 0      ? 'M'
                : has_steps ? 'H'
                            : 'L',
                x_of(self, result_get_number(point, "x")),
                y_of(self, result_get_number(point, "y")));
    if (has_steps && figure_point(self->figure, series, 0))
        fprintf(self->out, "H%.1f", x_of(self, result_get_number(self->figure, "until")));
    end_line(self->out, series);
    for (size_t i = 0; (point = figure_point(self->figure, series, i)); i++) {
        const double x = x_of(self, result_get_number(point, "x"));
        put_error_bar(self, x, point, svg_colour(series));
        if (!figure_point(self->figure, series, MOST_MARKED))
            svg_write_mark(self->out, x, y_of(self, result_get_number(point, "y")), series, 1);
    }
}

/* Past the colours, bars are paler. */
static void put_box(FILE *out, double x, double y, double width, double height, size_t series)
{
    fprintf(out,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\" "
            "fill-opacity=\"%.2f\" stroke=\"black\" stroke-width=\"0.5\"/>\n",
            x, y, width, height, svg_colour(series),
            series < 7    ? 0.8
            : series < 14 ? 0.4
                          : 0.15);
}

static void put_bars(const struct svg_writer *self, size_t series)
{
    const double half = self->categories ? 0.4 : result_get_number(self->figure, "bin_width") / 2;
    const json_t *point = NULL;
    for (size_t i = 0; (point = figure_point(self->figure, series, i)); i++) {
        const double first = x_of(self, result_get_number(point, "x") - half);
        const double width = (x_of(self, result_get_number(point, "x") + half) - first) /
                             (double)figure_series_count(self->figure);
        const double tip = y_of(self, result_get_number(point, "y"));
        put_box(self->out, first + (double)series * width, fmin(tip, y_of(self, 0)), fabs(width),
                fabs(tip - y_of(self, 0)), series);
        put_error_bar(self, first + ((double)series + 0.5) * width, point, "black");
    }
}

static void put_legend(const struct svg_writer *self, size_t series)
{
    const double y = 8 + LINE_HEIGHT * (double)series;
    if (figure_is(self->figure, FIGURE_LINES)) {
        fprintf(self->out, "<path d=\"M%d %.1fh28", PLOT_WIDTH + 14, y);
        end_line(self->out, series);
        svg_write_mark(self->out, PLOT_WIDTH + 28, y, series, 1);
    } else {
        put_box(self->out, PLOT_WIDTH + 28, y - 6, 14, 12, series);
    }
    put_text(self->out, PLOT_WIDTH + 48, y + 4.5, SVG_START, 0,
             result_get_text(figure_series(self->figure, series), "name"));
}

static struct svg_writer lay_out(FILE *out, const json_t *figure)
{
    struct svg_writer self = {.out = out,
                              .figure = figure,
                              .x = axis_of_x(figure, 7),
                              .y = axis_of_y(figure, 6),
                              .categories = json_array_size(json_object_get(figure, "categories"))};
    double longest = 0;
    for (int i = 0; i < self.y.tick_count; i++)
        self.left = fmax(self.left, 7 + LETTER_WIDTH * (text_width(self.y.labels[i]) + 0.5));
    for (size_t i = 0; i < self.categories; i++)
        longest = fmax(longest, LETTER_WIDTH * text_width(category_at(figure, i)));
    self.is_slanted = longest * (double)self.categories > PLOT_WIDTH;
    self.below = self.is_slanted ? 18 + longest * M_SQRT1_2 : 18;
    return self;
}

void figure_write_svg(FILE *out, const json_t *figure)
{
    const struct svg_writer self = lay_out(out, figure);
    const size_t count = figure_series_count(figure);
    double right = 24;
    for (size_t i = 0; count > 1 && i < count; i++)
        right = fmax(right, 60 + LETTER_WIDTH *
                                     text_width(result_get_text(figure_series(figure, i), "name")));
    const double left = fmax(self.left + 26, self.is_slanted ? self.below - 18 : 0);
    const double top = result_has(figure, "title") ? 34 : 14;
    const double width = left + PLOT_WIDTH + right;
    const double height =
        top + fmax(PLOT_HEIGHT + self.below + LINE_HEIGHT + 10, LINE_HEIGHT * (double)count);
    svg_open(out, (struct svg_box){.width = round(width), .height = round(height)}, 1,
             SVG_FONT " font-size=\"%d\"", FONT_SIZE);
    fputs("<desc>", out);
    fputs(result_has(figure, "errors") ? "Error bars: " : "", out);
    text_write_xml(out, result_get_text(figure, "errors"));
    fprintf(out,
            "</desc>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n<g "
            "transform=\"translate(%.1f %.1f)\">\n",
            left, top);
    put_axes(&self);
    for (size_t series = 0; series < count; series++) {
        if (figure_is(figure, FIGURE_LINES))
            put_line(&self, series);
        else
            put_bars(&self, series);
        if (count > 1)
            put_legend(&self, series);
    }
    if (result_has(figure, "ending"))
        put_ending(&self);
    fputs("</g>\n", out);
    svg_close(out);
}
