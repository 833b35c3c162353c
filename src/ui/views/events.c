/* Any run, as the list of its events. After `back`, some of those that lie ahead are in sight. */
#include "views.h"

void draw_events(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    const long last = MIN(run->position + area.height / 3, run_event_count(run));
    const struct window window =
        window_open(area, scene->viewport, run->events.count, (int)(last - run->forgotten) - 1);
    if (run->events.count == 0)
        area_put(area, 0, 0, STYLE_FAINT, "No events yet.");
    for (int y = window.first; y < window.end; y++) {
        const long number = run->forgotten + y + 1;
        json_t *event = run_event(run, number);
        if (number == run->position)
            area_put(window.area, 0, y, STYLE_STRONG, ">");
        put_event(area_part(window.area, 1, y, window.area.width, 1), 0,
                  number == run->position  ? STYLE_STRONG
                  : number > run->position ? STYLE_FAINT
                                           : STYLE_PLAIN,
                  event);
        json_decref(event);
    }
}
