/* The axes of a chart, with round ticks. */
#ifndef ENTENTE_UI_AXIS_H
#define ENTENTE_UI_AXIS_H

#include "entente/ui/figure.h"

enum { MOST_TICKS = 24, TICK_SIZE = 24 };

struct axis {
    bool is_log;
    double least, most;
    int tick_count;
    double ticks[MOST_TICKS];
    char labels[MOST_TICKS][TICK_SIZE];
};

/* These have about so many ticks, and room for all that is drawn: the range of an axis that has no
 * ticks yet, or a figure. Whole values get whole ticks. */
struct axis axis_with_ticks(struct axis axis, int ticks, bool is_whole);
struct axis axis_of_x(const json_t *figure, int ticks);
struct axis axis_of_y(const json_t *figure, int ticks);

/* From 0 to 1. What is outside goes to the nearer end. */
double axis_place(const struct axis *axis, double value);

/* 1, 2 or 5 times a power of ten, and no less than a number. */
double round_step(double least);

/* The significant digits that tell apart numbers of up to a size, a step from each other. */
int digits_for(double size, double step);

#endif
