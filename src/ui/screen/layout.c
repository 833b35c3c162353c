/* The layout of the full screen. From the top: the view, the transcript with the side pane, the
 * status line and the input. As the terminal shrinks, the side pane goes first and then the view.
 * What is drawn on an area without rows is only measured. */
#include "layout.h"

#include <string.h>
#include <sys/param.h>

enum { SIDE_PANE_FROM = 100, VIEW_FROM = 14, ZOOMED_TRANSCRIPT = 2, LEAST_TRANSCRIPT = 3 };

static const char STEPPING_KEYS[] = "F5 continue  F6 back  F7 step";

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
    if (layout->is_browsing)
        return shell_viewport(layout->session)->is_outline ? "arrows move, fold  F4 leaves"
                                                           : "arrows scroll  F4 leaves";
    if (layout->scroll > 0)
        return "more below: PgDn";
    if (result_has(overview, "status"))
        return text_equal(result_get_text(overview, "status"), "done") ? "F1 help  F6 back"
                                                                       : STEPPING_KEYS;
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
    const char *hint = hints(layout, overview);
    if (text_equal(hint, STEPPING_KEYS) && area.width - text_width(hint) - 1 <= x + 1)
        hint = "F6 back  F7 step";
    const int left = area.width - text_width(hint) - 1;
    /* That the keys go elsewhere must always be said. */
    if (left > x + 1 || (layout->is_browsing && left > 1))
        area_print(area, left - 2, 0, STYLE_MARKED, "  %s ", hint);
}

/* The keys for the view, as many as fit from the first on. */
static void draw_keys(struct area area, int left, const struct layout *layout)
{
    const struct viewport *viewport = shell_viewport(layout->session);
    const bool is_shown = layout->view_rows > 0;
    const bool is_cut = is_shown && (viewport->is_tall || viewport->is_wide || viewport->left > 0);
    const char *const keys[] = {is_shown ? "F2 next view" : "F2 shows a view",
                                is_shown && viewport->is_outline ? "F4 fold"
                                : is_cut                         ? "F4 scroll"
                                                                 : NULL,
                                is_shown ? "F3 zoom" : NULL};
    int width = 0;
    int count = 0;
    for (; count < COUNT_OF(keys) &&
           left + width + (keys[count] ? text_width(keys[count]) + 4 : 0) <= area.width;
         count++)
        width += keys[count] ? text_width(keys[count]) + 2 : 0;
    for (int i = 0, x = area.width - width - 1; i < count; i++)
        if (keys[i])
            x = area_print(area, x, 0, STYLE_FAINT, " %s ", keys[i]);
}

static void draw_tabs(struct area area, const struct layout *layout, const json_t *overview)
{
    const json_t *views = json_object_get(overview, "views");
    area_rule(area, 0, 0, STYLE_FAINT, area.width);
    int x = area_print(area, 1, 0, STYLE_STRONG, " %s: ", result_get_text(overview, "subject"));
    for (size_t i = 0; i < json_array_size(views); i++) {
        const char *name = json_string_value(json_array_get(views, i));
        const bool is_shown =
            layout->view_rows > 0 && text_equal(name, result_get_text(overview, "view"));
        x = area_print(area, x, 0, is_shown ? STYLE_ACCENT : STYLE_FAINT,
                       is_shown ? "[%s] " : "%s ", name);
    }
    draw_keys(area, x, layout);
}

/* The lines as they are shown: those that the view covers shrink to one. */
struct scroll {
    const struct transcript_line *lines;
    int count;
    int first_covered, end_covered;
};

static struct scroll scroll_of(const struct layout *layout, const json_t *covers)
{
    struct scroll scroll = {.first_covered = (int)json_integer_value(json_array_get(covers, 0)),
                            .end_covered = (int)json_integer_value(json_array_get(covers, 1))};
    scroll.count = shell_transcript(layout->session, &scroll.lines);
    return scroll;
}

/* Returns the row after it. */
static int put_line(struct area area, int y, const struct scroll *scroll, int line)
{
    static const enum style styles[] = {[CHANNEL_RESULT] = STYLE_PLAIN,
                                        [CHANNEL_ERROR] = STYLE_LOSING,
                                        [CHANNEL_GIVEN] = STYLE_STRONG,
                                        [CHANNEL_SCRIPTED] = STYLE_STRONG};
    if (line < scroll->first_covered || line >= scroll->end_covered)
        return area_wrap(area, y, styles[scroll->lines[line].channel], scroll->lines[line].text);
    return line == scroll->first_covered ? area_wrap(area, y, STYLE_FAINT, "(shown above)") : y;
}

