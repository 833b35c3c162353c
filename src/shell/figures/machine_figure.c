/* A machine as a state diagram. Graphviz is given only the sizes of the states and of the labels,
 * and gives back their places and the curves; so no name passes through it. The transitions from
 * one state to another share an arrow. */
#include <math.h>
#include <string.h>

#include "../report/graphviz.h"
#include "figures.h"
#include "sketch.h"

enum { MOST_STATES = 50, MOST_ARROWS = 150, MOST_OUTPUTS = 16, MOST_GUARDS = 6 };
enum { OUTPUT_COLUMNS = 56, GUARD_COLUMNS = 28, MOST_WRAPPED = 4 };
enum { PADDING = 9, NAME_HEIGHT = 22, GUARD_HEIGHT = 13, POINTS_PER_INCH = 72 };

static const struct pen PEN = {.colour = SKETCH_INK, .width = 1};

struct state_box {
    struct label name;
    text_list outputs;
    double width, height;
};

struct arrow {
    int from, to;
    int guard_count;
    text_list lines;
};

struct diagram {
    const struct machine *machine;
    struct state_box *states;
    LIST(struct arrow) arrows;
    bool has_numbers;
};

/* Adds the item at `index` of a list, of which `most` are shown. It takes over the text. */
static void add_item(text_list *lines, char *text, int index, int most, int columns)
{
    if (index < most) {
        const int first = lines->count;
        label_wrap(lines, text, columns, MOST_WRAPPED);
        /* Further lines are indented, or they would look like items. */
        for (int i = first + 1; i < lines->count; i++) {
            char *indented = text_format("    %s", lines->items[i]);
            free(lines->items[i]);
            lines->items[i] = indented;
        }
        free(text);
        return;
    }
    free(text);
    char *rest = text_format("… and %d more", index - most + 1);
    if (index > most)
        free(lines->items[--lines->count]);
    LIST_PUSH(*lines, rest);
}

static void add_state(struct diagram *self, int number)
{
    const struct machine *machine = self->machine;
    const struct machine_state *state = &machine->states.items[number];
    struct state_box *box = &self->states[number];
    box->name = label_name(names_at(&machine->state_names, number));
    for (int i = 0; i < state->outputs.count; i++)
        add_item(&box->outputs,
                 machine_output_text(machine, &state->outputs.items[i],
                                     names_count(&machine->agents) > 1),
                 i, MOST_OUTPUTS, OUTPUT_COLUMNS);
    box->width = 2 * PADDING + fmax(30, fmax(label_width(box->name.text, LABEL_SMALL),
                                             label_widest(&box->outputs, LABEL_SIZE)));
    box->height = NAME_HEIGHT + box->outputs.count * SKETCH_LINE_HEIGHT + 8;
}

static void add_arrows(struct diagram *self, int from)
{
    const struct machine_state *state = &self->machine->states.items[from];
    const int first = self->arrows.count;
    self->has_numbers |= state->transitions.count > 1;
    for (int i = 0; i < state->transitions.count; i++) {
        const struct machine_transition *move = &state->transitions.items[i];
        int found = first;
        while (found < self->arrows.count && self->arrows.items[found].to != move->next)
            found++;
        if (found == self->arrows.count)
            LIST_PUSH(self->arrows, (struct arrow){.from = from, .to = move->next});
        struct arrow *arrow = &self->arrows.items[found];
        const char *guard = move->guard ? move->guard->text : i > 0 ? "otherwise" : "always";
        add_item(&arrow->lines,
                 state->transitions.count > 1 ? text_format("%d. %s", i + 1, guard)
                                              : text_copy(guard),
                 arrow->guard_count++, MOST_GUARDS, GUARD_COLUMNS);
    }
}

static void diagram_free(struct diagram *self)
{
    for (int i = 0; i < self->machine->states.count; i++)
        text_list_clear(&self->states[i].outputs);
    for (int i = 0; i < self->arrows.count; i++)
        text_list_clear(&self->arrows.items[i].lines);
    free(self->states);
    free(self->arrows.items);
}

