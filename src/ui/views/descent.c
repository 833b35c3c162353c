/* A search for a plan: how far the goal has seemed, as the states have added up. */
#include <math.h>

#include "views.h"

enum { BAR_COLUMN = 22 };

void draw_descent(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    put_value(area, area_put(area, 0, 0, STYLE_PLAIN, "The search for a plan of "), 0, STYLE_STRONG,
              json_object_get(scene->facts, "coalition"));
    const bool has_ruler = latest_event(run, run->position, "progress") > 0;
    if (has_ruler)
        area_put(area, 0, 1, STYLE_FAINT, "    states  estimate  of the actions that are left");
    const int count = (int)(run->position - run->forgotten);
    const struct window window =
        window_open(rows_from(area, 1 + has_ruler), scene->viewport, count, count - 1);
    json_t *events =
        run_events(run, run->forgotten + window.first + 1, run->forgotten + window.end);
    double most = 1;
    for (size_t i = 0; i < json_array_size(events); i++)
        most = fmax(most, result_get_number(json_array_get(events, i), "estimate"));
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const int y = window.first + (int)i;
        const double estimate = result_get_number(event, "estimate");
        if (result_has(event, "estimate")) {
            area_print(window.area, 0, y, STYLE_PLAIN, "%10.0f%10.0f",
                       result_get_number(event, "states"), estimate);
            area_bar(window.area, BAR_COLUMN, y, STYLE_ACCENT,
                     estimate / most * (area.width - BAR_COLUMN - 1));
        } else {
            const enum style verdict =
                result_get_flag(event, "winning") ? STYLE_WINNING : STYLE_LOSING;
            area_put(window.area, 0, y, result_has(event, "winning") ? verdict : STYLE_PLAIN,
                     result_get_text(event, "text"));
        }
    }
    json_decref(events);
}