/* The rows of the latest answer with its command, or 0. */
static int answer_rows(const struct layout *layout, const struct scroll *scroll, struct area area)
{
    const struct area nowhere = area_part(area, 0, 0, area.width, 0);
    int rows = 0;
    for (int line = layout->answer_line; layout->has_answer && line < scroll->count; line++)
        rows = put_line(nowhere, rows, scroll, line);
    return rows;
}

static void draw_transcript(struct area area, struct layout *layout, const struct scroll *scroll)
{
    const struct area nowhere = area_part(area, 0, 0, area.width, 0);
    if (layout->seeks_answer && layout->activity == ACTIVITY_READING)
        layout->scroll = MAX(0, answer_rows(layout, scroll, area) - area.height);
    int first = scroll->count;
    int rows = 0;
    while (first > 0 && rows < area.height + layout->scroll)
        rows = put_line(nowhere, rows, scroll, --first);
    const int hidden = rows > area.height ? rows - area.height : 0;
    layout->scroll = MIN(layout->scroll, hidden);
    layout->page_rows = MAX(1, area.height - 1);
    for (int y = layout->scroll - hidden; first < scroll->count && y < area.height; first++)
        y = put_line(area, y, scroll, first);
}

static int side_width(struct area screen, const struct layout *layout)
{
    return screen.width >= SIDE_PANE_FROM && !layout->zoomed ? screen.width / 8 + 8 : 0;
}

/* The most rows that the view may have. It gives way to a long answer that is about something else,
 * and takes more if it is itself the answer. */
static int room_for_view(struct area screen, const struct layout *layout, const json_t *overview)
{
    const int rows = layout->status_row;
    if (!result_has(overview, "view"))
        return 0;
    if (layout->zoomed)
        return MAX(0, rows - ZOOMED_TRANSCRIPT - 1);
    if (rows < VIEW_FROM)
        return 0;
    const bool is_asked = result_get_flag(overview, "asked");
    const int usual = rows * 3 / 5;
    const struct scroll scroll = scroll_of(layout, json_object_get(overview, "covers"));
    const int spare =
        rows - 1 -
        answer_rows(layout, &scroll,
                    area_part(screen, 0, 0, screen.width - side_width(screen, layout), 0));
    if (spare >= usual)
        return is_asked && layout->has_answer && result_has(overview, "covers")
                   ? MIN(spare, rows - LEAST_TRANSCRIPT - 1)
                   : usual;
    if (is_asked || layout->is_browsing)
        return MAX(spare, rows / 2);
    return spare >= rows / 2 ? spare : 0;
}

void layout_draw(struct canvas *canvas, struct layout *layout)
{
    const struct area screen = canvas_area(canvas);
    json_t *overview = shell_overview(layout->session);
    layout->status_row = draw_input(screen, layout) - 1;
    layout->has_answer &= !result_get_flag(overview, "stepping") ||
                          !result_get_flag(overview, "asked") ||
                          layout->activity != ACTIVITY_READING;

    const struct area room =
        area_part(screen, 1, 0, screen.width - 1, room_for_view(screen, layout, overview));
    if (room.height > 0)
        shell_draw_view(layout->session, room);
    layout->view_rows = area_rows_used(room);
    const bool has_tabs =
        layout->view_rows > 0 || (json_array_size(json_object_get(overview, "views")) > 0 &&
                                  layout->status_row >= VIEW_FROM);
    if (has_tabs)
        draw_tabs(area_part(screen, 0, layout->view_rows, screen.width, 1), layout, overview);

    const int top = layout->view_rows + has_tabs;
    const int side = side_width(screen, layout);
    const struct area below = area_part(screen, 0, top, screen.width, layout->status_row - top);
    const struct scroll scroll =
        scroll_of(layout, layout->view_rows > 0 ? json_object_get(overview, "covers") : NULL);
    draw_transcript(area_part(below, 0, 0, below.width - side, below.height), layout, &scroll);
    if (side > 0) {
        area_post(below, below.width - side, 0, STYLE_FAINT, below.height);
        shell_draw_objects(layout->session,
                           area_part(below, below.width - side + 2, 0, side, below.height));
    }
    if (layout->status_row >= 0)
        draw_status(area_part(screen, 0, layout->status_row, screen.width, 1), layout, overview);
    json_decref(overview);
}
