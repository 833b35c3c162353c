/* A machine: its states in a column, with a lane on the right for the arrows into each. */
#include "views.h"

enum { LANE_WIDTH = 2, MOST_LANES = 12 };

/* A row that joins a state's lane. */
struct wire {
    int x, y, state;
    bool arrives;
};

typedef LIST(struct wire) wire_list;

static int put_state(struct area area, int y, const json_t *state, bool is_current)
{
    const json_t *outputs = json_object_get(state, "outputs");
    const int x = area_print(area, 0, y, is_current ? STYLE_MARKED : STYLE_STRONG, "%c(%s)",
                             is_current ? '>' : ' ', result_get_text(state, "name"));
    for (size_t i = 1; i < json_array_size(outputs); i++)
        area_print(area, x, y + (int)i, STYLE_BEST, " %s",
                   json_string_value(json_array_get(outputs, i)));
    return json_array_size(outputs) == 0
               ? x
               : area_print(area, x, y, STYLE_BEST, " %s",
                            json_string_value(json_array_get(outputs, 0)));
}

static int output_rows(const json_t *state)
{
    const int outputs = (int)json_array_size(json_object_get(state, "outputs"));
    return outputs > 1 ? outputs : 1;
}

static int put_transition(struct area area, int y, const json_t *transition, bool is_first)
{
    int x = area_put(area, 4, y, STYLE_FAINT,
                     result_has(transition, "guard") ? "on "
                     : is_first                      ? "always"
                                                     : "else");
    x = area_put(area, x, y, STYLE_ACCENT, result_get_text(transition, "guard"));
    return area_print(area, x, y, STYLE_PLAIN, " to %s", result_get_text(transition, "name"));
}

static void put_lane(struct area area, int x, int state, const wire_list *wires)
{
    int top = INT32_MAX;
    int bottom = INT32_MIN;
    for (int i = 0; i < wires->count; i++) {
        const struct wire *wire = &wires->items[i];
        if (wire->state == state && wire->y < top)
            top = wire->y;
        if (wire->state == state && wire->y > bottom)
            bottom = wire->y;
    }
    for (int y = top; top < bottom && y <= bottom; y++)
        area_put(area, x, y, STYLE_FAINT, "|");
    for (int i = 0; top < bottom && i < wires->count; i++) {
        const struct wire *wire = &wires->items[i];
        if (wire->state != state)
            continue;
        area_repeat(area, wire->x + 1, wire->y, STYLE_FAINT, "-", x - wire->x - 1);
        area_put(area, wire->x + 1, wire->y, STYLE_FAINT, wire->arrives ? "<" : "-");
        area_put(area, x, wire->y, STYLE_FAINT, "+");
    }
}

static int rows_before(const json_t *states, long state)
{
    int rows = 0;
    for (long i = 0; i < state; i++)
        rows += output_rows(json_array_get(states, i)) +
                (int)json_array_size(json_object_get(json_array_get(states, i), "transitions"));
    return rows;
}

/* Outer lanes come first, so that inner ones are unbroken where wires cross them. */
void draw_machine(struct area area, const struct scene *scene)
{
    const json_t *states = json_object_get(scene->facts, "machine");
    const int count = (int)json_array_size(states);
    const long current = result_get_index(scene->facts, "state");
    const int lanes = count <= MOST_LANES && 3 * count * LANE_WIDTH < area.width ? count : 0;
    const struct area text =
        area_part(area, 0, 0, area.width - (lanes ? lanes * LANE_WIDTH + 3 : 0), area.height);
    /* The picture is moved up until the current state is in it. */
    const int overflow = current < count ? rows_before(states, current + 1) - area.height : 0;
    wire_list wires = {0};
    int y = overflow > 0 ? -overflow : 0;
    for (int state = 0; state < count; state++) {
        const json_t *transitions = json_object_get(json_array_get(states, state), "transitions");
        const int x = put_state(text, y, json_array_get(states, state), state == current);
        LIST_PUSH(wires, (struct wire){.x = x, .y = y, .state = state, .arrives = true});
        y += output_rows(json_array_get(states, state));
        for (size_t i = 0; i < json_array_size(transitions); i++, y++) {
            const json_t *transition = json_array_get(transitions, i);
            LIST_PUSH(wires, (struct wire){.x = put_transition(text, y, transition, i == 0),
                                           .y = y,
                                           .state = (int)result_get_index(transition, "next")});
        }
    }
    int widest = 0;
    for (int i = 0; i < wires.count; i++) {
        wires.items[i].x = wires.items[i].x < text.width ? wires.items[i].x : text.width;
        widest = wires.items[i].x > widest ? wires.items[i].x : widest;
    }
    for (int state = lanes - 1; state >= 0; state--)
        put_lane(area, widest + 3 + state * LANE_WIDTH, state, &wires);
    free(wires.items);
}
