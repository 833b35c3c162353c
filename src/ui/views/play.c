/* A play: the position, its legal moves, and the way there. */
#include "views.h"

enum { MOVE_WIDTH = 20, SIDE_BY_SIDE = 76, HISTORY_ROWS = 8, MOST_FACT_ROWS = 3 };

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
        return area_put(area, x, y, STYLE_FAINT,
                        result_has(fields, "move") ? "not known" : "may win or lose");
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
    for (int i = 0; i < count; i++) {
        const json_t *choice = json_array_get(choices, i);
        const int x = area_print(names, 0, i + 1, STYLE_PLAIN, "%3d %s", i + 1,
                                 result_get_text(choice, "move"));
        put_outlook(area, (x > MOVE_WIDTH ? x : MOVE_WIDTH) + 1, i + 1, choice);
    }
    return count + 1;
}

/* The latest moves, if they are more than the rows. Returns the rows that it takes. */
static int put_history(struct area area, const json_t *moves, int rows)
{
    const int count = (int)json_array_size(moves);
    const int first = MAX(0, count - rows + 1);
    if (first > 0)
        area_print(area, 0, 0, STYLE_FAINT, "So far, after %d earlier move%s", first,
                   text_plural(first));
    else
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
    return count - first + 1;
}

/* Returns the row after it. */
static int put_position(struct area page, const json_t *play)
{
    if (result_get_flag(play, "by_chance"))
        return 1 + put_values(rows_from(page, 1), json_object_get(play, "values"), NULL);
    int y = 1;
    const char *const fields[][2] = {{"facts", "True now"}, {"unmet", "Still to reach"}};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (i > 0 && json_array_size(json_object_get(play, fields[i][0])) == 0)
            continue;
        char *facts = result_format_value(json_object_get(play, fields[i][0]));
        char *text = text_format("%s: %s", fields[i][1], facts);
        const struct area lines = area_part(page, 0, y, page.width, MOST_FACT_ROWS);
        const int rows = area_wrap(lines, 0, STYLE_ACCENT, text);
        if (rows > MOST_FACT_ROWS)
            area_put(lines, page.width - 4, MOST_FACT_ROWS - 1, STYLE_FAINT, " ...");
        y += MIN(rows, MOST_FACT_ROWS);
        free(text);
        free(facts);
    }
    return y;
}

static int put_play(struct area page, const struct scene *scene)
{
    const json_t *play = scene->facts;
    const int x = put_value(page, area_put(page, 0, 0, STYLE_PLAIN, "From here "), 0, STYLE_STRONG,
                            json_object_get(play, "coalition"));
    put_outlook(page, x + 1, 0, play);
    if (result_has(play, "picking"))
        return 2 + put_choices(rows_from(page, 2), play);
    const int top = put_position(page, play) + 1;
    const struct area body = rows_from(page, top);
    const json_t *moves = json_object_get(play, "moves");
    if (page.width < SIDE_BY_SIDE) {
        const int rows = put_choices(body, play) + 1;
        return top + rows + put_history(rows_from(body, rows), moves, HISTORY_ROWS);
    }
    const int width = page.width * 11 / 20;
    const int rows = put_choices(area_part(body, 0, 0, width - 1, body.height), play);
    const int history = put_history(area_part(body, width, 0, page.width, body.height), moves,
                                    MAX(rows, HISTORY_ROWS));
    return top + MAX(rows, history);
}

void draw_play(struct area area, const struct scene *scene)
{
    if (result_has(scene->facts, "state"))
        window_draw_page(area, scene, put_play);
    else
        area_put(area, 0, 0, STYLE_FAINT, "The game is not solved yet; `move` solves it.");
}
