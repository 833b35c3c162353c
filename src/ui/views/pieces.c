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

long first_answer(const struct run *run)
{
    for (long number = 1; run_at_end(run) && run->forgotten == 0 && number <= run->position;
         number++)
        if (text_equal(run_event_kind(run, number), "answer"))
            return number;
    return 0;
}

void put_standing(struct area area, const struct run *run)
{
    const long first = first_answer(run);
    const long position = first ? first : run->position;
    json_t *event = run_event(run, position);
    json_t *best = run_event(run, first ? first : latest_event(run, position, "improvement"));
    const json_t *lower = json_object_get(event, "lower_bound");
    const json_t *upper = json_object_get(event, "upper_bound");
    const bool has_answer = latest_event(run, position - 1, "answer") > 0;
    const bool blocking = result_get_flag(run->scene, "blocking");
    int x = 0;
    if (result_get_flag(run->scene, "deciding")) {
        area_put(area, 0, 0, STYLE_PLAIN,
                 run_at_end(run) ? "Every coalition is decided" : "Deciding every coalition");
    } else if (json_is_null(lower)) {
        area_put(area, 0, 0, STYLE_LOSING,
                 has_answer ? "There is no other answer"
                 : blocking ? "Nothing blocks"
                            : "No coalition wins");
    } else if (json_is_number(upper)) {
        const bool proven = json_equal(lower, upper);
        x = area_print(area, 0, 0, STYLE_PLAIN, "%s %s",
                       has_answer ? "The next answer costs" : "The least cost is",
                       proven ? "" : "from ");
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
    const json_t *equilibria = json_object_get(scene->result, "equilibria");
    const json_t *answer = equilibria ? json_array_get(equilibria, 0) : scene->result;
    if (!scene->strategies)
        return 0;
    if (json_object_get(answer, "strategy") != scene->strategies) {
        const bool is_other = result_has(scene->result, "device") ||
                              result_has(scene->result, "remaining") || equilibria;
        if (is_other)
            area_put(area, 0, 0, STYLE_FAINT,
                     "The percentages are the strategies of an earlier answer.");
        return is_other;
    }
    const char *separator = "";
    const char *player = NULL;
    const json_t *payoff = NULL;
    int x = equilibria ? area_print(area, 0, 0, STYLE_PLAIN, "In equilibrium 1 of %zu, ",
                                    json_array_size(equilibria))
                       : 0;
    json_object_foreach(json_object_get(answer, "payoffs"), player, payoff) {
        x = area_print(area, x, 0, STYLE_PLAIN, "%s%s expects ", separator, player);
        x = area_print(area, x, 0, STYLE_STRONG, "%.6g", json_number_value(payoff));
        separator = ", ";
    }
    return x > 0;
}
