/* Collects the elements of a figure in three layers: lines, then nodes, then texts. */
#include "sketch.h"

#include <assert.h>
#include <math.h>

enum { MARGIN = 8, CHORDS_PER_CURVE = 16, LEAST_LEGEND_WIDTH = 340 };

enum layer { LAYER_LINES, LAYER_NODES, LAYER_TEXTS, LAYER_COUNT };

struct segment {
    struct spot from, to;
    bool is_erased; /* where its label is */
    struct svg_box gap;
};

struct sketch {
    struct text_builder layers[LAYER_COUNT];
    struct spot least, most;
    LIST(struct svg_box) texts;
    LIST(struct segment) segments;
    struct svg_box legend; /* its height is 0 until it has an entry */
    struct spot next_entry;
};

/* The later colours of the palette are too pale for text in greyscale. */
const char *sketch_colour(int player)
{
    return player < 3 ? svg_colour(player) : SKETCH_INK;
}

struct sketch *sketch_new(void)
{
    struct sketch *self = memory_new(1, sizeof(*self));
    self->least = (struct spot){INFINITY, INFINITY};
    self->most = (struct spot){-INFINITY, -INFINITY};
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        text_begin(&self->layers[layer]);
    return self;
}

/* `out` may be NULL. */
static void end_layers(struct sketch *self, FILE *out)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        char *elements = text_end(&self->layers[layer]);
        if (out)
            fputs(elements, out);
        free(elements);
    }
    free(self->texts.items);
    free(self->segments.items);
    free(self);
}

void sketch_free(struct sketch *self)
{
    end_layers(self, NULL);
}

static void cover(struct sketch *self, struct svg_box box)
{
    self->least = (struct spot){fmin(self->least.x, box.left), fmin(self->least.y, box.top)};
    self->most = (struct spot){fmax(self->most.x, box.left + box.width),
                               fmax(self->most.y, box.top + box.height)};
}

static void add_segment(struct sketch *self, struct spot from, struct spot to)
{
    cover(self, (struct svg_box){.left = from.x, .top = from.y});
    cover(self, (struct svg_box){.left = to.x, .top = to.y});
    LIST_PUSH(self->segments, (struct segment){.from = from, .to = to});
}

static void end_shape(FILE *out, struct pen pen, const char *fill)
{
    fprintf(out, " fill=\"%s\"", fill ? fill : "none");
    if (pen.colour)
        fprintf(out, " stroke=\"%s\" stroke-width=\"%g\"", pen.colour, pen.width);
    fputs(pen.is_dashed ? " stroke-dasharray=\"4 3\"/>\n" : "/>\n", out);
}

static void write_path(FILE *out, char command, const struct spot *spots, int count, bool is_closed)
{
    fprintf(out, "<path d=\"M%.1f %.1f%c", spots[0].x, spots[0].y, command);
    for (int i = 1; i < count; i++)
        fprintf(out, "%s%.1f %.1f", i > 1 ? " " : "", spots[i].x, spots[i].y);
    fputs(is_closed ? "z\"" : "\"", out);
}

void sketch_line(struct sketch *self, struct pen pen, const struct spot *spots, int count)
{
    for (int i = 1; i < count; i++)
        add_segment(self, spots[i - 1], spots[i]);
    write_path(self->layers[LAYER_LINES].stream, 'L', spots, count, false);
    end_shape(self->layers[LAYER_LINES].stream, pen, NULL);
}

static struct spot along_curve(const struct spot *controls, double t)
{
    const double s = 1 - t;
    const double weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    struct spot spot = {0};
    for (int i = 0; i < COUNT_OF(weights); i++)
        spot =
            (struct spot){spot.x + weights[i] * controls[i].x, spot.y + weights[i] * controls[i].y};
    return spot;
}

void sketch_curve(struct sketch *self, struct pen pen, const struct spot *spots, int count)
{
    assert(count % 3 == 1);
    for (int i = 0; i + 3 < count; i += 3)
        for (int chord = 0; chord < CHORDS_PER_CURVE; chord++)
            add_segment(self, along_curve(spots + i, (double)chord / CHORDS_PER_CURVE),
                        along_curve(spots + i, (chord + 1.0) / CHORDS_PER_CURVE));
    write_path(self->layers[LAYER_LINES].stream, 'C', spots, count, false);
    end_shape(self->layers[LAYER_LINES].stream, pen, NULL);
}

void sketch_polygon(struct sketch *self, struct pen pen, const char *fill, const struct spot *spots,
                    int count)
{
    for (int i = 0; i < count; i++)
        add_segment(self, spots[i], spots[(i + 1) % count]);
    write_path(self->layers[LAYER_LINES].stream, 'L', spots, count, true);
    end_shape(self->layers[LAYER_LINES].stream, pen, fill);
}

static void write_box(FILE *out, struct svg_box box, double radius)
{
    fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"", box.left, box.top,
            box.width, box.height);
    if (radius > 0)
        fprintf(out, " rx=\"%g\"", radius);
}

void sketch_box(struct sketch *self, struct pen pen, const char *fill, struct svg_box box,
                double radius)
{
    cover(self, box);
    write_box(self->layers[LAYER_LINES].stream, box, radius);
    end_shape(self->layers[LAYER_LINES].stream, pen, fill);
}

