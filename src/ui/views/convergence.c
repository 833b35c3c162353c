/* Numbers that close in as a run goes on: two bounds, or the gap to an equilibrium. */
#include <math.h>

#include "chart.h"
#include "views.h"

/* A chart of costs shows zero. */
void draw_bounds(struct area area, const struct scene *scene)
{
    if (result_get_flag(scene->facts, "deciding")) {
        area_put(area, 0, 0, STYLE_PLAIN, "This run decides every coalition, so it has no bounds.");
        return;
    }
    const bool of_costs = !result_has(scene->facts, "measure");
    const struct course courses[] = {
        {.field = "upper_bound",
         .name = of_costs ? "best" : "at most",
         .plain = "v",
         .style = STYLE_BEST,
         .is_stepped = true},
        {.field = "lower_bound",
         .name = "at least",
         .plain = "^",
         .style = STYLE_ACCENT,
         .is_stepped = true},
    };
    area_print(area, 0, 0, STYLE_PLAIN, "The bounds on the %s",
               of_costs ? "least cost" : result_get_text(scene->facts, "measure"));
    chart_run(rows_from(area, 1), scene->run,
              (struct axis){.least = of_costs ? 0 : INFINITY, .most = of_costs ? 0 : -INFINITY},
              "event", courses, COUNT_OF(courses));
}

void draw_gap(struct area area, const struct scene *scene)
{
    static const struct course gap = {
        .field = "gap", .name = "gap", .plain = "*", .style = STYLE_BEST};
    json_t *event = run_event(scene->run, scene->run->position);
    area_put(area, 0, 0, STYLE_PLAIN,
             result_has(event, "text") ? result_get_text(event, "text") : "No iterations yet.");
    if (result_has(event, "text"))
        chart_run(rows_from(area, 1), scene->run,
                  (struct axis){.is_log = true, .least = INFINITY, .most = -INFINITY}, "event",
                  &gap, 1);
    json_decref(event);
}
