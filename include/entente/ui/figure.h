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
#ifndef ENTENTE_UI_FIGURE_H
#define ENTENTE_UI_FIGURE_H

#include "entente/base/result.h"
#include "entente/ui/canvas.h"

enum figure_kind { FIGURE_AUTO, FIGURE_LINES, FIGURE_BARS, FIGURE_HISTOGRAM };

/* The names of those, then NULL. */
const char *figure_kind_name(int index);

void figure_draw(struct area area, const json_t *figure);

/* The rows that it needs, if it may have so many for its plot. */
int figure_height(const json_t *figure, int rows);

static inline const json_t *figure_series(const json_t *figure, size_t number)
{
    return json_array_get(json_object_get(figure, "series"), number);
}

static inline const json_t *figure_point(const json_t *figure, size_t series, size_t number)
{
    return json_array_get(json_object_get(figure_series(figure, series), "points"), number);
}

static inline size_t figure_series_count(const json_t *figure)
{
    return json_array_size(json_object_get(figure, "series"));
}

static inline bool figure_is(const json_t *figure, enum figure_kind kind)
{
    return text_equal(result_get_text(figure, "kind"), figure_kind_name(kind));
}

#endif
