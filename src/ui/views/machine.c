/* A machine as its table of transitions: a row for each state, and a column for each guard. One
 * that is too wide for that is listed, state by state. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "views.h"

enum { GUTTER = 2 };

struct guard {
    const char *text;
    int width;
};

typedef LIST(struct guard) guard_list;

static const char *guard_of(const json_t *transition)
{
    return result_has(transition, "guard") ? result_get_text(transition, "guard") : "otherwise";
}

/* The first column of a guard from a place on, or -1. */
static int find_guard(const guard_list *guards, int from, const char *text)
{
    for (int i = from; i < guards->count; i++)
        if (text_equal(guards->items[i].text, text))
            return i;
    return -1;
}

/* Guards are tried in order, so each state's must be in that order among the columns too. Returns
 * their total width, and gives up once that is beyond the room. */
static int choose_columns(guard_list *guards, const json_t *states, int room)
{
    int total = 0;
    for (size_t state = 0; state < json_array_size(states) && total <= room; state++) {
        const json_t *transitions = json_object_get(json_array_get(states, state), "transitions");
        int next = 0;
        for (size_t i = 0; i < json_array_size(transitions); i++) {
            const json_t *transition = json_array_get(transitions, i);
            int column = find_guard(guards, next, guard_of(transition));
            if (column < 0) {
                column = result_has(transition, "guard") ? next : guards->count;
                LIST_PUSH(*guards, (struct guard){0});
                memmove(guards->items + column + 1, guards->items + column,
                        (guards->count - column - 1) * sizeof(struct guard));
                guards->items[column] = (struct guard){.text = guard_of(transition)};
            }
            assert(guards->items);
            struct guard *guard = &guards->items[column];
            const int width =
                MAX(text_width(guard->text), text_width(result_get_text(transition, "name"))) +
                GUTTER;
            total += MAX(0, width - guard->width);
            guard->width = MAX(guard->width, width);
            next = column + 1;
        }
    }
    return total;
}

static const char *output_of(const json_t *state, size_t index)
{
    const char *text = json_string_value(json_array_get(json_object_get(state, "outputs"), index));
    return text ? text : "";
}

static int put_name(struct area area, int y, const json_t *state, bool is_current)
{
    return area_put(area, area_put(area, 0, y, STYLE_STRONG, is_current ? "> " : "  "), y,
                    is_current ? STYLE_MARKED : STYLE_STRONG, result_get_text(state, "name"));
}

static void put_transitions(struct area row, const json_t *state, const guard_list *guards)
{
    const json_t *transitions = json_object_get(state, "transitions");
    size_t next = 0;
    for (int column = 0, x = 0; column < guards->count; x += guards->items[column++].width) {
        const json_t *transition = json_array_get(transitions, next);
        if (transition && text_equal(guard_of(transition), guards->items[column].text)) {
            area_put(row, x, 0, STYLE_PLAIN, result_get_text(transition, "name"));
            next++;
        } else {
            area_put(row, x, 0, STYLE_FAINT, sign_of("·", "."));
        }
    }
}

/* Returns false, and puts nothing, if the table does not suit. */
static bool put_table(struct area area, const struct scene *scene, const json_t *states,
                      int current)
{
    const int count = (int)json_array_size(states);
    int names = text_width("state");
    int outputs = text_width("does");
    for (int i = 0; i < count; i++) {
        const json_t *state = json_array_get(states, i);
        if (*output_of(state, 1) || result_has(state, "omitted") ||
            result_has(state, "states_after"))
            return false;
        names = MAX(names, text_width(result_get_text(state, "name")));
        outputs = MAX(outputs, text_width(output_of(state, 0)));
    }
    const int does = 2 + names + GUTTER;
    const int left = does + outputs + 3;
    guard_list guards = {0};
    const int width = choose_columns(&guards, states, area.width - left);
    const bool suits = guards.count > 0 && left + width - GUTTER <= area.width;
    if (suits) {
        const struct window window =
            window_open(rows_from(area, 3), scene->viewport, count, current);
        area_put(area, left, 0, STYLE_FAINT, "next state, on the first of these that holds");
        area_put(area, 2, 1, STYLE_FAINT, "state");
        area_put(area, does, 1, STYLE_FAINT, "does");
        for (int column = 0, x = left; column < guards.count; x += guards.items[column++].width)
            area_put(area, x, 1, STYLE_ACCENT, guards.items[column].text);
        area_rule(area, 2, 2, STYLE_FAINT, left + width - GUTTER - 2);
        area_post(area, left - 2, 0, STYLE_FAINT, 3 + window.end - window.first);
        for (int y = window.first; y < window.end; y++) {
            put_name(window.area, y, json_array_get(states, y), y == current);
            area_put(window.area, does, y, STYLE_BEST, output_of(json_array_get(states, y), 0));
            put_transitions(area_part(window.area, left, y, width, 1), json_array_get(states, y),
                            &guards);
        }
    }
    free(guards.items);
    return suits;
}

