/* A state of a model, in a play or in the evidence for a formula. */
#include "views.h"

enum { COLUMN_WIDTH = 38 };

/* In columns; those that the last step changed are marked. */
static void put_values(struct area area, json_t *values, const json_t *changes)
{
    const int columns = area.width >= COLUMN_WIDTH ? area.width / COLUMN_WIDTH : 1;
    const bool all_fit = (int)json_object_size(values) <= columns * area.height;
    const char *name = NULL;
    const json_t *value = NULL;
    int place = 0;
    for (int pass = all_fit; pass < 2; pass++) {
        json_object_foreach(values, name, value) {
            const bool changed = json_object_get(changes, name) != NULL;
            if (!all_fit && changed == pass)
                continue;
            const struct area cell =
                area_part(area, place % columns * COLUMN_WIDTH, place / columns,
                          columns > 1 ? COLUMN_WIDTH - 1 : area.width, 1);
            const int x = area_print(cell, 0, 0, changed ? STYLE_STRONG : STYLE_FAINT,
                                     "%c %s = ", changed ? '*' : ' ', name);
            if (json_is_boolean(value))
                area_put(cell, x, 0, changed ? STYLE_BEST : STYLE_PLAIN,
                         json_is_true(value) ? "true" : "false");
            else
                put_value(cell, x, 0, changed ? STYLE_BEST : STYLE_PLAIN, value);
            place++;
        }
    }
}

static void put_step(struct area area, const json_t *step, const json_t *state)
{
    const char *agent = NULL;
    const json_t *action = NULL;
    int x = area_put(area, 0, 0, STYLE_FAINT,
                     result_has(step, "actions") ? "After" : "At the beginning");
    json_object_foreach(json_object_get(step, "actions"), agent, action)
        x = area_put(area, area_print(area, x, 0, STYLE_PLAIN, " %s=", agent), 0, STYLE_STRONG,
                     json_string_value(action));
    put_value(area, area_put(area, 0, 1, STYLE_PLAIN, "True now: "), 1, STYLE_ACCENT,
              json_object_get(state, "facts"));
    put_values(area_part(area, 0, 2, area.width, area.height), json_object_get(state, "values"),
               json_object_get(step, "changes"));
}

void draw_evidence(struct area area, const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    if (result_has(event, "values")) {
        const int x = area_print(area, 0, 0, STYLE_FAINT, "Step %.0f of why ",
                                 result_get_number(event, "step"));
        area_put(area, x, 0, STYLE_STRONG, result_get_text(event, "claim"));
        put_step(area_part(area, 0, 1, area.width, area.height), event, event);
    } else {
        area_wrap(area, 0, STYLE_PLAIN,
                  result_has(event, "text") ? result_get_text(event, "text")
                                            : "Nothing is known yet.");
    }
    json_decref(event);
}

void draw_match(struct area area, const struct scene *scene)
{
    const json_t *play = scene->facts;
    const json_t *moves = json_object_get(play, "moves");
    const json_t *choices = json_object_get(play, "choices");
    if (!result_has(play, "state")) {
        area_put(area, 0, 0, STYLE_FAINT, "The game is not solved yet; `move` solves it.");
        return;
    }
    int x = put_value(area, area_put(area, 0, 0, STYLE_PLAIN, "From here "), 0, STYLE_STRONG,
                      json_object_get(play, "coalition"));
    area_put(area, x + 1, 0, result_get_flag(play, "winning") ? STYLE_WINNING : STYLE_LOSING,
             result_get_flag(play, "winning") ? "wins" : "loses");
    int rows = 1;
    if (result_has(play, "picking")) {
        rows = put_choices(area_part(area, 0, 1, area.width, area.height), play);
    } else {
        x = area_print(area, 0, 1, STYLE_STRONG, choices ? "%s to choose:" : "The play is over.%s",
                       result_get_text(play, "mover"));
        for (size_t i = 0; i < json_array_size(choices); i++) {
            const bool wins = result_get_flag(json_array_get(choices, i), "winning");
            x = area_print(area, x, 1, wins ? STYLE_WINNING : STYLE_LOSING, "  %zu %s (%s)", i + 1,
                           result_get_text(json_array_get(choices, i), "move"),
                           wins ? "wins" : "loses");
        }
    }
    if (result_has(play, "values"))
        put_step(area_part(area, 0, 1 + rows, area.width, area.height),
                 json_array_get(moves, json_array_size(moves) - 1), play);
}
