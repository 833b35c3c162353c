/* A plot as a result, which is drawn as text or as SVG:
 *
 *   kind                       lines, bars or histogram
 *   title, x_label, y_label    texts
 *   errors                     what the error bars are, as a phrase; or null
 *   log_x, log_y               flags
 *   categories                 [text], of bars, whose x is a place among them
 *   bin_width                  of a histogram, whose x is the middle of a bin
 *   hidden                     how many points a logarithmic axis has no place for
 *   until                      of lines that are steps: the x up to which the last one holds
 *   ending                     a text that says what comes at that x, or null
 *   series                     [{name, points: [{x, y, low, high, count}]}] */
#ifndef ENTENTE_EXPERIMENT_FIGURE_H
#define ENTENTE_EXPERIMENT_FIGURE_H

#include "entente/experiment/statistics.h"
#include "entente/ui/canvas.h"

enum figure_kind { FIGURE_AUTO, FIGURE_LINES, FIGURE_BARS, FIGURE_HISTOGRAM };
enum error_bars { BARS_CI, BARS_SE, BARS_SD, BARS_NONE };

/* The names of those, then NULL. */
const char *figure_kind_name(int index);
const char *error_bars_name(int index);

/* The groups' first keys tell the series, and each measure is one too. Except in a histogram, the
 * last key is x; or if `has_x_measure`, it only tells the points apart, and the last measure is x.
 */
struct figure_options {
    enum figure_kind kind;
    enum error_bars errors;
    double level;
    bool has_x_measure, log_x, log_y;
    int bins; /* 0 to choose */
};

/* A new figure, or NULL. */
json_t *figure_new(struct samples *samples, const struct figure_options *options,
                   struct error *error);

/* A new staircase, in which each y holds from its x up to the next. It takes over the points. */
json_t *figure_of_steps(json_t *points, const char *x_label, const char *y_label, double until,
                        const char *ending);

void figure_draw(struct area area, const json_t *figure);

/* The rows that it needs, if it may have so many for its plot. */
int figure_height(const json_t *figure, int rows);
void figure_write_svg(FILE *out, const json_t *figure);

#endif
