/* A figure in characters. Bars lie on their sides, where there is room for their names. */
#include <math.h>

#include "axis.h"

enum { NUMBER_WIDTH = 20, COLUMNS_PER_TICK = 12, ROWS_PER_TICK = 3, LONGEST_NAME = 28 };

static const char *const MARKS[] = {"o", "x", "+", "*", "#", "@", "%", "&",
                                    "A", "B", "C", "D", "E", "F", "G", "H"};
static const enum style STYLES[] = {STYLE_ACCENT, STYLE_BEST, STYLE_WINNING, STYLE_LOSING,
                                    STYLE_STRONG};

static enum style style_of(size_t series)
{
    return STYLES[series % COUNT_OF(STYLES)];
}

static int cell_of(const struct axis *axis, double value, int cells)
{
    return (int)lround(axis_place(axis, value) * (cells - 1));
}

static int row_of(struct area plot, const struct axis *y, const json_t *point, const char *field)
{
    return plot.height - 1 - cell_of(y, result_get_number(point, field), plot.height);
}

/* Takes two rows, of which the plot has the columns from `left` on. */
static void put_scale(struct area area, int left, int width, const struct axis *axis)
{
    area_repeat(area, left, 0, STYLE_FAINT, "-", width);
    for (int i = 0, free_from = 0; i < axis->tick_count; i++) {
        const int x = left + cell_of(axis, axis->ticks[i], width);
        const int size = text_width(axis->labels[i]);
        const int from = x - size / 2 + size > area.width ? area.width - size : x - size / 2;
        area_put(area, x, 0, STYLE_FAINT, "+");
        if (from >= free_from)
            free_from = area_put(area, from, 1, STYLE_PLAIN, axis->labels[i]) + 1;
    }
}

static void put_segment(struct area plot, int x0, int y0, int x1, int y1, enum style style)
{
    const int steps = abs(x1 - x0) > abs(y1 - y0) ? abs(x1 - x0) : abs(y1 - y0);
    for (int i = 1; i < steps; i++)
        area_put(plot, x0 + (int)lround((double)(x1 - x0) * i / steps),
                 y0 + (int)lround((double)(y1 - y0) * i / steps), style, ".");
}

/* A point's tread, and the riser up to the next. */
static void put_step(struct area plot, const json_t *figure, const struct axis *axes, size_t series,
                     size_t number)
{
    const json_t *point = figure_point(figure, series, number);
    const json_t *next = figure_point(figure, series, number + 1);
    const int x = cell_of(&axes[0], result_get_number(point, "x"), plot.width);
    const int y = row_of(plot, &axes[1], point, "y");
    const int end =
        cell_of(&axes[0], next ? result_get_number(next, "x") : result_get_number(figure, "until"),
                plot.width);
    area_repeat(plot, x, y, style_of(series), "-", end - x + 1);
    const bool is_ending = !next && result_has(figure, "ending");
    const int top = next ? row_of(plot, &axes[1], next, "y") : is_ending ? 0 : y;
    for (int row = top; top < y && row <= y; row++)
        area_put(plot, end, row, style_of(series), row == y ? "+" : "|");
    if (is_ending)
        area_put(plot, end, 0, STYLE_STRONG, "^");
}

/* The lines go first, then the error bars, and the marks on top. */
static void put_series(struct area plot, const json_t *figure, const struct axis *axes,
                       size_t series, int layer)
{
    for (size_t i = 0; figure_point(figure, series, i); i++) {
        const json_t *point = figure_point(figure, series, i);
        const json_t *before = figure_point(figure, series, i ? i - 1 : 0);
        const int x = cell_of(&axes[0], result_get_number(point, "x"), plot.width);
        const int y = row_of(plot, &axes[1], point, "y");
        if (layer == 0 && result_has(figure, "until"))
            put_step(plot, figure, axes, series, i);
        else if (layer == 0)
            put_segment(plot, cell_of(&axes[0], result_get_number(before, "x"), plot.width),
                        row_of(plot, &axes[1], before, "y"), x, y, style_of(series));
        for (int row = row_of(plot, &axes[1], point, "high");
             layer == 1 && result_has(point, "low") && row <= row_of(plot, &axes[1], point, "low");
             row++)
            area_put(plot, x, row, style_of(series), "|");
        if (layer == 2)
            area_put(plot, x, y, style_of(series), MARKS[series % COUNT_OF(MARKS)]);
    }
}

