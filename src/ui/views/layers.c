/* A check: how many positions are won with each layer, which are new, and what stops the rest. */
#include <math.h>

#include "views.h"

enum { COUNT_COLUMN = 9, BAR_COLUMN = 20, LEAST_BAR = 8 };

static void put_newest(struct area area, int x, int y, const json_t *event, double added)
{
    const json_t *newest = json_object_get(event, "newest");
    const size_t named = json_array_size(newest);
    for (size_t i = 0; i < named; i++)
        x = put_value(area, area_put(area, x, y, STYLE_FAINT, i ? "; " : ""), y, STYLE_ACCENT,
                      json_array_get(newest, i));
    if (named > 0 && added > (double)named)
        area_put(area, x, y, STYLE_FAINT, "; ...");
}

/* `before` is how many were won by the layer before. */
static void put_layer(struct area area, int y, const json_t *event, double before, double most,
                      int bar, const char *unit)
{
    if (!result_has(event, "positions")) {
        area_put(area, 0, y, STYLE_PLAIN, result_get_text(event, "text"));
        return;
    }
    const double positions = result_get_number(event, "positions");
    const double layer = result_get_number(event, "layer");
    if (layer == 0)
        area_put(area, 0, y, STYLE_FAINT, "the goal");
    else
        area_print(area, 0, y, STYLE_FAINT, "%2.0f %s%s", layer, unit, text_plural((long)layer));
    area_print(area, COUNT_COLUMN, y, STYLE_PLAIN, "%10.*g", positions < 1e9 ? 9 : 3, positions);
    area_bar(area, BAR_COLUMN, y, STYLE_WINNING, positions / fmax(most, 1) * bar);
    put_newest(area, BAR_COLUMN + bar + 2, y, event, positions - before);
}

static double positions_at(const struct run *run, long number)
{
    json_t *event = run_event(run, number);
    const double positions = result_get_number(event, "positions");
    json_decref(event);
    return positions;
}

/* Returns the rows that they take. */
static int put_layers(struct area area, const struct scene *scene, const char *unit)
{
    const struct run *run = scene->run;
    const long last = latest_event(run, run->position, "layer");
    const int count = (int)MAX(0, last - run->forgotten);
    const double most = positions_at(run, last);
    const struct window window = window_open(area, scene->viewport, count, count - 1);
    for (int y = window.first; y < window.end; y++) {
        json_t *event = run_event(run, run->forgotten + y + 1);
        put_layer(window.area, y, event, positions_at(run, run->forgotten + y), most,
                  MAX(LEAST_BAR, area.width / 8), unit);
        json_decref(event);
    }
    return window.height;
}

void draw_layers(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    json_t *barricade = run_event(run, latest_event(run, run->position, "barricade"));
    json_t *verdict = run_event(run, latest_event(run, run->position, "check"));
    const bool is_blocked = result_has(barricade, "core");
    const bool is_decided = result_has(verdict, "winning");
    const bool of_gates = result_has(scene->facts, "counts");
    const int x = area_put(area, 0, 0, STYLE_PLAIN,
                           result_get_flag(scene->facts, "rounds")
                               ? "Working out, round by round, what is won by "
                           : of_gates ? "Gates that hold within so many steps for "
                                      : "Positions won within so many moves by ");
    put_value(area, x, 0, STYLE_STRONG, json_object_get(scene->facts, "coalition"));
    int y =
        1 + put_layers(area_part(area, 0, 1, area.width, area.height - 1 - is_blocked - is_decided),
                       scene, of_gates ? "step" : "move");
    if (is_decided && y == 1 && !is_blocked)
        area_put(area, 0, y++, STYLE_FAINT,
                 text_equal(result_get_text(verdict, "decided_by"), "knowledge")
                     ? "The answer was known; `start check` works the layers out."
                     : "No layer was needed.");
    if (is_blocked) {
        put_value(
            area,
            area_put(area, 0, y, STYLE_PLAIN, "The barricade: no more is won without one of "), y,
            STYLE_ACCENT, json_object_get(barricade, "core"));
        y++;
    }
    const bool wins = result_get_flag(verdict, "winning");
    if (is_decided)
        area_print(area, 0, y, wins ? STYLE_WINNING : STYLE_LOSING, "%s, so the coalition %s.",
                   of_gates ? (wins ? "The goal holds" : "The goal does not hold")
                            : (wins ? "The start is won" : "The start is not won"),
                   wins ? "wins" : "loses");
    json_decref(verdict);
    json_decref(barricade);
}
