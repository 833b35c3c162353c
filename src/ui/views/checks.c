/* A search's checks and cores as a grid: an event to a row and an agent to a column. Names that
 * are too long for columns get the rows instead. */
#include <ctype.h>

#include "views.h"

enum {
    NUMBER_WIDTH = 5,
    VERDICT_WIDTH = 8,
    TALLEST_NAME = 4,
    WIDEST_NAME = 44,
    PANEL_WIDTH = 44,
    PANEL_HEIGHT = 12,
};

struct grid {
    const struct run *run;
    struct names agents;
    int prefix;        /* letters with which all the names begin, which columns go without */
    int widest, total; /* of the names; the total has a blank after each */
    LIST(long) events;
};

/* What an event says of each agent. */
struct entry {
    struct set *members; /* NULL if they were too many to record */
    const char *sign, *word;
    enum style style;
};

static struct grid grid_new(const struct scene *scene)
{
    struct grid grid = {.run = scene->run};
    const json_t *agents = json_object_get(scene->facts, "agents");
    for (size_t i = 0; i < json_array_size(agents); i++) {
        const char *name = json_string_value(json_array_get(agents, i));
        const int width =
            text_width(names_at(&grid.agents, names_intern(&grid.agents, name ? name : "")));
        grid.widest = MAX(grid.widest, width);
        grid.total += width + 1;
    }
    for (int i = 0; i < names_count(&grid.agents); i++) {
        const char *name = names_at(&grid.agents, i);
        int shared = 0;
        while (isalpha((unsigned char)name[shared]) && isascii(name[shared]) && name[shared + 1] &&
               name[shared] == names_at(&grid.agents, 0)[shared])
            shared++;
        grid.prefix = i == 0 ? MIN(shared, NUMBER_WIDTH - 2) : MIN(grid.prefix, shared);
    }
    for (long number = grid.run->forgotten + 1; number <= grid.run->position; number++) {
        const char *kind = run_event_kind(grid.run, number);
        if (text_equal(kind, "check") || text_equal(kind, "core"))
            LIST_PUSH(grid.events, number);
    }
    return grid;
}

static struct entry entry_at(const struct grid *grid, int index)
{
    json_t *event = run_event(grid->run, grid->events.items[index]);
    const bool is_core = text_equal(result_get_text(event, "kind"), "core");
    const bool wins = result_get_flag(event, "winning");
    const struct entry entry = {
        .members =
            result_to_set(&grid->agents, json_object_get(event, is_core ? "core" : "coalition")),
        .sign = is_core ? sign_of("○", "o") : sign_of("■", "#"),
        .word = is_core ? "core" : verdict_word(grid->run, wins),
        .style = is_core ? STYLE_ACCENT
                 : wins  ? STYLE_WINNING
                         : STYLE_LOSING};
    json_decref(event);
    return entry;
}

static void put_cell(struct area area, int x, int y, const struct entry *entry, int agent)
{
    if (entry->members && set_has(entry->members, agent))
        area_put(area, x, y, entry->style, entry->sign);
    else
        area_put(area, x, y, STYLE_FAINT, sign_of("·", "."));
}

/* A character to a row, so that it ends on the area's last. */
static void put_downwards(struct area area, int x, enum style style, const char *text)
{
    for (int y = area.height - text_width(text); *text; text += text_character_size(text))
        area_repeat(area, x, y++, style, text, 1);
}

static void put_key(struct area area, const struct run *run)
{
    const bool blocking = result_get_flag(run->scene, "blocking");
    const int x =
        put_legend(area, 0, 0, STYLE_STRONG, sign_of("■", "#"), blocking ? "taken away" : "hired");
    put_legend(area, x, 0, STYLE_ACCENT, sign_of("○", "o"),
               blocking ? "every block needs one of these" : "every winner needs one of these");
}