/* A new layout in Graphviz's JSON, or NULL. Its nodes are the states, and then the start's tail. */
static json_t *lay_out(const struct diagram *self, const char *direction, struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out,
            "digraph { rankdir=%s; nodesep=0.3; ranksep=0.4; edge [arrowsize=0.8];\n"
            "node [shape=box, style=rounded, fixedsize=true, label=\"\"];\n",
            direction);
    for (int i = 0; i < self->machine->states.count; i++)
        fprintf(out, "s%d [width=%.3f, height=%.3f];\n", i, self->states[i].width / POINTS_PER_INCH,
                self->states[i].height / POINTS_PER_INCH);
    fputs("start [shape=point, width=0.01]; {rank=source; start} start -> s0 [weight=100];\n", out);
    for (int i = 0; i < self->arrows.count; i++) {
        const struct arrow *arrow = &self->arrows.items[i];
        fprintf(out,
                "s%d -> s%d [arrow=%d, label=<<table border=\"0\" fixedsize=\"true\" "
                "width=\"%.0f\" height=\"%d\"><tr><td></td></tr></table>>];\n",
                arrow->from, arrow->to, i, label_widest(&arrow->lines, LABEL_SMALL) + 12,
                arrow->lines.count * GUARD_HEIGHT + 4);
    }
    fputs("}\n", out);
    char *graph = text_end(&builder);
    json_t *layout = graphviz_place(graph, error);
    free(graph);
    return layout;
}

/* Reads `x,y` and moves past it. Graphviz's y grows upwards. */
static struct spot read_spot(const char **text)
{
    char *end = NULL;
    struct spot spot = {.x = strtod(*text, &end)};
    if (*end == ',')
        spot.y = -strtod(end + 1, &end);
    *text = end + strcspn(end, " ");
    *text += strspn(*text, " ");
    return spot;
}

static struct spot spot_of(const json_t *object, const char *field)
{
    const char *text = result_get_text(object, field);
    return read_spot(&text);
}

/* `path` is the tip of the arrow as `e,x,y`, and then the controls of its curves. */
static bool draw_arrow(struct sketch *sketch, const char *path)
{
    if (!text_starts_with(path, "e,"))
        return false;
    path += 2;
    const struct spot tip = read_spot(&path);
    LIST(struct spot) controls = {0};
    while (*path)
        LIST_PUSH(controls, read_spot(&path));
    const bool is_curve = controls.count > 1 && controls.count % 3 == 1;
    if (is_curve) {
        const struct spot base = controls.items[controls.count - 1];
        const struct spot side = {(base.y - tip.y) / 3, (tip.x - base.x) / 3};
        const struct spot head[] = {
            tip, {base.x + side.x, base.y + side.y}, {base.x - side.x, base.y - side.y}};
        sketch_curve(sketch, PEN, controls.items, controls.count);
        sketch_polygon(sketch, PEN, SKETCH_INK, head, COUNT_OF(head));
    }
    free(controls.items);
    return is_curve;
}

static void draw_state(struct sketch *sketch, const struct state_box *state, struct spot centre)
{
    const struct svg_box box = {.left = centre.x - state->width / 2,
                                .top = centre.y - state->height / 2,
                                .width = state->width,
                                .height = state->height};
    const int count = state->outputs.count;
    sketch_box(sketch, (struct pen){.colour = SKETCH_INK, .width = 1.2},
               count ? "#f2f2f2" : "white", box, 7);
    sketch_text(sketch, (struct svg_text){.text = state->name.text,
                                          .x = centre.x,
                                          .y = box.top + (count ? 15 : 19),
                                          .anchor = SVG_MIDDLE,
                                          .size = LABEL_SMALL,
                                          .colour = SKETCH_GREY,
                                          .is_italic = true});
    const double rule = box.top + NAME_HEIGHT - 1;
    if (count > 0)
        sketch_line(sketch, (struct pen){.colour = SKETCH_GREY, .width = 0.5},
                    (const struct spot[]){{box.left, rule}, {box.left + box.width, rule}}, 2);
    for (int i = 0; i < count; i++) {
        /* SVG drops the blanks that begin a text. */
        const char *line = state->outputs.items[i];
        const int indent = (int)strspn(line, " ");
        const double left = box.left + PADDING + indent * label_width(" ", LABEL_SIZE);
        sketch_text(sketch, (struct svg_text){.text = line + indent,
                                              .x = count > 1 ? left : centre.x,
                                              .y = rule + (i + 1) * SKETCH_LINE_HEIGHT,
                                              .anchor = count > 1 ? SVG_START : SVG_MIDDLE});
    }
}

