/* A search within a budget: the staircase of the cheapest attack against the price of a fix, which
 * is proven from the left, and the fix that has just been tried. */
#include <math.h>

#include "views.h"

enum { AXIS_WIDTH = 9, ROWS_AROUND = 5 };

/* The top row is kept for fixes that leave no attack. */
struct chart {
    struct area plot;
    double least, most, widest;
};

static double corner_part(const json_t *corners, size_t number, size_t part)
{
    const json_t *value = json_array_get(json_array_get(corners, number), part);
    return json_is_number(value) ? json_number_value(value) : INFINITY;
}

static int column_of(const struct chart *chart, double price)
{
    return (int)lround(fmax(0, fmin(1, price / chart->widest)) * (chart->plot.width - 1));
}

static int row_of(const struct chart *chart, double cost)
{
    return isinf(cost) ? 0 : 1 + chart_row(cost, chart->least, chart->most, chart->plot.height - 1);
}

/* It has room for the corners and the event's own fix, and for the budget if that is near. */
static struct chart chart_new(struct area plot, const json_t *event, double budget)
{
    const json_t *corners = json_object_get(event, "corners");
    const double own = result_get_number(event, "attack_cost");
    struct chart chart = {.plot = plot,
                          .least = fmin(0, own),
                          .most = fmax(0, own),
                          .widest = result_get_number(event, "cost")};
    for (size_t i = 0; i < json_array_size(corners); i++) {
        const double cost = corner_part(corners, i, 1);
        chart.least = fmin(chart.least, cost);
        chart.most = isinf(cost) ? chart.most : fmax(chart.most, cost);
        chart.widest = fmax(chart.widest, corner_part(corners, i, 0));
    }
    chart.most += chart.most <= chart.least;
    chart.widest = chart.widest > 0 && budget > 10 * chart.widest ? 2 * chart.widest : budget;
    chart.widest += chart.widest <= 0;
    return chart;
}

static void put_stairs(const struct chart *chart, const json_t *event)
{
    const json_t *corners = json_object_get(event, "corners");
    const double lower =
        result_has(event, "proven_below") ? result_get_number(event, "proven_below") : INFINITY;
    const int proven_until = isinf(lower) ? chart->plot.width : column_of(chart, lower);
    for (size_t i = 0; i < json_array_size(corners); i++) {
        const int x = column_of(chart, corner_part(corners, i, 0));
        const int y = row_of(chart, corner_part(corners, i, 1));
        const int end = column_of(chart, corner_part(corners, i + 1, 0));
        for (int row = y + 1; i > 0 && row < row_of(chart, corner_part(corners, i - 1, 1)); row++)
            area_put(chart->plot, x, row, STYLE_FAINT, "|");
        for (int column = x + 1; column <= end; column++)
            area_put(chart->plot, column, y, column < proven_until ? STYLE_BEST : STYLE_ACCENT,
                     column < proven_until ? "=" : "-");
        area_put(chart->plot, x, y, STYLE_STRONG, "o");
    }
}

static void put_best(struct area area, const json_t *event)
{
    const json_t *corners = json_object_get(event, "corners");
    const json_t *best = json_array_get(corners, json_array_size(corners) - 1);
    if (!best) {
        area_put(area, 0, 0, STYLE_PLAIN, "No fix yet");
        return;
    }
    int x = area_put(area, 0, 0, STYLE_PLAIN,
                     result_has(event, "proven_below") ? "Best so far: for " : "Best: for ");
    x = put_value(area, x, 0, STYLE_STRONG, json_array_get(best, 0));
    if (json_is_null(json_array_get(best, 1)))
        area_put(area, x, 0, STYLE_BEST, " no attack is left");
    else
        put_value(area, area_put(area, x, 0, STYLE_PLAIN, " the attack costs "), 0, STYLE_BEST,
                  json_array_get(best, 1));
}

static void put_scales(struct area area, const struct chart *chart)
{
    const int rows = chart->plot.height;
    area_print(area, 0, 0, STYLE_FAINT, "%*s |", AXIS_WIDTH - 2, "none");
    put_axis(area_part(area, 0, 1, AXIS_WIDTH, rows - 1), chart->least, chart->most);
    char *end = text_format("budget %.6g", chart->widest);
    area_put(area, AXIS_WIDTH, rows, STYLE_FAINT, "0");
    area_put(area, AXIS_WIDTH + chart->plot.width - text_width(end), rows, STYLE_FAINT, end);
    free(end);
    int x = put_legend(area, 0, rows + 1, STYLE_BEST, "=", "proven");
    x = put_legend(area, x, rows + 1, STYLE_ACCENT, "-", "at least");
    x = put_legend(area, x, rows + 1, STYLE_STRONG, "o", "a fix");
    put_legend(area, x, rows + 1, STYLE_LOSING, "x", "just tried");
}

void draw_curve(struct area area, const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    const struct area body = area_part(area, 0, 1, area.width, area.height - 1);
    const struct area plot =
        area_part(body, AXIS_WIDTH, 0, area.width - AXIS_WIDTH - 1, area.height - ROWS_AROUND);
    put_best(area, event);
    if (plot.width > 1 && plot.height > 2) {
        const struct chart chart =
            chart_new(plot, event, result_get_number(scene->facts, "budget"));
        put_scales(body, &chart);
        put_stairs(&chart, event);
        const double cost =
            result_has(event, "attack_cost") ? result_get_number(event, "attack_cost") : INFINITY;
        if (text_equal(result_get_text(event, "kind"), "attack"))
            area_put(plot, column_of(&chart, result_get_number(event, "cost")),
                     row_of(&chart, cost), STYLE_LOSING, "x");
        area_wrap(area, plot.height + 3, STYLE_PLAIN, result_get_text(event, "text"));
    }
    json_decref(event);
}