/* An item of the outline is a state and one of its lines, of which the first is its name. */
enum { LINES_PER_STATE = 1000 };

struct listing {
    const json_t *states;
    int current;
};

static void list_lines(const void *source, int item, int_list *children)
{
    const json_t *state =
        json_array_get(((const struct listing *)source)->states, item / LINES_PER_STATE);
    const size_t count = json_array_size(json_object_get(state, "outputs")) +
                         json_array_size(json_object_get(state, "transitions")) +
                         result_has(state, "omitted");
    for (size_t line = 1; item % LINES_PER_STATE == 0 && line <= count && line < LINES_PER_STATE;
         line++)
        LIST_PUSH(*children, item + (int)line);
}

static double urgency(const void *source, int item)
{
    (void)source, (void)item;
    return INFINITY;
}

static void put_state(struct area row, const json_t *state, bool is_current, bool is_folded)
{
    int x = area_put(row, 0, 0, is_current ? STYLE_MARKED : STYLE_STRONG,
                     result_get_text(state, "name"));
    x = area_print(row, x, 0, STYLE_FAINT, "%s%s", is_current ? " (now)" : "",
                   is_folded ? sign_of(" ▸", " ...") : "");
    if (result_has(state, "states_after"))
        area_print(row, x, 0, STYLE_FAINT, "  (`show` has the %.0f states after this)",
                   result_get_number(state, "states_after"));
}

static void put_line(const void *source, struct area row, int item, bool is_folded)
{
    const struct listing *self = source;
    const json_t *state = json_array_get(self->states, item / LINES_PER_STATE);
    const json_t *transitions = json_object_get(state, "transitions");
    const size_t line = item % LINES_PER_STATE;
    const json_t *transition = json_array_get(transitions, line - 1);
    const char *output = output_of(state, line - 1 - json_array_size(transitions));
    if (line == 0) {
        put_state(row, state, item / LINES_PER_STATE == self->current, is_folded);
    } else if (transition) {
        int x = area_put(row, 0, 0, STYLE_FAINT,
                         result_has(transition, "guard") ? "on "
                         : line == 1                     ? "always"
                                                         : "otherwise");
        x = area_put(row, x, 0, STYLE_ACCENT, result_get_text(transition, "guard"));
        area_print(row, x, 0, STYLE_PLAIN, " %s %s", sign_of("→", "->"),
                   result_get_text(transition, "name"));
    } else if (*output) {
        area_put(row, area_put(row, 0, 0, STYLE_FAINT, "does "), 0, STYLE_BEST, output);
    } else {
        area_print(row, 0, 0, STYLE_FAINT, "(`show` has %.0f more lines)",
                   result_get_number(state, "omitted"));
    }
}

void draw_machine(struct area area, const struct scene *scene)
{
    const struct listing listing = {.states = json_object_get(scene->facts, "machine"),
                                    .current = (int)result_get_index(scene->facts, "state")};
    if (put_table(area, scene, listing.states, listing.current))
        return;
    struct outline outline = {.source = &listing,
                              .anchor = listing.current < (int)json_array_size(listing.states)
                                            ? MAX(0, listing.current)
                                            : 0,
                              .list_children = list_lines,
                              .urgency = urgency,
                              .put = put_line};
    for (size_t state = 0; state < json_array_size(listing.states); state++)
        LIST_PUSH(outline.roots, (int)state * LINES_PER_STATE);
    outline_draw(area, scene->viewport, &outline);
    free(outline.roots.items);
}
