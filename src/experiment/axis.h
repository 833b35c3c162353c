/* The axes of a figure, with round ticks. */
#ifndef ENTENTE_AXIS_H
#define ENTENTE_AXIS_H

#include "entente/experiment/figure.h"

enum { MOST_TICKS = 24, TICK_SIZE = 24 };

struct axis {
    bool is_log;
    double least, most;
    int tick_count;
    double ticks[MOST_TICKS];
    char labels[MOST_TICKS][TICK_SIZE];
};

/* These have about so many ticks, and room for all that is drawn. */
struct axis axis_of_x(const json_t *figure, int ticks);
struct axis axis_of_y(const json_t *figure, int ticks);

/* From 0 to 1. What is outside goes to the nearer end. */
double axis_place(const struct axis *axis, double value);

/* 1, 2 or 5 times a power of ten, and no less than a number. */
double round_step(double least);

/* The significant digits that tell apart numbers of up to a size, a step from each other. */
int digits_for(double size, double step);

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
