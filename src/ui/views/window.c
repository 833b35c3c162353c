/* Scrolling. The last row of a window that is too short says how many rows are out of sight. */
#include "window.h"

#include <sys/param.h>

enum { WIDEST_ROW = 100000, LONGEST_PAGE = 1000000, COLUMNS_PER_MOTION = 16 };

void viewport_clear(struct viewport *viewport)
{
    free(viewport->unfolded.items);
    free(viewport->folded.items);
    *viewport = (struct viewport){0};
}

int window_room(struct area area, int rows)
{
    return rows > area.height && area.height > 1 ? area.height - 1 : area.height;
}

int window_travel(const struct viewport *viewport, int row, int rows, int page)
{
    const int steps[] = {[MOTION_UP] = -1,          [MOTION_DOWN] = 1,   [MOTION_PAGE_UP] = -page,
                         [MOTION_PAGE_DOWN] = page, [MOTION_TOP] = -row, [MOTION_BOTTOM] = rows};
    return MAX(0, MIN(rows - 1, row + steps[viewport->motion]));
}

static void put_note(struct area area, int y, int above, int below)
{
    int x = 0;
    if (above > 0)
        x = area_print(area, x, y, STYLE_FAINT, "%s %d more row%s above  ", sign_of("↑", "^"),
                       above, text_plural(above));
    if (below > 0)
        area_print(area, x, y, STYLE_FAINT, "%s %d more row%s below", sign_of("↓", "v"), below,
                   text_plural(below));
}

struct window window_open(struct area area, struct viewport *viewport, int rows, int anchor)
{
    const int room = window_room(area, rows);
    const int places = MAX(1, rows - room + 1);
    if (!viewport->is_moved)
        viewport->top = MAX(0, anchor - room + 1);
    viewport->top = window_travel(viewport, viewport->top, places, room);
    if (viewport->motion == MOTION_RIGHT && viewport->is_wide)
        viewport->left += COLUMNS_PER_MOTION;
    if (viewport->motion == MOTION_LEFT)
        viewport->left = MAX(0, viewport->left - COLUMNS_PER_MOTION);
    viewport->is_moved |= viewport->motion != MOTION_NONE;
    viewport->motion = MOTION_NONE;
    viewport->is_tall = rows > room;

    const int end = MIN(rows, viewport->top + room);
    if (rows > room)
        put_note(area, room, viewport->top, rows - end);
    return (struct window){.area = area_scrolled(area_part(area, 0, 0, area.width, room),
                                                 viewport->left, viewport->top, WIDEST_ROW, rows),
                           .first = viewport->top,
                           .end = end,
                           .height = MIN(rows, area.height)};
}

struct area window_for_measuring(struct area area)
{
    return area_scrolled(area_part(area, 0, 0, 0, 0), 0, 0, WIDEST_ROW, LONGEST_PAGE);
}

void window_draw_page(struct area area, const struct scene *scene,
                      int (*put)(struct area page, const struct scene *scene))
{
    const int rows =
        put(area_part(window_for_measuring(area), 0, 0, area.width, LONGEST_PAGE), scene);
    const struct window window = window_open(area, scene->viewport, rows, 0);
    put(area_part(window.area, 0, 0, area.width, rows), scene);
}
