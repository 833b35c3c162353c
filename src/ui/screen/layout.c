/* The layout of the full screen. From the top: the view, the transcript with the side pane, the
 * status line and the input. As the terminal shrinks, the side pane goes first and then the view.
 * What is drawn on an area without rows is only measured. */
#include "layout.h"

#include <string.h>

enum { SIDE_PANE_FROM = 100, VIEW_FROM = 14, ZOOMED_TRANSCRIPT = 2 };

static const char HORIZONTAL[] = "\u2500", VERTICAL[] = "\u2502";

struct cursor {
    int x, y;
};

/* Input breaks at any character. Returns where the first `length` bytes end. */
static struct cursor flow(struct area area, struct cursor at, enum style style, const char *text,
                          size_t length)
{
    for (const char *end = text + length; text < end;) {
        char *character = text_slice(text, text_character_size(text));
        if (at.x + text_width(character) > area.width)
            at = (struct cursor){0, at.y + 1};
        at.x = area_repeat(area, at.x, at.y, style, character, 1);
        text += strlen(character);
        free(character);
    }
    return at;
}

static struct cursor flow_input(struct area area, const struct layout *layout, int top,
                                size_t length)
{
    struct cursor at =
        flow(area, (struct cursor){0, top}, STYLE_ACCENT, layout->prompt, strlen(layout->prompt));
    at = flow(area, at, STYLE_PLAIN, layout->line, length);
    return at.x < area.width ? at : (struct cursor){0, at.y + 1};
}

/* Grows upwards with a long line, to a third of the screen. Returns its first row. */
static int draw_input(struct area screen, struct layout *layout)
{
    const struct area nowhere = area_part(screen, 0, 0, screen.width, 0);
    const struct cursor cursor = flow_input(nowhere, layout, 0, layout->point);
    const int needed = flow_input(nowhere, layout, 0, strlen(layout->line)).y + 1;
    const int most = screen.height >= 6 ? screen.height / 3 : 1;
    const int rows = needed < most ? needed : most;
    const int hidden = cursor.y < rows ? 0 : cursor.y - rows + 1;
    flow_input(area_part(screen, 0, screen.height - rows, screen.width, rows), layout, -hidden,
               strlen(layout->line));
    layout->cursor_x = cursor.x;
    layout->cursor_y = screen.height - rows + cursor.y - hidden;
    return screen.height - rows;
}

static const char *hints(const struct layout *layout, const json_t *overview)
{
    if (layout->activity != ACTIVITY_READING)
        return layout->activity == ACTIVITY_WORKING ? "Ctrl-C pauses" : "any key stops";
    if (layout->scroll > 0)
        return "scrolled up; PgDn returns";
    if (result_has(overview, "status"))
        return text_equal(result_get_text(overview, "status"), "done")
                   ? "F1 help  F6 back"
                   : "F5 continue  F6 back  F7 step";
    return "F1 help  Tab completes  PgUp scrolls";
}

static void draw_status(struct area area, const struct layout *layout, const json_t *overview)
{
    const bool reading = layout->activity == ACTIVITY_READING;
    const char *const parts[] = {result_get_text(overview, "current"),
                                 reading ? result_get_text(overview, "status") : "working",
                                 result_get_text(overview, "progress")};
    area_repeat(area, 0, 0, STYLE_MARKED, " ", area.width);
    int x = 1;
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i])
            x = area_print(area, x, 0, STYLE_MARKED, "%s%s", x > 1 ? " | " : "", parts[i]);
    if (layout->seconds >= 0.1)
        x = area_print(area, x, 0, STYLE_MARKED, " | %.1f s", layout->seconds);
    const int left = area.width - text_width(hints(layout, overview)) - 1;
    if (left > x + 1)
        area_put(area, left, 0, STYLE_MARKED, hints(layout, overview));
}

static void draw_tabs(struct area area, const json_t *overview)
{
    static const char keys[] = " F2 next view  F3 zoom ";
    const json_t *views = json_object_get(overview, "views");
    area_repeat(area, 0, 0, STYLE_FAINT, HORIZONTAL, area.width);
    int x = area_print(area, 1, 0, STYLE_STRONG, " %s: ", result_get_text(overview, "subject"));
    for (size_t i = 0; i < json_array_size(views); i++) {
        const char *name = json_string_value(json_array_get(views, i));
        const bool shown = text_equal(name, result_get_text(overview, "view"));
        x = area_print(area, x, 0, shown ? STYLE_ACCENT : STYLE_FAINT, shown ? "[%s] " : "%s ",
                       name);
    }
    if (x + (int)sizeof(keys) < area.width)
        area_put(area, area.width - (int)sizeof(keys), 0, STYLE_FAINT, keys);
}

static void draw_transcript(struct area area, struct layout *layout)
{
    static const enum style styles[] = {[CHANNEL_RESULT] = STYLE_PLAIN,
                                        [CHANNEL_ERROR] = STYLE_LOSING,
                                        [CHANNEL_GIVEN] = STYLE_STRONG,
                                        [CHANNEL_SCRIPTED] = STYLE_STRONG};
    const struct area nowhere = area_part(area, 0, 0, area.width, 0);
    const struct transcript_line *lines = NULL;
    const int count = shell_transcript(layout->session, &lines);
    int first = count;
    int rows = 0;
    while (first > 0 && rows < area.height + layout->scroll)
        rows = area_wrap(nowhere, rows, STYLE_PLAIN, lines[--first].text);
    const int hidden = rows > area.height ? rows - area.height : 0;
    layout->scroll = layout->scroll < hidden ? layout->scroll : hidden;
    layout->page_rows = area.height > 1 ? area.height - 1 : 1;
    for (int y = layout->scroll - hidden; first < count && y < area.height; first++)
        y = area_wrap(area, y, styles[lines[first].channel], lines[first].text);
}

static void draw_below_view(struct area area, struct layout *layout)
{
    const int side = area.width >= SIDE_PANE_FROM && !layout->zoomed ? area.width / 8 + 16 : 0;
    draw_transcript(area_part(area, 0, 0, area.width - side, area.height), layout);
    if (side == 0)
        return;
    for (int y = 0; y < area.height; y++)
        area_put(area, area.width - side, y, STYLE_FAINT, VERTICAL);
    shell_draw_objects(layout->session,
                       area_part(area, area.width - side + 2, 0, side, area.height));
}

static int view_rows(const struct layout *layout, const json_t *overview, int rows)
{
    if (!result_has(overview, "view"))
        return 0;
    if (layout->zoomed)
        return rows > ZOOMED_TRANSCRIPT + 1 ? rows - ZOOMED_TRANSCRIPT - 1 : 0;
    return rows < VIEW_FROM ? 0 : rows < 30 ? rows * 11 / 20 : rows / 2;
}

void layout_draw(struct canvas *canvas, struct layout *layout)
{
    const struct area screen = canvas_area(canvas);
    json_t *overview = shell_overview(layout->session);
    layout->status_row = draw_input(screen, layout) - 1;
    const int rows = view_rows(layout, overview, layout->status_row);
    if (rows > 0) {
        shell_draw_view(layout->session, area_part(screen, 1, 0, screen.width - 1, rows));
        draw_tabs(area_part(screen, 0, rows, screen.width, 1), overview);
    }
    const int top = rows > 0 ? rows + 1 : 0;
    draw_below_view(area_part(screen, 0, top, screen.width, layout->status_row - top), layout);
    if (layout->status_row >= 0)
        draw_status(area_part(screen, 0, layout->status_row, screen.width, 1), layout, overview);
    json_decref(overview);
}
