/* Numbers over the course of a run: a search's bounds, and a check's layers. */
#include <math.h>

#include "views.h"

enum { AXIS_WIDTH = 7 };

static double bound_of(const json_t *event, const char *field)
{
    return result_has(event, field) ? result_get_number(event, field) : NAN;
}

double *sample_field(const struct run *run, const char *field, int count)
{
    double *samples = memory_new(count, sizeof(*samples));
    const long span = run->position - run->forgotten;
    for (int i = 0; i < count; i++) {
        json_t *event = run_event(run, run->forgotten + ((i + 1) * span + count - 1) / count);
        samples[i] = bound_of(event, field);
        json_decref(event);
    }
    return samples;
}

int chart_row(double value, double least, double most, int rows)
{
    return isnan(value) ? -1 : (int)lround((most - value) / (most - least) * (rows - 1));
}

/* With as many digits as fit. */
static void put_tick(struct area area, int y, double value)
{
    const int room = area.width - 2;
    int digits = fabs(value) < 1e4 ? 4 : 7;
    while (digits > 1 && snprintf(NULL, 0, "%.*g", digits, value) > room)
        digits--;
    area_print(area, 0, y, STYLE_FAINT, "%*.*g", room, digits, value);
}

void put_axis(struct area area, double least, double most)
{
    for (int y = 0; y < area.height; y++)
        area_put(area, area.width - 1, y, STYLE_FAINT, "|");
    put_tick(area, 0, most);
    put_tick(area, area.height - 1, least);
}

/* A chart of costs shows zero. */
void draw_bounds(struct area area, const struct scene *scene)
{
    const int columns = area.width - AXIS_WIDTH - 1;
    const int rows = area.height - 1;
    if (columns < 1 || rows < 2)
        return;
    const bool of_costs = !result_has(scene->facts, "measure");
    double *lower = sample_field(scene->run, "lower_bound", columns);
    double *upper = sample_field(scene->run, "upper_bound", columns);
    double least = of_costs ? 0 : NAN;
    double most = least;
    for (int i = 0; i < columns; i++) {
        least = fmin(least, fmin(lower[i], upper[i]));
        most = fmax(most, fmax(lower[i], upper[i]));
    }
    least = isnan(least) ? 0 : least;
    most = most > least ? most : least + fmax(1, fabs(least));
    put_axis(area_part(area, 0, 0, AXIS_WIDTH + 1, rows), least, most);
    for (int i = 0; i < columns; i++) {
        const int x = AXIS_WIDTH + 1 + i;
        area_put(area, x, chart_row(lower[i], least, most, rows), STYLE_ACCENT, "^");
        area_put(area, x, chart_row(upper[i], least, most, rows), STYLE_BEST,
                 lower[i] == upper[i] ? "*" : "v");
    }
    int x = put_legend(area, 0, rows, STYLE_BEST, "v", of_costs ? "best cost" : "upper bound");
    x = put_legend(area, x, rows, STYLE_ACCENT, "^", "lower bound");
    x = put_legend(area, x, rows, STYLE_BEST, "*", "proven");
    if (x + 24 < area.width)
        area_print(area, x, rows, STYLE_FAINT, "events %ld to %ld", scene->run->forgotten,
                   scene->run->position);
    free(lower);
    free(upper);
}

static void put_layer(struct area area, int y, const json_t *event, double most)
{
    const double positions = bound_of(event, "positions");
    if (isnan(positions)) {
        area_put(area, 0, y, STYLE_PLAIN, result_get_text(event, "text"));
        return;
    }
    const double layer = result_get_number(event, "layer");
    if (layer == 0)
        area_put(area, 0, y, STYLE_FAINT, "  the goal");
    else
        area_print(area, 0, y, STYLE_FAINT, "%4.0f move%s", layer, text_plural((long)layer));
    const int x =
        area_print(area, 11, y, STYLE_PLAIN, "%9.*g ", positions < 1e9 ? 9 : 3, positions);
    area_repeat(area, x, y, STYLE_WINNING, "#",
                (int)ceil(positions / fmax(most, 1) * (area.width - x - 1)));
}

/* Returns the row after the layers. If they are too many, the latest are shown. */
static int put_layers(struct area area, int y, const struct run *run, int room)
{
    const long last = latest_event(run, run->position, "layer");
    json_t *events = run_events(run, last - room + 1, last);
    const size_t count = json_array_size(events);
    const double most = result_get_number(json_array_get(events, count - 1), "positions");
    for (size_t i = 0; i < count; i++)
        put_layer(area, y++, json_array_get(events, i), most);
    json_decref(events);
    return y;
}

void draw_layers(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    json_t *barricade = run_event(run, latest_event(run, run->position, "barricade"));
    json_t *verdict = run_event(run, latest_event(run, run->position, "check"));
    const bool blocked = result_has(barricade, "core");
    const bool decided = result_has(verdict, "winning");
    const int x =
        area_put(area, 0, 0, STYLE_PLAIN,
                 result_has(scene->facts, "counts") ? "Gates that hold within so many steps for "
                                                    : "Positions won within so many moves by ");
    put_value(area, x, 0, STYLE_STRONG, json_object_get(scene->facts, "coalition"));
    int y = put_layers(area, 1, run, area.height - 1 - blocked - decided);
    if (blocked) {
        put_value(area,
                  area_put(area, 0, y, STYLE_PLAIN, " barricade  no more are won without one of "),
                  y, STYLE_ACCENT, json_object_get(barricade, "core"));
        y++;
    }
    if (decided && result_get_flag(verdict, "winning"))
        area_put(area, 0, y, STYLE_WINNING, "The start is won, so the coalition wins.");
    else if (decided)
        area_put(area, 0, y, STYLE_LOSING, "The start is not won, so the coalition loses.");
    json_decref(verdict);
    json_decref(barricade);
}
