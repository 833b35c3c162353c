/* A tree as an outline, to as many levels as fit. */
#include "views.h"

enum { INDENT = 3 };

static int depth_at(const json_t *rows, size_t index)
{
    return (int)result_get_number(json_array_get(rows, index), "depth");
}

/* At least one level is shown, and indentation takes at most half of the width. */
static int levels_that_fit(const json_t *rows, struct area area)
{
    for (int levels = 2;; levels++) {
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(rows); i++)
            count += depth_at(rows, i) <= levels;
        if ((int)count > area.height || 2 * levels * INDENT > area.width)
            return levels - 1;
    }
}

/* Whether a line at some depth goes on below a row. */
static bool goes_on(const json_t *rows, size_t index, int depth)
{
    for (index++; index < json_array_size(rows); index++)
        if (depth_at(rows, index) <= depth)
            return depth_at(rows, index) == depth;
    return false;
}

static void put_payoffs(struct area area, int x, int y, enum style style, json_t *payoffs)
{
    const char *separator = "(";
    const char *player = NULL;
    const json_t *payoff = NULL;
    json_object_foreach(payoffs, player, payoff) {
        x = area_print(area, x, y, style, "%s%.10g", separator, json_number_value(payoff));
        separator = ", ";
    }
    area_put(area, x, y, style, ")");
}

static void put_node(struct area area, int x, int y, const json_t *row, bool folded)
{
    const bool unplayed =
        result_has(row, "probability") && result_get_number(row, "probability") == 0;
    if (x > 0) {
        x = area_put(area, x, y, unplayed ? STYLE_FAINT : STYLE_STRONG,
                     result_get_text(row, "move"));
        if (result_has(row, "probability"))
            x = area_print(area, x, y, unplayed ? STYLE_FAINT : STYLE_BEST, " %.3g%%",
                           100 * result_get_number(row, "probability"));
        x += 2;
    }
    if (result_has(row, "payoffs")) {
        put_payoffs(area, x, y, unplayed ? STYLE_FAINT : STYLE_PLAIN,
                    json_object_get(row, "payoffs"));
        return;
    }
    x = area_put(area, x, y, unplayed ? STYLE_FAINT : STYLE_PLAIN, result_get_text(row, "mover"));
    if (result_has(row, "set"))
        x = area_print(area, x, y, STYLE_ACCENT, " [%s]", result_get_text(row, "set"));
    if (folded)
        area_print(area, x, y, STYLE_FAINT, " +%.0f", result_get_number(row, "below"));
}

/* The latest moves, if not all of them fit. */
static void put_path(struct area area, const json_t *moves)
{
    size_t first = json_array_size(moves);
    for (int width = 12; first > 0; first--)
        if ((width += text_width(result_get_text(json_array_get(moves, first - 1), "move")) + 2) >
            area.width)
            break;
    int x = area_put(area, 0, 0, STYLE_FAINT, first ? "After ..." : "After");
    for (size_t i = first; i < json_array_size(moves); i++)
        x = area_print(area, x, 0, STYLE_PLAIN, "%s %s", i ? "," : "",
                       result_get_text(json_array_get(moves, i), "move"));
}

void draw_tree(struct area area, const struct scene *scene)
{
    const json_t *rows = json_object_get(scene->facts, "rows");
    const json_t *moves = json_object_get(scene->facts, "moves");
    if (json_array_size(moves) > 0) {
        put_path(area, moves);
        area = area_part(area, 0, 1, area.width, area.height);
    }
    const int levels = levels_that_fit(rows, area);
    int y = 0;
    for (size_t i = 0; i < json_array_size(rows) && y < area.height; i++) {
        const int depth = depth_at(rows, i);
        if (depth > levels)
            continue;
        for (int level = 1; level <= depth; level++)
            area_put(area, (level - 1) * INDENT, y, STYLE_FAINT,
                     level == depth ? (goes_on(rows, i, level) ? "|-" : "`-")
                                    : (goes_on(rows, i, level) ? "|" : ""));
        put_node(area, depth * INDENT, y++, json_array_get(rows, i),
                 depth == levels || depth_at(rows, i + 1) <= depth);
    }
}
