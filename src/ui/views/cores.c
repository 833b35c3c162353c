/* The cores of a search, each once, by the event that first found it. */
#include "views.h"

/* Each is described anew for every picture, so a long search shows only its latest. */
enum { MOST_CORES = 1000 };

void draw_cores(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    long first = run->position + 1;
    for (int found = 0; found < MOST_CORES && latest_event(run, first - 1, "core"); found++)
        first = latest_event(run, first - 1, "core");

    struct names cores = {0};
    LIST(long) numbers = {0};
    for (long number = first; number <= run->position; number++) {
        if (!text_equal(run_event_kind(run, number), "core"))
            continue;
        json_t *event = run_event(run, number);
        char *text = result_has(event, "core") ? result_format_value(json_object_get(event, "core"))
                                               : text_copy(result_get_text(event, "text"));
        if (names_intern(&cores, text) == numbers.count)
            LIST_PUSH(numbers, number);
        free(text);
        json_decref(event);
    }

    if (numbers.count == 0)
        area_put(area, 0, 0, STYLE_PLAIN, "No cores yet.");
    else
        area_print(area, 0, 0, STYLE_PLAIN, "%s%d core%s; a %s has a member of each",
                   latest_event(run, first - 1, "core") ? "The latest " : "", numbers.count,
                   text_plural(numbers.count),
                   result_get_flag(run->scene, "blocking") ? "block" : "winner");
    const struct window window =
        window_open(rows_from(area, 1), scene->viewport, numbers.count, numbers.count - 1);
    for (int y = window.first; numbers.items && y < window.end; y++)
        area_put(window.area, area_print(window.area, 0, y, STYLE_FAINT, "%4ld ", numbers.items[y]),
                 y, STYLE_ACCENT, names_at(&cores, y));
    free(numbers.items);
    names_free(&cores);
}
