/* The course of an evolution: its fitness by generation, and the best team's programs. */
#include "chart.h"
#include "entente/base/scanner.h"
#include "views.h"

enum { LABEL_WIDTH = 11, LEAST_CHART = 7 };

/* Only a generation that improves has a program. The caller gets a new reference, or NULL. */
static json_t *best_programs(const struct run *run)
{
    json_t *programs = NULL;
    for (long number = run->position; number > run->forgotten && !programs; number--) {
        json_t *event = run_event(run, number);
        programs = json_incref(json_object_get(event, "program"));
        json_decref(event);
    }
    return programs;
}

/* They are a line each: one for all the agents, or one for each in order. */
static int put_programs(struct area page, const struct scene *scene)
{
    json_t *programs = best_programs(scene->run);
    struct line_reader lines = {.rest =
                                    json_is_string(programs) ? json_string_value(programs) : ""};
    int y = 0;
    for (int agent = 0; line_reader_next(&lines); agent++) {
        if (agent == 0 && !*lines.rest)
            area_put(page, 0, y, STYLE_BEST, "all agents");
        else
            area_print(page, 0, y, STYLE_BEST, "agent %d", agent);
        y = area_wrap(area_part(page, LABEL_WIDTH, 0, page.width, page.height), y, STYLE_PLAIN,
                      lines.place.text);
    }
    line_reader_free(&lines);
    json_decref(programs);
    return y;
}

void draw_evolution(struct area area, const struct scene *scene)
{
    static const struct course courses[] = {
        {.field = "best", .name = "best", .plain = "*", .style = STYLE_BEST, .is_stepped = true},
        {.field = "mean", .name = "mean", .plain = ".", .style = STYLE_ACCENT},
    };
    json_t *event = run_event(scene->run, scene->run->position);
    area_put(area, 0, 0, STYLE_STRONG,
             result_has(event, "text") ? result_get_text(event, "text") : "No generation yet.");
    if (result_has(event, "text")) {
        const int chart = MAX(LEAST_CHART, (area.height - 1) * 3 / 5);
        chart_run(area_part(area, 0, 1, area.width, chart), scene->run, (struct axis){0},
                  "generation", courses, COUNT_OF(courses));
        window_draw_page(rows_from(area, 1 + chart), scene, put_programs);
    }
    json_decref(event);
}
