/* A figure in characters. Bars lie on their sides, where there is room for their names. */
#include <math.h>

#include "chart.h"

enum { NUMBER_WIDTH = 20, LONGEST_NAME = 28 };

static const char *const MARKS[] = {"o", "x", "+", "*", "#", "@", "%", "&",
                                    "A", "B", "C", "D", "E", "F", "G", "H"};
static const enum style STYLES[] = {STYLE_ACCENT, STYLE_BEST, STYLE_WINNING, STYLE_LOSING,
                                    STYLE_STRONG};

static enum style style_of(size_t series)
{
    return STYLES[series % COUNT_OF(STYLES)];
}

const char *figure_kind_name(int index)
{
    static const char *const names[] = {"auto", "lines", "bars", "histogram", NULL};
    return names[index];
}

static struct spot spot_of(const struct chart *chart, const json_t *point, const char *field)
{
    return chart_spot(chart, result_get_number(point, "x"), result_get_number(point, field));
}

/* A point's tread, and the riser up to the next. */
static void put_step(const struct chart *chart, const json_t *figure, size_t series, size_t number)
{
    const struct spot at = spot_of(chart, figure_point(figure, series, number), "y");
    const json_t *next = figure_point(figure, series, number + 1);
    const bool is_ending = !next && result_has(figure, "ending");
    const struct spot to =
        next ? spot_of(chart, next, "y")
             : chart_spot(chart, result_get_number(figure, "until"), chart->y.most);
    const int end = (int)to.x;
    const int y = (int)at.y;
    const int other = next || is_ending ? (int)to.y : y;
    area_rule(chart->plot, (int)at.x, y, style_of(series), end - (int)at.x);
    area_join(chart->plot, end, y, style_of(series),
              JOIN_LEFT | (other < y ? JOIN_UP : 0) | (other > y ? JOIN_DOWN : 0));
    area_post(chart->plot, end, other < y ? other : y + 1, style_of(series), abs(y - other));
    if (is_ending)
        area_put(chart->plot, end, 0, STYLE_STRONG, "^");
}

enum layer { LAYER_LINES, LAYER_ERRORS, LAYER_MARKS, LAYER_COUNT };

static void put_series(const struct chart *chart, const json_t *figure, size_t series,
                       enum layer layer)
{
    for (size_t i = 0; figure_point(figure, series, i); i++) {
        const json_t *point = figure_point(figure, series, i);
        const struct spot at = spot_of(chart, point, "y");
        const int high = (int)spot_of(chart, point, "high").y;
        if (layer == LAYER_LINES && result_has(figure, "until"))
            put_step(chart, figure, series, i);
        else if (layer == LAYER_LINES && i > 0)
            area_stroke(chart->plot, spot_of(chart, figure_point(figure, series, i - 1), "y"), at,
                        style_of(series), ".");
        else if (layer == LAYER_ERRORS && result_has(point, "low"))
            area_post(chart->plot, (int)at.x, high, style_of(series),
                      (int)spot_of(chart, point, "low").y - high + 1);
        else if (layer == LAYER_MARKS)
            area_put(chart->plot, (int)at.x, (int)at.y, style_of(series),
                     MARKS[series % COUNT_OF(MARKS)]);
    }
}

static int legend_rows(const json_t *figure)
{
    return figure_series_count(figure) > 1 ? (int)figure_series_count(figure) : 0;
}

static void put_lines(struct area area, const json_t *figure)
{
    const int framed = area.height - 1 - legend_rows(figure);
    const struct axis x = axis_of_x(figure, area.width / CHART_COLUMNS_PER_TICK);
    const struct axis y = axis_of_y(figure, (framed - CHART_SCALE_ROWS) / CHART_ROWS_PER_TICK);
    const struct chart chart = chart_frame(area_part(area, 0, 0, area.width, framed), &x, &y);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        for (size_t i = 0; i < figure_series_count(figure); i++)
            put_series(&chart, figure, i, layer);
    const int left = chart.plot.left - area.left;
    const char *label = result_get_text(figure, "x_label");
    area_put(area, left + (chart.plot.width - text_width(label)) / 2, framed, STYLE_PLAIN, label);
    for (int i = 0; i < legend_rows(figure); i++)
        area_print(
            area, area_put(area, left, framed + 1 + i, style_of(i), MARKS[i % COUNT_OF(MARKS)]),
            framed + 1 + i, STYLE_PLAIN, " %s", result_get_text(figure_series(figure, i), "name"));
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
    const int base = chart_column(axis, 0, width);
    const int tip = chart_column(axis, result_get_number(point, "y"), width);
    const int low = chart_column(axis, result_get_number(point, "low"), width);
    const int high = chart_column(axis, result_get_number(point, "high"), width);
    if (result_has(point, "low"))
        area_rule(row, low, 0, STYLE_FAINT, high - low);
    if (result_get_number(point, "y") != 0)
        area_repeat(row, base < tip ? base : tip, 0, style_of(series), sign_of("█", "#"),
                    abs(tip - base) + 1);
    if (result_has(point, "low") && high > low) {
        area_put(row, low, 0, STYLE_STRONG, "[");
        area_put(row, high, 0, STYLE_STRONG, "]");
    }
    const int x = area_print(row, width + 1, 0, STYLE_PLAIN, "%.*g",
                             fabs(result_get_number(point, "y")) < 1e4 ? 4 : 7,
                             result_get_number(point, "y"));
    if (result_has(point, "high"))
        area_print(row, x, 0, STYLE_FAINT, " %s%.2g", sign_of("±", "+-"),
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
        axis_of_y(figure, (area.width - left - NUMBER_WIDTH) / CHART_COLUMNS_PER_TICK);
    for (int series = 0; (series = next_bar(figure, done)) >= 0; rows++) {
        const json_t *point = figure_point(figure, series, done[series]++);
        char *name = name_of_bar(figure, series, point);
        area_put(area_part(area, 0, rows, left - 1, 1), 0, 0, STYLE_PLAIN, name);
        put_bar(area_part(area, left, rows, area.width - left, 1), &axis, point, series);
        free(name);
    }
    chart_put_scale(area_part(area, 0, rows, area.width, 2), left, area.width - left - NUMBER_WIDTH,
                    &axis);
    free(done);
}

int figure_height(const json_t *figure, int rows)
{
    int bars = 0;
    for (size_t i = 0; i < figure_series_count(figure); i++)
        bars += (int)json_array_size(json_object_get(figure_series(figure, i), "points"));
    return 1 + result_has(figure, "title") +
           (figure_is(figure, FIGURE_LINES) ? rows + CHART_SCALE_ROWS + 1 + legend_rows(figure)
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
