/* An outline whose items fold and unfold. Only the items in its rows are ever visited, so the
 * hierarchy may be of any size. */
#include <assert.h>
#include <math.h>
#include <sys/param.h>

#include "entente/base/heap.h"
#include "entente/base/map.h"
#include "window.h"

enum { INDENT = 3, MARGIN = 2 };

struct row {
    int item, depth;
    int parent; /* a row, or -1 */
    bool is_folded, is_unfolded;
    bool has_next; /* the line from its parent goes on below it */
};

typedef LIST(struct row) row_list;

static int_list children_of(const struct outline *outline, int item)
{
    int_list children = {0};
    outline->list_children(outline->source, item, &children);
    return children;
}

static void consider(heap *queue, const struct outline *outline, const int_list *items, int *count)
{
    for (int i = 0; i < items->count; i++) {
        const double urgency = outline->urgency(outline->source, items->items[i]);
        if (urgency > 0)
            heap_push(queue, (struct heap_entry){.key = isinf(urgency) ? INT64_MIN
                                                                       : -llround(urgency * 1e12),
                                                 .tie = *count,
                                                 .item = items->items[i]});
        ++*count;
    }
}

/* The items that are unfolded unless the user folds them. */
static struct map choose_unfolded(const struct outline *outline, int room)
{
    struct map unfolded = {0};
    heap queue = {0};
    int rows = 0;
    consider(&queue, outline, &outline->roots, &rows);
    while (queue.count > 0) {
        const struct heap_entry next = heap_pop(&queue);
        if (next.key != INT64_MIN && rows >= room)
            break;
        const int_list children = children_of(outline, next.item);
        if (next.key == INT64_MIN || rows + children.count <= room) {
            map_intern(&unfolded, next.item, 0);
            consider(&queue, outline, &children, &rows);
        }
        free(children.items);
    }
    free(queue.items);
    return unfolded;
}

static int place_of(const int_list *items, int item)
{
    for (int i = 0; i < items->count; i++)
        if (items->items[i] == item)
            return i;
    return -1;
}

/* In preorder. The stack stands in for recursion, as an outline may be very deep. */
static row_list list_rows(const struct outline *outline, const struct viewport *viewport,
                          const struct map *unfolded)
{
    row_list rows = {0};
    row_list stack = {0};
    for (int i = outline->roots.count - 1; i >= 0; i--)
        LIST_PUSH(stack, (struct row){.item = outline->roots.items[i],
                                      .parent = -1,
                                      .has_next = i + 1 < outline->chained});
    while (stack.count > 0) {
        struct row row = stack.items[--stack.count];
        const int_list children = children_of(outline, row.item);
        row.is_unfolded =
            children.count > 0 && place_of(&viewport->folded, row.item) < 0 &&
            (map_find(unfolded, row.item) >= 0 || place_of(&viewport->unfolded, row.item) >= 0);
        row.is_folded = children.count > 0 && !row.is_unfolded;
        for (int i = children.count - 1; row.is_unfolded && i >= 0; i--)
            LIST_PUSH(stack, (struct row){.item = children.items[i],
                                          .depth = row.depth + 1,
                                          .parent = rows.count,
                                          .has_next = i + 1 < children.count ||
                                                      (row.parent < 0 && row.has_next)});
        LIST_PUSH(rows, row);
        free(children.items);
    }
    free(stack.items);
    return rows;
}

static void move_item(int item, int_list *from, int_list *to)
{
    const int place = place_of(from, item);
    if (place >= 0)
        from->items[place] = from->items[--from->count];
    LIST_PUSH(*to, item);
}

/* Carries out a motion on the cursor's row, and leaves to the window only one that scrolls
 * sideways. Returns whether the rows have changed. */
static bool act(struct viewport *viewport, const row_list *rows, int page)
{
    viewport->cursor = window_travel(viewport, viewport->cursor, rows->count, page);
    assert(rows->items);
    const struct row *row = &rows->items[viewport->cursor];
    const enum motion motion = viewport->motion;
    if ((motion == MOTION_LEFT && viewport->left > 0) ||
        (motion == MOTION_RIGHT && !row->is_folded))
        return false;
    viewport->motion = MOTION_NONE;
    if (row->is_folded && (motion == MOTION_RIGHT || motion == MOTION_TOGGLE)) {
        move_item(row->item, &viewport->folded, &viewport->unfolded);
        return true;
    }
    if (row->is_unfolded && (motion == MOTION_LEFT || motion == MOTION_TOGGLE)) {
        move_item(row->item, &viewport->unfolded, &viewport->folded);
        return true;
    }
    if (motion == MOTION_LEFT && row->parent >= 0)
        viewport->cursor = row->parent;
    return false;
}

static void put_row(struct area area, const struct outline *outline, const row_list *rows, int y,
                    int indent)
{
    assert(rows->items);
    const struct row *row = &rows->items[y];
    for (const struct row *above = row; above->parent >= 0; above = &rows->items[above->parent]) {
        const bool is_chain = above->depth == 1 && rows->items[above->parent].has_next;
        const int x = indent + (above->depth - 1) * INDENT;
        if (above == row)
            area_put(area, x, y, STYLE_FAINT,
                     row->has_next ? sign_of("├─", "|-") : sign_of("└─", "`-"));
        else if (above->has_next)
            area_put(area, x, y, STYLE_FAINT, sign_of("│", "|"));
        if (is_chain)
            area_put(area, x, y, STYLE_STRONG, sign_of(above == row ? "┠" : "┃", "#"));
    }
    outline->put(outline->source, area_part(area, indent + row->depth * INDENT, y, area.width, 1),
                 row->item, row->is_folded);
}

/* The last row that belongs to the root that is to be in sight. */
static int anchor_row(const struct outline *outline, const row_list *rows, int room)
{
    int y = 0;
    for (int roots = -1; y < rows->count; y++)
        if (rows->items[y].parent < 0 && ++roots == outline->anchor)
            break;
    const int first = y;
    while (y + 1 < rows->count && y + 1 < first + room && rows->items[y + 1].parent >= 0)
        y++;
    return y;
}

int outline_draw(struct area area, struct viewport *viewport, const struct outline *outline)
{
    if (outline->roots.count == 0)
        return 0;
    struct map unfolded = choose_unfolded(outline, area.height);
    row_list rows = list_rows(outline, viewport, &unfolded);
    /* The cursor appears with the first key, at the top of what is in sight. */
    if (!viewport->is_moved && viewport->motion != MOTION_NONE) {
        viewport->cursor = viewport->top;
        viewport->is_moved = true;
    }
    if (act(viewport, &rows, window_room(area, rows.count))) {
        free(rows.items);
        rows = list_rows(outline, viewport, &unfolded);
    }
    const int room = window_room(area, rows.count);
    viewport->top = MIN(viewport->cursor, MAX(viewport->top, viewport->cursor - room + 1));
    viewport->is_outline = true;

    const struct window window =
        window_open(area, viewport, rows.count, anchor_row(outline, &rows, room));
    for (int y = window.first; y < window.end; y++)
        put_row(window.area, outline, &rows, y, viewport->is_moved ? MARGIN : 0);
    if (viewport->is_moved)
        area_put(window.area, viewport->left, viewport->cursor, STYLE_MARKED, ">");
    free(rows.items);
    map_free(&unfolded);
    return window.height;
}
