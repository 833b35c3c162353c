/* A search within a budget: the staircase of the cheapest attack against the price of a fix, which
 * is proven from the left, and the fix that has just been tried. */
#include <math.h>

#include "chart.h"
#include "views.h"

enum { ROWS_AROUND = 3, LEAST_ROWS = 5, LEAST_COLUMNS = 24 };

static double corner_part(const json_t *corners, size_t number, size_t part)
{
    const json_t *value = json_array_get(json_array_get(corners, number), part);
    return json_is_number(value) ? json_number_value(value) : INFINITY;
}

/* It has room for the corners and the event's own fix, and for the budget if that is near. A tick
 * above all costs stands for the fixes that leave no attack. */
static struct chart frame(struct area area, const json_t *event, double budget)
{
    const json_t *corners = json_object_get(event, "corners");
    const double own = result_get_number(event, "attack_cost");
    struct axis x = {.most = result_get_number(event, "cost")};
    struct axis y = {.least = fmin(0, own), .most = fmax(0, own)};
    for (size_t i = 0; i < json_array_size(corners); i++) {
        const double cost = corner_part(corners, i, 1);
        y.least = fmin(y.least, cost);
        y.most = isinf(cost) ? y.most : fmax(y.most, cost);
        x.most = fmax(x.most, corner_part(corners, i, 0));
    }
    x.most = x.most > 0 && budget > 10 * x.most ? 2 * x.most : budget;
    x = axis_with_ticks(x, area.width / CHART_COLUMNS_PER_TICK,
                        x.most > 1 && x.most == floor(x.most));
    y = axis_with_ticks(y, (area.height - CHART_SCALE_ROWS) / CHART_ROWS_PER_TICK, false);
    if (y.tick_count < MOST_TICKS) {
        y.most += y.ticks[1] - y.ticks[0];
        snprintf(y.labels[y.tick_count], TICK_SIZE, "none");
        y.ticks[y.tick_count++] = y.most;
    }
    return chart_frame(area, &x, &y);
}

static void put_stairs(const struct chart *chart, const json_t *event, double budget)
{
    const json_t *corners = json_object_get(event, "corners");
    const int proven_until =
        result_has(event, "proven_below")
            ? (int)chart_spot(chart, result_get_number(event, "proven_below"), 0).x
            : chart->plot.width;
    for (size_t i = 0; i < json_array_size(corners); i++) {
        const struct spot at =
            chart_spot(chart, corner_part(corners, i, 0), corner_part(corners, i, 1));
        const int y = (int)at.y;
        const int end = (int)chart_spot(chart, fmin(budget, corner_part(corners, i + 1, 0)), 0).x;
        if (i > 0)
            area_post(chart->plot, (int)at.x, y + 1, STYLE_FAINT,
                      (int)chart_spot(chart, 0, corner_part(corners, i - 1, 1)).y - y - 1);
        for (int x = (int)at.x + 1; x <= end; x++)
            area_put(chart->plot, x, y, x < proven_until ? STYLE_BEST : STYLE_ACCENT,
                     x < proven_until ? sign_of("━", "=") : sign_of("╌", "-"));
        area_put(chart->plot, (int)at.x, y, STYLE_STRONG, "o");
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

static void put_key(struct area area)
{
    int x = put_legend(area, 0, 0, STYLE_BEST, sign_of("━", "="), "proven");
    x = put_legend(area, x, 0, STYLE_ACCENT, sign_of("╌", "-"), "at least");
    x = put_legend(area, x, 0, STYLE_STRONG, "o", "a fix");
    x = put_legend(area, x, 0, STYLE_LOSING, "x", "just tried");
    put_legend(area, x, 0, STYLE_FAINT, "", "attack's cost by budget");
}

void draw_curve(struct area area, const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    const double budget = result_get_number(scene->facts, "budget");
    const struct area body = area_part(area, 0, 1, area.width, area.height - ROWS_AROUND);
    put_best(area, event);
    if (body.width >= LEAST_COLUMNS && body.height >= LEAST_ROWS) {
        const struct chart chart = frame(body, event, budget);
        put_stairs(&chart, event, budget);
        if (text_equal(result_get_text(event, "kind"), "attack"))
            chart_mark(&chart, result_get_number(event, "cost"),
                       result_has(event, "attack_cost") ? result_get_number(event, "attack_cost")
                                                        : INFINITY,
                       STYLE_LOSING, "x");
        put_key(rows_from(area, body.height + 1));
        area_put(area, 0, body.height + 2, STYLE_PLAIN, result_get_text(event, "text"));
    } else {
        area_put(area, 0, 1, STYLE_FAINT, "There is no room for the chart.");
    }
    json_decref(event);
}
