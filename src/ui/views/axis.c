/* Axes with "nice" ticks, in the manner of Heckbert (1990): a step is 1, 2 or 5 times a power of
 * ten, and the axis is widened to whole steps. */
#include "entente/ui/axis.h"

#include <math.h>

double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    const double share = least / power * (1 - 1e-9);
    return power * (share <= 1 ? 1 : share <= 2 ? 2 : share <= 5 ? 5 : 10);
}

int digits_for(double size, double step)
{
    return (int)fmin(15, fmax(6, ceil(log10(fmax(size, step) / step)) + 1));
}

static void add_tick(struct axis *axis, double value, int digits)
{
    if (axis->tick_count == MOST_TICKS)
        return;
    snprintf(axis->labels[axis->tick_count], TICK_SIZE, "%.*g", digits, value + 0.0);
    axis->ticks[axis->tick_count++] = value;
}

static void add_decades(struct axis *axis, int wanted)
{
    const double first = floor(log10(axis->least) + 1e-9);
    const double last = fmax(first + 1, ceil(log10(axis->most) - 1e-9));
    const int stride = (int)ceil((last - first) / (wanted + 1));
    for (int i = 0; i == 0 || first + i - stride < last; i += stride)
        add_tick(axis, pow(10, first + i), 6);
}

static void add_steps(struct axis *axis, int wanted, bool is_whole)
{
    const double size = fmax(fabs(axis->least), fabs(axis->most));
    if (axis->most - axis->least <= size * 1e-12) {
        axis->least -= size > 0 ? size / 2 : 0;
        axis->most += size > 0 ? size / 2 : 1;
    }
    const double step = fmax(is_whole, round_step(axis->most / wanted - axis->least / wanted));
    const double first = floor(axis->least / step + 1e-9);
    const int digits = digits_for(size, step);
    for (int i = 0; i < MOST_TICKS && (i < 2 || (first + i - 1) * step < axis->most - step * 1e-9);
         i++)
        add_tick(axis, (first + i) * step, digits);
}

struct axis axis_with_ticks(struct axis axis, int ticks, bool is_whole)
{
    if (!(axis.least <= axis.most))
        axis.least = axis.most = 1;
    ticks = ticks < 2 ? 2 : ticks > MOST_TICKS / 2 ? MOST_TICKS / 2 : ticks;
    if (axis.is_log)
        add_decades(&axis, ticks);
    else
        add_steps(&axis, ticks, is_whole);
    axis.least = axis.ticks[0];
    axis.most = axis.ticks[axis.tick_count - 1];
    return axis;
}

static struct axis axis_of(const json_t *figure, const char *const *fields, struct axis axis,
                           double margin, int ticks)
{
    bool is_whole = margin == 0;
    for (size_t series = 0; series < figure_series_count(figure); series++) {
        for (size_t i = 0; figure_point(figure, series, i); i++) {
            for (const char *const *field = fields; *field; field++) {
                const double value = result_get_number(figure_point(figure, series, i), *field);
                if (!result_has(figure_point(figure, series, i), *field) ||
                    (axis.is_log && value <= 0))
                    continue;
                axis.least = fmin(axis.least, value - margin);
                axis.most = fmax(axis.most, value + margin);
                is_whole &= value == floor(value);
            }
        }
    }
    return axis_with_ticks(axis, ticks, is_whole);
}

struct axis axis_of_x(const json_t *figure, int ticks)
{
    static const char *const fields[] = {"x", NULL};
    const bool has_end = result_has(figure, "until");
    return axis_of(figure, fields,
                   (struct axis){.is_log = result_get_flag(figure, "log_x"),
                                 .least = INFINITY,
                                 .most = has_end ? result_get_number(figure, "until") : -INFINITY},
                   result_get_number(figure, "bin_width") / 2, ticks);
}

/* The length of a bar is its value, and so is the height of a step, so those begin at zero. */
struct axis axis_of_y(const json_t *figure, int ticks)
{
    static const char *const fields[] = {"y", "low", "high", NULL};
    const bool is_log = result_get_flag(figure, "log_y");
    const bool has_zero =
        !is_log && (!figure_is(figure, FIGURE_LINES) || result_has(figure, "until"));
    return axis_of(figure, fields,
                   (struct axis){.is_log = is_log,
                                 .least = has_zero ? 0 : INFINITY,
                                 .most = has_zero ? 0 : -INFINITY},
                   0, ticks);
}

double axis_place(const struct axis *axis, double value)
{
    const double place =
        axis->is_log ? (log(value) - log(axis->least)) / (log(axis->most) - log(axis->least))
                     : (value - axis->least) / (axis->most - axis->least);
    return fmin(1, fmax(0, place));
}
