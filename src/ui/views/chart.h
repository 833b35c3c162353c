/* A plot between two axes, for figures and for the views that follow a run. */
#ifndef ENTENTE_VIEWS_CHART_H
#define ENTENTE_VIEWS_CHART_H

#include "entente/base/run.h"
#include "entente/ui/axis.h"

enum { CHART_COLUMNS_PER_TICK = 12, CHART_ROWS_PER_TICK = 3, CHART_SCALE_ROWS = 2 };

struct chart {
    struct area plot;
    struct axis x, y;
};

/* Draws the axes along the left and the bottom of an area. The plot has the rest. */
struct chart chart_frame(struct area area, const struct axis *x, const struct axis *y);

/* Takes two rows, of which the axis has the columns from `left` on. */
void chart_put_scale(struct area area, int left, int width, const struct axis *axis);

/* The column of a value on an axis of so many. */
int chart_column(const struct axis *axis, double value, int columns);

/* Where a point is in the plot. */
struct spot chart_spot(const struct chart *chart, double x, double y);
void chart_mark(const struct chart *chart, double x, double y, enum style style, const char *mark);

/* A field of a run's events, up to its position. */
struct course {
    const char *field, *name, *plain;
    enum style style;
    bool is_stepped; /* a value holds until the next, and does not move towards it */
};

/* Plots some of those by event. Each is named at its right end, with its last value. The range of
 * `y` is widened to take them in. */
void chart_run(struct area area, const struct run *run, struct axis y, const char *x_label,
               const struct course *courses, int count);

#endif
