/* A Tileworld with what its agents are about, and the course of an evolution. */
#include <ctype.h>
#include <math.h>

#include "entente/base/scanner.h"
#include "views.h"

enum { AXIS_WIDTH = 7, NOTES_WIDTH = 36 };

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
                     (char[]){signs[column], 0});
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

void draw_board(struct area area, const struct scene *scene)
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
    x = put_legend(notes, x, y + 1, STYLE_PLAIN, "#", "wall");
    if (result_has(json_array_get(team, 0), "mode"))
        put_legend(notes, x, y + 1, STYLE_STRONG, "[ ]", "target");
    json_decref(tick);
}

static void put_fitness(struct area area, const struct run *run)
{
    const int columns = area.width - AXIS_WIDTH - 1;
    if (columns < 1 || area.height < 2)
        return;
    double *best = sample_field(run, "best", columns);
    double *mean = sample_field(run, "mean", columns);
    const double most = fmax(best[columns - 1], 1);
    double least = 0;
    for (int i = 0; i < columns; i++)
        least = fmin(least, mean[i]);
    put_axis(area_part(area, 0, 0, AXIS_WIDTH + 1, area.height), floor(least), ceil(most));
    for (int i = 0; i < columns; i++) {
        area_put(area, AXIS_WIDTH + 1 + i, chart_row(mean[i], least, most, area.height),
                 STYLE_ACCENT, ".");
        area_put(area, AXIS_WIDTH + 1 + i, chart_row(best[i], least, most, area.height), STYLE_BEST,
                 "*");
    }
    free(best);
    free(mean);
}

/* Only a generation that improves has a program. */
static void put_programs(struct area area, const struct run *run)
{
    for (long number = run->position; number > run->forgotten; number--) {
        json_t *event = run_event(run, number);
        struct line_reader lines = {.rest = result_get_text(event, "program")};
        const bool has_program = *lines.rest;
        for (int y = 0; line_reader_next(&lines);)
            y = area_wrap(area, y, STYLE_PLAIN, lines.place.text);
        line_reader_free(&lines);
        json_decref(event);
        if (has_program)
            return;
    }
}

void draw_evolution(struct area area, const struct scene *scene)
{
    const int chart = (area.height - 1) / 2;
    json_t *event = run_event(scene->run, scene->run->position);
    area_put(area, 0, 0, STYLE_STRONG,
             result_has(event, "text") ? result_get_text(event, "text") : "No generation yet");
    put_fitness(area_part(area, 0, 1, area.width, chart), scene->run);
    put_legend(area, put_legend(area, 0, chart + 1, STYLE_BEST, "*", "best"), chart + 1,
               STYLE_ACCENT, ".", "mean");
    put_programs(area_part(area, 0, chart + 2, area.width, area.height), scene->run);
    json_decref(event);
}
