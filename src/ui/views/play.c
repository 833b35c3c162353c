/* A play: the position, its legal moves, and the way there. */
#include "views.h"

enum { MOVE_WIDTH = 20, SIDE_BY_SIDE = 76 };

char *describe_move(const json_t *move)
{
    const bool has_agent = result_has(move, "agent");
    const bool has_outcome = result_has(move, "outcome");
    return text_format("%s%s%s%s%s", result_get_text(move, "agent"), has_agent ? ": " : "",
                       result_get_text(move, "move"), has_outcome ? ", with " : "",
                       result_get_text(move, "outcome"));
}

static int put_outlook(struct area area, int x, int y, const json_t *fields)
{
    if (result_has(fields, "chance"))
        x = area_print(area, x, y, STYLE_FAINT, "chance %.4g ",
                       result_get_number(fields, "chance"));
    if (result_has(fields, "value"))
        return area_print(area, x, y, STYLE_ACCENT, "has the value %.6g",
                          result_get_number(fields, "value"));
    if (!result_has(fields, "winning"))
        return area_put(area, x, y, STYLE_FAINT, "not known");
    if (!result_get_flag(fields, "winning"))
        return area_put(area, x, y, STYLE_LOSING, "loses");
    x = area_put(area, x, y, STYLE_WINNING, "wins");
    if (result_get_number(fields, "within") > 0)
        x = area_print(area, x, y, STYLE_PLAIN, " within %.0f",
                       result_get_number(fields, "within"));
    if (result_has(fields, "cost"))
        x = area_print(area, x, y, STYLE_PLAIN, " at cost %.15g",
                       result_get_number(fields, "cost"));
    return x;
}

int put_choices(struct area area, const json_t *play)
{
    const json_t *choices = json_object_get(play, "choices");
    const int count = (int)json_array_size(choices);
    if (count == 0 && result_get_flag(play, "by_chance"))
        area_print(area, 0, 0, STYLE_STRONG, "The play is %s.", result_get_text(play, "state"));
    else if (count == 0)
        area_put(area, 0, 0, STYLE_STRONG,
                 result_get_flag(play, "winning") ? "The goal is met."
                                                  : "The play ends short of the goal.");
    else if (result_has(play, "picking"))
        area_print(area, 0, 0, STYLE_STRONG, "Pick the %s", result_get_text(play, "picking"));
    else
        area_print(area, 0, 0, STYLE_STRONG, "%s to move", result_get_text(play, "mover"));
    const struct area names = area_part(area, 0, 0, area.width - (int)sizeof("loses"), area.height);
    for (int i = 0; i < count && i + 1 < area.height; i++) {
        const json_t *choice = json_array_get(choices, i);
        const int x = area_print(names, 0, i + 1, STYLE_PLAIN, "%3d %s", i + 1,
                                 result_get_text(choice, "move"));
        put_outlook(area, (x > MOVE_WIDTH ? x : MOVE_WIDTH) + 1, i + 1, choice);
    }
    return count + 1;
}

static void put_history(struct area area, const json_t *moves)
{
    const int count = (int)json_array_size(moves);
    const int first = count < area.height ? 0 : count - area.height + 1;
    area_put(area, 0, 0, STYLE_FAINT, count ? "So far" : "No moves so far");
    for (int i = first; i < count; i++) {
        const json_t *move = json_array_get(moves, i);
        char *text = describe_move(move);
        const int x = area_print(area, 0, i - first + 1, STYLE_PLAIN, "%3d %s", i + 1, text);
        free(text);
        if (result_has(move, "instead"))
            area_put(area, x + 1, i - first + 1, STYLE_LOSING,
                     result_get_flag(move, "member") ? "(a mistake)" : "(blocks)");
    }
}

void draw_play(struct area area, const struct scene *scene)
{
    const json_t *play = scene->facts;
    if (!result_has(play, "state")) {
        area_put(area, 0, 0, STYLE_FAINT, "The game is not solved yet; `move` solves it.");
        return;
    }
    int x = put_value(area, area_put(area, 0, 0, STYLE_PLAIN, "From here "), 0, STYLE_STRONG,
                      json_object_get(play, "coalition"));
    put_outlook(area, x + 1, 0, play);
    if (result_has(play, "picking")) {
        put_choices(area_part(area, 0, 2, area.width, area.height), play);
        return;
    }
    x = area_put(area, 0, 1, STYLE_PLAIN, "True now: ");
    put_value(area, x, 1, STYLE_ACCENT,
              json_object_get(play, result_get_flag(play, "by_chance") ? "values" : "facts"));
    if (json_array_size(json_object_get(play, "unmet")) > 0)
        put_value(area, area_put(area, 0, 2, STYLE_PLAIN, "Still to reach: "), 2, STYLE_ACCENT,
                  json_object_get(play, "unmet"));
    const struct area body = area_part(area, 0, 3, area.width, area.height);
    const int width = area.width >= SIDE_BY_SIDE ? area.width * 11 / 20 : area.width;
    const int rows = put_choices(area_part(body, 0, 0, width - 1, body.height), play);
    put_history(area_part(body, width < area.width ? width : 0, width < area.width ? 0 : rows + 1,
                          area.width, area.height),
                json_object_get(play, "moves"));
}
