/* A Tileworld with what its agents are about. */
#include <ctype.h>

#include "views.h"

enum { NOTES_WIDTH = 36 };

static enum style style_of(char sign)
{
    return isdigit((unsigned char)sign) ? STYLE_BEST
           : sign == 'T'                ? STYLE_ACCENT
           : sign == 'V'                ? STYLE_WINNING
           : sign == '.'                ? STYLE_FAINT
                                        : STYLE_PLAIN;
}

static int coordinate(const json_t *place, int index)
{
    return (int)json_number_value(json_array_get(place, index));
}

/* Returns the column after the board. Where there is room, a target is in brackets. */
static int put_board(struct area area, const json_t *state)
{
    const json_t *rows = json_object_get(state, "board");
    const json_t *team = json_object_get(state, "team");
    const int columns = (int)json_string_length(json_array_get(rows, 0));
    const int pitch = 2 * columns + 1 + NOTES_WIDTH <= area.width ? 2 : 1;
    for (int row = 0; row < (int)json_array_size(rows); row++) {
        const char *signs = json_string_value(json_array_get(rows, row));
        for (int column = 0; signs && signs[column]; column++)
            area_put(area, pitch * (column + 1) - 1, row, style_of(signs[column]),
                     signs[column] == '#'   ? sign_of("█", "#")
                     : signs[column] == '.' ? sign_of("·", ".")
                                            : (char[]){signs[column], 0});
        for (int column = 1; signs && pitch == 2 && *signs && signs[column]; column++)
            if (signs[column] == '#' && signs[column - 1] == '#')
                area_put(area, 2 * column, row, STYLE_PLAIN, sign_of("█", " "));
    }
    for (size_t i = 0; pitch == 2 && i < json_array_size(team); i++) {
        const json_t *target = json_object_get(json_array_get(team, i), "target");
        for (int side = 0; json_is_array(target) && side < 2; side++)
            area_put(area, 2 * (coordinate(target, 1) + side), coordinate(target, 0), STYLE_STRONG,
                     side ? "]" : "[");
    }
    return pitch * columns + 3;
}

static void put_agent(struct area area, int y, const json_t *agent)
{
    const json_t *target = json_object_get(agent, "target");
    int x = area_put(area, 0, y, STYLE_BEST, result_get_text(agent, "agent"));
    x = area_print(area, x, y, STYLE_PLAIN, " %-5s %s", result_get_text(agent, "move"),
                   result_get_text(agent, "mode"));
    if (json_is_array(target))
        area_print(area, x, y, STYLE_PLAIN, " to (%d, %d)", coordinate(target, 0),
                   coordinate(target, 1));
}

static int put_tiles(struct area area, const struct scene *scene)
{
    const long latest = scene->run ? latest_event(scene->run, scene->run->position, "tick") : 0;
    json_t *tick = latest ? run_event(scene->run, latest) : NULL;
    const json_t *state = tick ? tick : scene->facts;
    const json_t *team = json_object_get(state, "team");
    const long left = (long)result_get_number(state, "tiles_left");
    const struct area notes = area_part(area, put_board(area, state), 0, area.width, area.height);
    int y = 1;
    area_print(notes, 0, 0, STYLE_STRONG, "Step %.0f, %ld tile%s left",
               result_get_number(state, "step"), left, text_plural(left));
    for (size_t i = 0; i < json_array_size(team); i++)
        put_agent(notes, y++, json_array_get(team, i));
    if (result_has(state, "mover"))
        area_print(notes, 0, y++, STYLE_PLAIN, "%s to move", result_get_text(state, "mover"));
    int x = put_legend(notes, 0, y + 1, STYLE_ACCENT, "T", "tile");
    x = put_legend(notes, x, y + 1, STYLE_WINNING, "V", "hole");
    x = put_legend(notes, x, y + 1, STYLE_PLAIN, sign_of("█", "#"), "wall");
    if (result_has(json_array_get(team, 0), "mode"))
        put_legend(notes, x, y + 1, STYLE_STRONG, "[ ]", "target");
    const int rows = MAX(y + 2, (int)json_array_size(json_object_get(state, "board")));
    json_decref(tick);
    return rows;
}

void draw_tiles(struct area area, const struct scene *scene)
{
    window_draw_page(area, scene, put_tiles);
}
