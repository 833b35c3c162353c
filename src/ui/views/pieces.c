/* What several views put on their areas. */
#include "views.h"

struct area rows_from(struct area area, int y)
{
    return area_part(area, 0, y, area.width, area.height);
}

long latest_event(const struct run *run, long number, const char *kind)
{
    for (; number > run->forgotten; number--)
        if (text_equal(run_event_kind(run, number), kind))
            return number;
    return 0;
}

int put_value(struct area area, int x, int y, enum style style, const json_t *value)
{
    char *text = result_format_value(value);
    x = area_put(area, x, y, style, text);
    free(text);
    return x;
}

const char *verdict_word(const struct run *run, bool wins)
{
    if (result_get_flag(run->scene, "blocking"))
        return wins ? "blocks" : "fails";
    return wins ? "wins" : "loses";
}

void put_standing(struct area area, const struct run *run)
{
    json_t *event = run_event(run, run->position);
    json_t *best = run_event(run, latest_event(run, run->position, "improvement"));
    const json_t *lower = json_object_get(event, "lower_bound");
    const json_t *upper = json_object_get(event, "upper_bound");
    const bool has_answer = latest_event(run, run->position, "answer") > 0;
    const bool blocking = result_get_flag(run->scene, "blocking");
    int x = 0;
    if (result_get_flag(run->scene, "deciding") && !upper) {
        area_put(area, 0, 0, STYLE_PLAIN,
                 run_at_end(run) ? "Every coalition is decided" : "Deciding every coalition");
    } else if (json_is_null(lower)) {
        area_put(area, 0, 0, STYLE_LOSING,
                 has_answer ? "There is no other answer"
                 : blocking ? "Nothing blocks"
                            : "No coalition wins");
    } else if (json_is_number(upper)) {
        const bool proven = json_equal(lower, upper);
        x = area_put(area, 0, 0, STYLE_PLAIN,
                     proven ? "The least cost is " : "The least cost is from ");
        if (!proven)
            x = area_put(area, put_value(area, x, 0, STYLE_STRONG, lower), 0, STYLE_PLAIN, " to ");
        x = area_put(area, put_value(area, x, 0, STYLE_STRONG, upper), 0, STYLE_PLAIN, ": ");
        put_value(area, x, 0, STYLE_BEST, json_object_get(best, "coalition"));
    } else {
        x = area_put(area, 0, 0, STYLE_PLAIN,
                     has_answer ? "No next answer yet"
                     : blocking ? "No block yet"
                                : "No winner yet");
        if (json_number_value(lower) != 0)
            put_value(area, area_put(area, x, 0, STYLE_PLAIN, "; none costs less than "), 0,
                      STYLE_STRONG, lower);
    }
    json_decref(best);
    json_decref(event);
}

int put_legend(struct area area, int x, int y, enum style style, const char *sign,
               const char *meaning)
{
    if (x + text_width(sign) + 1 + text_width(meaning) > area.width)
        return area.width;
    return area_print(area, area_put(area, x, y, style, sign), y, STYLE_FAINT, " %s", meaning) + 2;
}

void put_event(struct area area, int y, enum style style, const json_t *event)
{
    area_print(area, 0, y, style, "%4.0f %-11s %s", result_get_number(event, "number"),
               result_get_text(event, "kind"), result_get_text(event, "text"));
}

int put_expectation(struct area area, const struct scene *scene)
{
    if (!scene->strategies || json_object_get(scene->result, "strategy") != scene->strategies)
        return 0;
    const char *player = NULL;
    const json_t *payoff = NULL;
    int x = 0;
    json_object_foreach(json_object_get(scene->result, "payoffs"), player, payoff) {
        x = area_print(area, x, 0, STYLE_PLAIN, "%s%s expects ", x ? ", " : "", player);
        x = area_print(area, x, 0, STYLE_STRONG, "%.6g", json_number_value(payoff));
    }
    return x > 0;
}