/* The names are written across if they all fit so, and else downwards. */
static int put_by_rows(struct area area, struct viewport *viewport, const struct grid *grid)
{
    const int count = names_count(&grid->agents);
    const int room = area.width - NUMBER_WIDTH - VERDICT_WIDTH;
    const bool is_across = grid->total <= room;
    const int pitch = 2 * count <= room ? 2 : 1;
    const int heading = is_across ? 1 : grid->widest - grid->prefix;
    const int width = MIN(room, is_across ? grid->total : pitch * count + (pitch == 1));
    const struct area body = area_part(area, 0, heading, area.width, area.height - heading - 1);
    const struct window window =
        window_open(body, viewport, grid->events.count, grid->events.count - 1);
    const struct area cells = area_scrolled(area_part(area, NUMBER_WIDTH, 0, width, area.height),
                                            viewport->left, 0, window.area.width, area.height);
    for (int index = window.first - 1; index < window.end; index++) {
        const int y = heading + index - window.first;
        const struct entry entry = index < window.first ? (struct entry){0} : entry_at(grid, index);
        for (int agent = 0, x = 0; agent < count; agent++) {
            const char *name = names_at(&grid->agents, agent);
            if (entry.word)
                put_cell(cells, x + (is_across ? (text_width(name) - 1) / 2 : 0), y, &entry, agent);
            else if (is_across)
                area_put(cells, x, 0, STYLE_PLAIN, name);
            else
                put_downwards(area_part(cells, 0, 0, cells.width, heading), x, STYLE_PLAIN,
                              name + grid->prefix);
            x += is_across ? text_width(name) + 1 : pitch;
        }
        if (!entry.word)
            continue;
        area_print(area, 0, y, STYLE_FAINT, "%*ld", NUMBER_WIDTH - 1, grid->events.items[index]);
        area_put(area, NUMBER_WIDTH + width + 1, y, entry.style, entry.word);
        free(entry.members);
    }
    if (!is_across && grid->prefix > 0)
        area_print(area, NUMBER_WIDTH - 2 - grid->prefix, heading - 1, STYLE_PLAIN,
                   "%.*s:", grid->prefix, names_at(&grid->agents, 0));
    put_key(rows_from(area, heading + window.height), grid->run);
    return NUMBER_WIDTH + width + VERDICT_WIDTH;
}

/* The latest events that fit. */
static void put_by_columns(struct area area, struct viewport *viewport, const struct grid *grid)
{
    const int left = MIN(MIN(grid->widest, WIDEST_NAME), area.width / 2) + 2;
    const int pitch = text_width(verdict_word(grid->run, false)) + 2;
    const int first = MAX(0, grid->events.count - MAX(1, (area.width - left) / pitch));
    const struct area body = area_part(area, 0, 2, area.width, area.height - 3);
    const struct window window = window_open(body, viewport, names_count(&grid->agents), 0);
    if (first > 0)
        area_print(area_part(area, 0, 0, left - 1, 1), 0, 0, STYLE_FAINT, "%d earlier", first);
    for (int agent = window.first; agent < window.end; agent++)
        area_put(area_part(window.area, 0, agent, left - 2, 1), 0, 0, STYLE_PLAIN,
                 names_at(&grid->agents, agent));
    for (int index = first; index < grid->events.count; index++) {
        const struct entry entry = entry_at(grid, index);
        const int x = left + (index - first) * pitch;
        area_print(area, x, 0, STYLE_FAINT, "%ld", grid->events.items[index]);
        area_put(area, x, 1, entry.style, entry.word);
        for (int agent = window.first; agent < window.end; agent++)
            put_cell(window.area, x + 1, agent, &entry, agent);
        free(entry.members);
    }
    put_key(rows_from(area, 2 + window.height), grid->run);
}

void draw_checks(struct area area, const struct scene *scene)
{
    struct grid grid = grid_new(scene);
    const struct area body = rows_from(area, 1);
    put_standing(area, scene->run);
    if (!result_has(scene->facts, "agents")) {
        area_put(body, 0, 0, STYLE_FAINT, "There are too many agents for a grid.");
    } else if (grid.events.count == 0) {
        area_put(body, 0, 0, STYLE_FAINT,
                 run_at_end(scene->run) ? "No check was needed." : "No checks yet.");
    } else if (grid.widest - grid.prefix > TALLEST_NAME &&
               grid.total > area.width - NUMBER_WIDTH - VERDICT_WIDTH) {
        put_by_columns(body, scene->viewport, &grid);
    } else {
        const int left = MAX(put_by_rows(body, scene->viewport, &grid), PANEL_WIDTH) + 2;
        if (area.width - left >= PANEL_WIDTH && body.height >= PANEL_HEIGHT &&
            !result_get_flag(scene->facts, "deciding"))
            draw_bounds(area_part(body, left, 0, area.width, PANEL_HEIGHT), scene);
    }
    names_free(&grid.agents);
    free(grid.events.items);
}
