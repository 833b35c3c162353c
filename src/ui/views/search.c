/* A search among many agents: its checks as rows of a grid, with the cores and bounds beside it
 * where there is room. */
#include "views.h"

enum { NUMBER_WIDTH = 6, VERDICT_WIDTH = 7, PANEL_WIDTH = 34, WIDEST_COLUMN = 10 };

/* Several agents may share a column, or one may have several. */
struct grid {
    struct names agents;
    int per_column, pitch, columns;
};

static struct grid grid_new(const json_t *agents, int width)
{
    struct grid grid = {0};
    int widest = 1;
    for (size_t i = 0; i < json_array_size(agents); i++) {
        const char *name = json_string_value(json_array_get(agents, i));
        names_intern(&grid.agents, name ? name : "");
        widest = name && text_width(name) > widest ? text_width(name) : widest;
    }
    const int count = names_count(&grid.agents) > 0 ? names_count(&grid.agents) : 1;
    const int room =
        width > NUMBER_WIDTH + VERDICT_WIDTH ? width - NUMBER_WIDTH - VERDICT_WIDTH : 1;
    grid.per_column = (count + room - 1) / room;
    grid.columns = (count + grid.per_column - 1) / grid.per_column;
    grid.pitch = widest < WIDEST_COLUMN && (widest + 1) * count <= room ? widest + 1 : 1;
    return grid;
}

/* Names as many columns as there is room for. */
static void put_ruler(struct area area, int y, const struct grid *grid)
{
    const int stride = grid->pitch > 1 ? 1 : 5;
    for (int column = 0, free_from = 0; column * grid->per_column < names_count(&grid->agents);
         column += stride) {
        const int x = NUMBER_WIDTH + column * grid->pitch;
        if (x >= free_from)
            free_from = area_put(area, x, y, STYLE_FAINT,
                                 names_at(&grid->agents, column * grid->per_column)) +
                        1;
    }
}

static void put_members(struct area area, int y, const struct grid *grid, const json_t *members,
                        enum style style, const char *sign)
{
    struct set *set = result_to_set(&grid->agents, members);
    if (!set)
        return;
    SET_EACH(agent, set)
        area_put(area, NUMBER_WIDTH + agent / grid->per_column * grid->pitch, y, style, sign);
    free(set);
}

static void put_check(struct area area, int y, const struct grid *grid, const struct run *run,
                      long number)
{
    json_t *check = run_event(run, number);
    json_t *next = run_event(run, number < run->position ? number + 1 : 0);
    const bool wins = result_get_flag(check, "winning");
    const enum style style = wins ? STYLE_WINNING : STYLE_LOSING;
    area_print(area, 0, y, STYLE_FAINT, "%*ld", NUMBER_WIDTH - 1, number);
    for (int column = 0; column < grid->columns; column++)
        area_put(area, NUMBER_WIDTH + column * grid->pitch, y, STYLE_FAINT, ".");
    put_members(area, y, grid, json_object_get(check, "coalition"), style, "#");
    put_members(area, y, grid, json_object_get(next, "core"), STYLE_ACCENT, "o");
    area_put(area, NUMBER_WIDTH + grid->columns * grid->pitch + 1, y, style,
             verdict_word(run, wins));
    json_decref(next);
    json_decref(check);
}

static void put_checks(struct area area, const struct grid *grid, const struct run *run)
{
    int rows = 0;
    for (long number = run->position;
         rows < area.height - 2 && (number = latest_event(run, number, "check")); number--)
        rows++;
    put_ruler(area, 0, grid);
    long number = run->position + 1;
    for (int y = rows; y > 0; y--) {
        number = latest_event(run, number - 1, "check");
        put_check(area, y, grid, run, number);
    }
    const bool blocking = result_get_flag(run->scene, "blocking");
    int x = put_legend(area, 0, rows + 1, STYLE_STRONG, "#", blocking ? "taken away" : "hired");
    x = put_legend(area, x, rows + 1, STYLE_ACCENT, "o",
                   blocking ? "these still win" : "every winner needs one of these");
    if (grid->per_column > 1)
        area_print(area, x, rows + 1, STYLE_FAINT, "%d agents a column", grid->per_column);
}

void draw_search(struct area area, const struct scene *scene)
{
    struct grid grid = grid_new(json_object_get(scene->facts, "agents"), area.width);
    const int needed = NUMBER_WIDTH + grid.columns * grid.pitch + VERDICT_WIDTH;
    const int left = (needed > 44 ? needed : 44) + 2;
    const bool has_panel = area.width - left >= PANEL_WIDTH && area.height >= 14;
    put_standing(area, scene->run);
    const struct area body = area_part(area, 0, 1 + has_panel, area.width, area.height);
    put_checks(area_part(body, 0, 0, has_panel ? left - 2 : area.width, body.height), &grid,
               scene->run);
    if (has_panel) {
        draw_bounds(area_part(body, left, 0, area.width, body.height / 2), scene);
        draw_cores(area_part(body, left, body.height / 2 + 1, area.width, body.height), scene);
    }
    names_free(&grid.agents);
}

void draw_cores(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    long count = 0;
    for (long number = run->position; (number = latest_event(run, number, "core")); number--) {
        if (++count >= area.height)
            continue;
        json_t *event = run_event(run, number);
        put_value(area,
                  area_print(area, 0, (int)count, STYLE_FAINT, "%*ld ", NUMBER_WIDTH - 1, number),
                  (int)count, STYLE_ACCENT, json_object_get(event, "core"));
        json_decref(event);
    }
    if (count == 0)
        area_put(area, 0, 0, STYLE_PLAIN, "No cores yet.");
    else
        area_print(area, 0, 0, STYLE_PLAIN, "%ld core%s; a %s has one of each", count,
                   text_plural(count),
                   result_get_flag(run->scene, "blocking") ? "block" : "winner");
}
