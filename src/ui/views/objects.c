/* The side pane: the session's objects, by group. */
#include "views.h"

/* A note that would take more is cut short on one. */
enum { NOTE_ROWS = 2 };

static int put_object(struct area area, int y, const json_t *object, bool with_notes)
{
    const bool current = result_get_flag(object, "current");
    const json_t *notes = json_object_get(object, "notes");
    area_print(area, 0, y++, current ? STYLE_STRONG : STYLE_PLAIN, "%c %s", current ? '*' : ' ',
               result_get_text(object, "name"));
    for (size_t i = 0; (with_notes || current) && i < json_array_size(notes); i++) {
        char *note = result_format_value(json_array_get(notes, i));
        const struct area rows = area_part(area, 3, y, area.width, NOTE_ROWS);
        const int needed = area_wrap(area_part(rows, 0, 0, rows.width, 0), 0, STYLE_PLAIN, note);
        if (needed <= NOTE_ROWS)
            area_wrap(rows, 0, STYLE_PLAIN, note);
        else
            area_put(rows, 0, 0, STYLE_PLAIN, note);
        y += needed <= NOTE_ROWS ? needed : 1;
        free(note);
    }
    return y;
}

static int put_objects(struct area area, int y, const json_t *objects, bool with_notes)
{
    const char *group = "";
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        if (!text_equal(group, result_get_text(object, "group"))) {
            group = result_get_text(object, "group");
            y += i > 0;
            area_put(area, 0, y++, STYLE_ACCENT, group);
        }
        y = put_object(area, y, object, with_notes);
    }
    return y;
}

void view_draw_objects(struct area area, const json_t *objects)
{
    const struct area nowhere = area_part(area, 0, 0, area.width, 0);
    const bool with_notes = put_objects(nowhere, 0, objects, true) <= area.height;
    const bool fits = put_objects(nowhere, 0, objects, with_notes) <= area.height;
    put_objects(area_part(area, 0, 0, area.width, area.height - !fits), 0, objects, with_notes);
    if (!fits)
        area_put(area, 0, area.height - 1, STYLE_FAINT, "`list` has more");
    if (json_array_size(objects) == 0)
        area_put(area, 0, 0, STYLE_FAINT, "Nothing is loaded.");
}