void sketch_node(struct sketch *self, struct spot at, int player)
{
    FILE *out = self->layers[LAYER_NODES].stream;
    cover(self, (struct svg_box){.left = at.x - 6, .top = at.y - 6, .width = 12, .height = 12});
    if (player >= 0) {
        svg_write_mark(out, at.x, at.y, player, 1.5);
        return;
    }
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\"", at.x, at.y);
    end_shape(out, (struct pen){.colour = SKETCH_INK, .width = 1.2}, "white");
}

double sketch_text(struct sketch *self, struct svg_text text)
{
    const int size = text.size ? text.size : LABEL_SIZE;
    const double width = label_width(text.text, size);
    const double before = text.anchor == SVG_END      ? width
                          : text.anchor == SVG_MIDDLE ? width / 2
                                                      : 0;
    const struct svg_box box = {
        .left = text.x - before, .top = text.y - 0.78 * size, .width = width, .height = size};
    if (width == 0)
        return 0;
    cover(self, box);
    LIST_PUSH(self->texts, box);
    svg_write_text(self->layers[LAYER_TEXTS].stream, text);
    return width;
}

void sketch_erase(struct sketch *self, struct svg_box box)
{
    assert(self->segments.count > 0);
    struct segment *last = &self->segments.items[self->segments.count - 1];
    last->is_erased = true;
    last->gap = box;
    sketch_box(self, (struct pen){0}, "white", box, 0);
}

static bool boxes_meet(struct svg_box a, struct svg_box b, double slack)
{
    return a.left < b.left + b.width + slack && b.left < a.left + a.width + slack &&
           a.top < b.top + b.height && b.top < a.top + a.height;
}

/* By separating axes: they meet unless a side of the box, or the line itself, parts them. */
static bool crosses(const struct segment *line, struct svg_box box)
{
    const struct spot step = {line->to.x - line->from.x, line->to.y - line->from.y};
    const struct svg_box hull = {.left = fmin(line->from.x, line->to.x),
                                 .top = fmin(line->from.y, line->to.y),
                                 .width = fabs(step.x),
                                 .height = fabs(step.y)};
    if (!boxes_meet(hull, box, 1) || (line->is_erased && boxes_meet(line->gap, box, 0)))
        return false;
    const struct spot centre = {box.left + box.width / 2 - line->from.x,
                                box.top + box.height / 2 - line->from.y};
    return fabs(centre.x * step.y - centre.y * step.x) <
           (box.width / 2 + 2) * hull.height + box.height / 2 * hull.width;
}

static bool is_crossed(const struct sketch *self, struct svg_box box)
{
    for (int line = 0; line < self->segments.count; line++)
        if (crosses(&self->segments.items[line], box))
            return true;
    return false;
}

void sketch_clear_texts(struct sketch *self)
{
    for (int i = 0; i < self->texts.count; i++)
        if (is_crossed(self, self->texts.items[i]))
            sketch_box(self, (struct pen){0}, "white", self->texts.items[i], 0);
}

bool sketch_is_legible(const struct sketch *self)
{
    for (int i = 0; i < self->texts.count; i++) {
        for (int other = 0; other < i; other++)
            if (boxes_meet(self->texts.items[i], self->texts.items[other], 14))
                return false;
        if (is_crossed(self, self->texts.items[i]))
            return false;
    }
    return true;
}

struct svg_box sketch_bounds(const struct sketch *self)
{
    assert(self->least.x <= self->most.x);
    return (struct svg_box){.left = self->least.x,
                            .top = self->least.y,
                            .width = self->most.x - self->least.x,
                            .height = self->most.y - self->least.y};
}

struct spot sketch_legend(struct sketch *self, double room, const char *text)
{
    enum { ABOVE = 22, AFTER_SAMPLE = 5, BETWEEN = 16 };
    if (self->legend.height == 0) {
        self->legend = sketch_bounds(self);
        self->legend.width = fmax(self->legend.width, LEAST_LEGEND_WIDTH);
        self->next_entry = (struct spot){self->legend.left, self->most.y + ABOVE};
    }
    const double indent = room > 0 ? room + AFTER_SAMPLE : 0;
    const double width = indent + label_width(text, LABEL_SMALL);
    const bool fits =
        room > 0 && self->next_entry.x + width <= self->legend.left + self->legend.width;
    if (!fits && self->next_entry.x > self->legend.left)
        self->next_entry =
            (struct spot){self->legend.left, self->next_entry.y + SKETCH_LINE_HEIGHT};
    const struct spot at = self->next_entry;
    sketch_text(self, (struct svg_text){
                          .text = text, .x = at.x + indent, .y = at.y + 4, .size = LABEL_SMALL});
    self->next_entry.x += room > 0 ? width + BETWEEN : self->legend.width;
    return at;
}

void sketch_finish(struct sketch *self, FILE *out, const char *title)
{
    const struct svg_box bounds = sketch_bounds(self);
    const struct svg_box view = {.left = floor(bounds.left) - MARGIN,
                                 .top = floor(bounds.top) - MARGIN,
                                 .width = ceil(bounds.width) + 2 * MARGIN,
                                 .height = ceil(bounds.height) + 2 * MARGIN};
    svg_open(out, view, 1, SVG_FONT " font-size=\"%d\" stroke-linejoin=\"round\"", LABEL_SIZE);
    if (*title) {
        fputs("<title>", out);
        text_write_xml(out, title);
        fputs("</title>\n", out);
    }
    write_box(out, view, 0);
    end_shape(out, (struct pen){0}, "white");
    end_layers(self, out);
    svg_close(out);
}
