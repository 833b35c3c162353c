/* Numbers over the course of a run: a search's bounds, and a check's layers. */
#include <math.h>

#include "views.h"

enum { AXIS_WIDTH = 7 };

/* NAN where there is none. */
struct bounds {
    double lower, upper;
};

static double bound_of(const json_t *event, const char *field)
{
    return result_has(event, field) ? result_get_number(event, field) : NAN;
}

/* The bounds at evenly spread events, of which the last is the run's position. */
static struct bounds *sample_bounds(const struct run *run, int count)
{
    struct bounds *samples = memory_new(count, sizeof(*samples));
    const long span = run->position - run->forgotten;
    for (int i = 0; i < count; i++) {
        json_t *event = run_event(run, run->forgotten + ((i + 1) * span + count - 1) / count);
        samples[i] =
            (struct bounds){bound_of(event, "lower_bound"), bound_of(event, "upper_bound")};
        json_decref(event);
    }
    return samples;
}

static int row_of(double value, double least, double most, int rows)
{
    return isnan(value) ? -1 : (int)lround((most - value) / (most - least) * (rows - 1));
}

void draw_bounds(struct area area, const struct scene *scene)
{
    const int columns = area.width - AXIS_WIDTH - 1;
    const int rows = area.height - 1;
    if (columns < 1 || rows < 2)
        return;
    struct bounds *samples = sample_bounds(scene->run, columns);
    double least = 0;
    double most = 0;
    for (int i = 0; i < columns; i++) {
        least = fmin(least, samples[i].lower);
        most = fmax(most, fmax(samples[i].lower, samples[i].upper));
    }
    most = most > least ? most : least + 1;
    for (int y = 0; y < rows; y++)
        area_put(area, AXIS_WIDTH, y, STYLE_FAINT, "|");
    area_print(area, 0, 0, STYLE_FAINT, "%*.4g", AXIS_WIDTH - 1, most);
    area_print(area, 0, rows - 1, STYLE_FAINT, "%*.4g", AXIS_WIDTH - 1, least);
    for (int i = 0; i < columns; i++) {
        const int x = AXIS_WIDTH + 1 + i;
        const bool met = samples[i].lower == samples[i].upper;
        area_put(area, x, row_of(samples[i].lower, least, most, rows), STYLE_ACCENT, "^");
        area_put(area, x, row_of(samples[i].upper, least, most, rows), STYLE_BEST, met ? "*" : "v");
    }
    int x = put_legend(area, 0, rows, STYLE_BEST, "v", "best cost");
    x = put_legend(area, x, rows, STYLE_ACCENT, "^", "lower bound");
    x = put_legend(area, x, rows, STYLE_BEST, "*", "proven");
    if (x + 24 < area.width)
        area_print(area, x, rows, STYLE_FAINT, "events %ld to %ld", scene->run->forgotten,
                   scene->run->position);
    free(samples);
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
    const int x = area_put(area, 0, 0, STYLE_PLAIN, "Positions won within so many moves by ");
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