static void put_lines(struct area area, const json_t *figure)
{
    const int rows =
        area.height - 3 - (figure_series_count(figure) > 1 ? (int)figure_series_count(figure) : 0);
    const struct axis axes[] = {axis_of_x(figure, area.width / COLUMNS_PER_TICK),
                                axis_of_y(figure, rows / ROWS_PER_TICK)};
    int left = 0;
    for (int i = 0; i < axes[1].tick_count; i++)
        left = text_width(axes[1].labels[i]) + 2 > left ? text_width(axes[1].labels[i]) + 2 : left;
    const struct area plot = area_part(area, left, 0, area.width - left - 2, rows);
    for (int row = 0; row < rows; row++)
        area_put(area, left - 1, row, STYLE_FAINT, "|");
    for (int i = 0; i < axes[1].tick_count; i++)
        area_print(area, 0, rows - 1 - cell_of(&axes[1], axes[1].ticks[i], rows), STYLE_PLAIN,
                   "%*s +", left - 2, axes[1].labels[i]);
    for (size_t i = 0; i < 3 * figure_series_count(figure); i++)
        put_series(plot, figure, axes, i % figure_series_count(figure),
                   (int)(i / figure_series_count(figure)));
    put_scale(area_part(area, 0, rows, area.width, 2), left, plot.width, &axes[0]);
    area_put(area, left + (plot.width - text_width(result_get_text(figure, "x_label"))) / 2,
             rows + 2, STYLE_PLAIN, result_get_text(figure, "x_label"));
    for (size_t i = 0; figure_series_count(figure) > 1 && i < figure_series_count(figure); i++)
        area_print(area,
                   area_put(area, left, rows + 3 + (int)i, style_of(i), MARKS[i % COUNT_OF(MARKS)]),
                   rows + 3 + (int)i, STYLE_PLAIN, " %s",
                   result_get_text(figure_series(figure, i), "name"));
}

/* A new text. */
static char *name_of_bar(const json_t *figure, size_t series, const json_t *point)
{
    const double x = result_get_number(point, "x");
    const double half = result_get_number(figure, "bin_width") / 2;
    const char *category = json_string_value(
        json_array_get(json_object_get(figure, "categories"), (size_t)fmin(fabs(x), 1e9)));
    const char *name = figure_series_count(figure) > 1
                           ? result_get_text(figure_series(figure, series), "name")
                           : "";
    const int digits = digits_for(fabs(x) + half, 2 * half);
    char *own =
        category ? text_copy(category)
        : half == 0.5 && x == floor(x)
            ? text_format("%.15g", x)
            : text_format("%.*g to %.*g", digits, fabs(x - half) < half * 1e-9 ? 0 : x - half,
                          digits, fabs(x + half) < half * 1e-9 ? 0 : x + half);
    char *whole = text_format("%s%s%s", own, *name ? ", " : "", name);
    free(own);
    return whole;
}

static void put_bar(struct area row, const struct axis *axis, const json_t *point, size_t series)
{
    const int width = row.width - NUMBER_WIDTH;
    const int base = cell_of(axis, 0, width);
    const int tip = cell_of(axis, result_get_number(point, "y"), width);
    const int low = cell_of(axis, result_get_number(point, "low"), width);
    const int high = cell_of(axis, result_get_number(point, "high"), width);
    if (result_has(point, "low"))
        area_repeat(row, low, 0, STYLE_FAINT, "-", high - low);
    if (result_get_number(point, "y") != 0)
        area_repeat(row, base < tip ? base : tip, 0, style_of(series), "#", abs(tip - base) + 1);
    if (result_has(point, "low") && high > low) {
        area_put(row, low, 0, STYLE_STRONG, "[");
        area_put(row, high, 0, STYLE_STRONG, "]");
    }
    const int x = area_print(row, width + 1, 0, STYLE_PLAIN, "%.*g",
                             fabs(result_get_number(point, "y")) < 1e4 ? 4 : 7,
                             result_get_number(point, "y"));
    if (result_has(point, "high"))
        area_print(row, x, 0, STYLE_FAINT, " +-%.2g",
                   result_get_number(point, "high") - result_get_number(point, "y"));
}

