/* A state of a model, in a play or in the evidence for a formula. */
#include "views.h"

enum { GUTTER = 2 };

int put_values(struct area area, json_t *values, const json_t *changes)
{
    const char *name = NULL;
    const json_t *value = NULL;
    int width = 1;
    json_object_foreach(values, name, value) {
        char *text = result_format_literal(value);
        width = MAX(width, text_width(name) + text_width(text) + (int)sizeof("*  = ") - 1 + GUTTER);
        free(text);
    }
    const int columns = MAX(1, (area.width + GUTTER) / width);
    int place = 0;
    json_object_foreach(values, name, value) {
        const bool changed = json_object_get(changes, name) != NULL;
        const struct area cell =
            area_part(area, place % columns * width, place / columns, width, 1);
        char *text = result_format_literal(value);
        area_put(cell,
                 area_print(cell, 0, 0, changed ? STYLE_STRONG : STYLE_FAINT,
                            "%c %s = ", changed ? '*' : ' ', name),
                 0, changed ? STYLE_BEST : STYLE_PLAIN, text);
        free(text);
        place++;
    }
    return (place + columns - 1) / columns;
}

/* How a state came about, and its facts. Returns the rows. */
static int put_step(struct area area, const json_t *step, const json_t *state)
{
    const char *agent = NULL;
    const json_t *action = NULL;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(result_has(step, "actions") ? "After" : "At the beginning", out);
    json_object_foreach(json_object_get(step, "actions"), agent, action) {
        fprintf(out, " %s=", agent);
        result_write_value(out, action);
    }
    if (json_array_size(json_object_get(state, "facts")) > 0) {
        fputs("; true now: ", out);
        result_write_value(out, json_object_get(state, "facts"));
    }
    char *text = text_end(&builder);
    const int rows = area_wrap(area, 0, STYLE_PLAIN, text);
    free(text);
    return rows;
}

/* As many to a row as fit. Returns the rows. */
static int put_actions(struct area area, const json_t *play)
{
    const json_t *choices = json_object_get(play, "choices");
    if (!choices) {
        area_put(area, 0, 0, STYLE_STRONG, "The play is over.");
        return 1;
    }
    area_put(area,
             area_print(area, 0, 0, STYLE_STRONG, "%s to choose", result_get_text(play, "mover")),
             0, STYLE_FAINT, ", and then the coalition");
    int width = 1;
    for (size_t i = 0; i < json_array_size(choices); i++)
        width = MAX(width, text_width(result_get_text(json_array_get(choices, i), "move")));
    const int pitch = width + (int)sizeof("100  loses") - 1 + GUTTER;
    const int columns = MAX(1, (area.width + GUTTER) / pitch);
    const int rows = ((int)json_array_size(choices) + columns - 1) / columns;
    for (int i = 0; i < (int)json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        const bool wins = result_get_flag(choice, "winning");
        const int x = i / rows * pitch;
        area_print(area, x, 1 + i % rows, STYLE_PLAIN, "%3d %s", i + 1,
                   result_get_text(choice, "move"));
        area_put(area, x + width + (int)sizeof("100 "), 1 + i % rows,
                 wins ? STYLE_WINNING : STYLE_LOSING, wins ? "wins" : "loses");
    }
    return 1 + rows;
}

static int put_match(struct area area, const json_t *play)
{
    const json_t *moves = json_object_get(play, "moves");
    const bool wins = result_get_flag(play, "winning");
    const int x = put_value(area, area_put(area, 0, 0, STYLE_PLAIN, "From here "), 0, STYLE_STRONG,
                            json_object_get(play, "coalition"));
    area_put(area, x + 1, 0, wins ? STYLE_WINNING : STYLE_LOSING, wins ? "wins" : "loses");
    int y = 1;
    if (result_has(play, "values"))
        y += put_step(rows_from(area, y), json_array_get(moves, json_array_size(moves) - 1), play);
    return y + (result_has(play, "picking") ? put_choices : put_actions)(rows_from(area, y), play);
}

/* The event has its number in the transcript, and the step its number in the printed evidence. */
static int put_claim(struct area area, const json_t *event)
{
    int x = area_print(area, 0, 0, STYLE_FAINT, "Event %.0f: ", result_get_number(event, "number"));
    if (result_get_number(event, "step") > 0)
        x = area_print(area, x, 0, STYLE_FAINT, "step %.0f of why ",
                       result_get_number(event, "step"));
    else
        x = area_put(area, x, 0, STYLE_FAINT, "why ");
    area_put(area, x, 0, STYLE_STRONG, result_get_text(event, "claim"));
    return 1 + put_step(rows_from(area, 1), event, event);
}

int put_situation(struct area area, const struct scene *scene)
{
    if (!scene->run && scene_shows(scene, "play"))
        return put_choices(area, scene->facts);
    if (!scene->run)
        return result_has(scene->facts, "state") ? put_match(area, scene->facts) : 0;
    json_t *event = run_event(scene->run, scene->run->position);
    const int rows = result_has(event, "values")
                         ? put_claim(area, event)
                         : area_wrap(area, 0, STYLE_PLAIN,
                                     result_has(event, "text") ? result_get_text(event, "text")
                                                               : "Nothing is known yet.");
    json_decref(event);
    return rows;
}

json_t *scene_state(const struct scene *scene)
{
    if (scene->run)
        return run_event(scene->run, scene->run->position);
    const json_t *moves = json_object_get(scene->facts, "moves");
    return json_pack("{sO*sO*}", "values", json_object_get(scene->facts, "values"), "changes",
                     json_object_get(json_array_get(moves, json_array_size(moves) - 1), "changes"));
}

static int put_state(struct area page, const struct scene *scene)
{
    json_t *state = scene_state(scene);
    int y = put_situation(page, scene);
    y += put_values(rows_from(page, y), json_object_get(state, "values"),
                    json_object_get(state, "changes"));
    json_decref(state);
    return y;
}

void draw_state(struct area area, const struct scene *scene)
{
    window_draw_page(area, scene, put_state);
}
