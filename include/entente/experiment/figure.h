/* Making figures, which ui/figure.h describes, from samples, and writing them as SVG. */
#ifndef ENTENTE_EXPERIMENT_FIGURE_H
#define ENTENTE_EXPERIMENT_FIGURE_H

#include "entente/experiment/statistics.h"
#include "entente/ui/figure.h"

enum error_bars { BARS_CI, BARS_SE, BARS_SD, BARS_NONE };

/* The names of those, then NULL. */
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

void figure_write_svg(FILE *out, const json_t *figure);

#endif