static void draw_guards(struct sketch *sketch, const text_list *lines, struct spot centre)
{
    const double top = centre.y - lines->count * GUARD_HEIGHT / 2.0;
    for (int i = 0; i < lines->count; i++)
        sketch_text(sketch, (struct svg_text){.text = lines->items[i],
                                              .x = centre.x,
                                              .y = top + (i + 1) * GUARD_HEIGHT - 3,
                                              .anchor = SVG_MIDDLE,
                                              .size = LABEL_SMALL});
}

/* A new sketch, or NULL. */
static struct sketch *draw(const struct diagram *self, const char *direction, struct error *error)
{
    json_t *layout = lay_out(self, direction, error);
    if (!layout)
        return NULL;
    struct sketch *sketch = sketch_new();
    const json_t *edges = json_object_get(layout, "edges");
    bool is_whole = (int)json_array_size(edges) == self->arrows.count + 1;
    for (size_t i = 0; is_whole && i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        double number = 0;
        is_whole = draw_arrow(sketch, result_get_text(edge, "pos"));
        if (text_to_number(result_get_text(edge, "arrow"), &number) && number >= 0 &&
            number < self->arrows.count)
            draw_guards(sketch, &self->arrows.items[(int)number].lines, spot_of(edge, "lp"));
    }
    sketch_clear_texts(sketch);
    const json_t *objects = json_object_get(layout, "objects");
    const size_t first = (size_t)result_get_number(layout, "_subgraph_cnt");
    for (int i = 0; i < self->machine->states.count; i++)
        draw_state(sketch, &self->states[i], spot_of(json_array_get(objects, first + i), "pos"));
    json_decref(layout);
    if (is_whole)
        return sketch;
    sketch_free(sketch);
    error_set(error, "Graphviz could not lay it out");
    return NULL;
}

/* It runs across the page unless that is too wide, and running down is narrower. */
static struct sketch *draw_to_fit(const struct diagram *self, struct error *error)
{
    struct sketch *across = draw(self, "LR", error);
    if (!across || sketch_bounds(across).width <= SKETCH_PAGE_WIDTH)
        return across;
    struct sketch *down = draw(self, "TB", error);
    const bool keeps_across = down && sketch_bounds(across).width <= sketch_bounds(down).width;
    sketch_free(keeps_across ? down : across);
    return keeps_across ? across : down;
}

static bool refuse(struct error *error, int most, const char *noun, int count)
{
    return error_set(
        error, "a figure of a machine has at most %d %s, and this has %d; a .dot file has no limit",
        most, noun, count);
}

bool machine_figure_write(FILE *out, const struct machine *machine, struct error *error)
{
    if (machine->states.count > MOST_STATES)
        return refuse(error, MOST_STATES, "states", machine->states.count);
    struct diagram diagram = {
        .machine = machine, .states = memory_new(machine->states.count, sizeof(struct state_box))};
    for (int i = 0; i < machine->states.count; i++) {
        add_state(&diagram, i);
        add_arrows(&diagram, i);
    }
    struct sketch *sketch = NULL;
    if (diagram.arrows.count > MOST_ARROWS)
        refuse(error, MOST_ARROWS, "arrows", diagram.arrows.count);
    else
        sketch = draw_to_fit(&diagram, error);
    const bool is_drawn = sketch != NULL;
    if (is_drawn && diagram.arrows.count > 0)
        sketch_legend(sketch, 0,
                      diagram.has_numbers
                          ? "It follows the first arrow whose guard holds, if any, and then acts."
                          : "It follows the arrow if its guard holds, and then acts.");
    if (is_drawn)
        sketch_finish(sketch, out, "");
    diagram_free(&diagram);
    return is_drawn;
}