/* Of the bars that are left, one with the least x. Returns its series, or -1. */
static int next_bar(const json_t *figure, const size_t *done)
{
    int best = -1;
    for (size_t i = 0; i < figure_series_count(figure); i++)
        if (figure_point(figure, i, done[i]) &&
            (best < 0 || result_get_number(figure_point(figure, i, done[i]), "x") <
                             result_get_number(figure_point(figure, best, done[best]), "x")))
            best = (int)i;
    return best;
}

static void put_bars(struct area area, const json_t *figure)
{
    size_t *done = memory_new(figure_series_count(figure), sizeof(size_t));
    int left = 0;
    int rows = 0;
    for (size_t series = 0; series < figure_series_count(figure); series++) {
        for (size_t i = 0; figure_point(figure, series, i); i++) {
            char *name = name_of_bar(figure, series, figure_point(figure, series, i));
            left = text_width(name) < left           ? left
                   : text_width(name) < LONGEST_NAME ? text_width(name) + 1
                                                     : LONGEST_NAME + 1;
            free(name);
        }
    }
    const struct axis axis =
        axis_of_y(figure, (area.width - left - NUMBER_WIDTH) / COLUMNS_PER_TICK);
    for (int series = 0; (series = next_bar(figure, done)) >= 0; rows++) {
        const json_t *point = figure_point(figure, series, done[series]++);
        char *name = name_of_bar(figure, series, point);
        area_put(area_part(area, 0, rows, left - 1, 1), 0, 0, STYLE_PLAIN, name);
        put_bar(area_part(area, left, rows, area.width - left, 1), &axis, point, series);
        free(name);
    }
    put_scale(area_part(area, 0, rows, area.width, 2), left, area.width - left - NUMBER_WIDTH,
              &axis);
    free(done);
}

int figure_height(const json_t *figure, int rows)
{
    int bars = 0;
    for (size_t i = 0; i < figure_series_count(figure); i++)
        bars += (int)json_array_size(json_object_get(figure_series(figure, i), "points"));
    return 1 + result_has(figure, "title") +
           (figure_is(figure, FIGURE_LINES)
                ? rows + 3 +
                      (figure_series_count(figure) > 1 ? (int)figure_series_count(figure) : 0)
                : bars + 2);
}

void figure_draw(struct area area, const json_t *figure)
{
    const int top = result_has(figure, "title");
    const bool has_lines = figure_is(figure, FIGURE_LINES);
    area_put(area, 0, 0, STYLE_STRONG, result_get_text(figure, "title"));
    int x = area_put(area, 0, top, STYLE_PLAIN,
                     *result_get_text(figure, "y_label") ? result_get_text(figure, "y_label")
                                                         : "means");
    if (!has_lines && *result_get_text(figure, "x_label"))
        x = area_print(area, x, top, STYLE_PLAIN, " by %s", result_get_text(figure, "x_label"));
    if (result_has(figure, "errors"))
        area_print(area, x, top, STYLE_FAINT, ", with the %s", result_get_text(figure, "errors"));
    if (result_has(figure, "ending"))
        area_print(area, x, top, STYLE_FAINT, "; at ^ %s", result_get_text(figure, "ending"));
    const struct area rest = area_part(area, 0, top + 1, area.width, area.height - top - 1);
    if (has_lines)
        put_lines(rest, figure);
    else
        put_bars(rest, figure);
}
