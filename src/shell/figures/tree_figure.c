/* The extensive form as a figure. Each subtree has a band of its own, and a node lies midway
 * between its first child and its last.
 *
 * The tree grows down the page, as in the textbooks, if some stretch of that layout is legible and
 * fits. Otherwise it grows across: every branch then has a level stretch of its own for its
 * labels, and the links of information sets keep to the forks, where there is no text. */
#include <math.h>

#include "entente/tree/profile.h"
#include "figures.h"
#include "outline.h"
#include "sketch.h"

enum {
    LEVEL_HEIGHT = 84,
    LINE = 14,
    CUT_SIZE = 16,
    FORK_WIDTH = 30,
    LANE_WIDTH = 9,
    MOST_LANES = 12,
    MOST_BRANCHES_DOWN = 3,
    PROBABILITY_GAP = 8
};

struct branch_style {
    struct pen pen;
    const char *text_colour, *meaning;
};

static const struct branch_style STYLES[BRANCH_USES] = {
    [BRANCH_PLAIN] = {.pen = {.colour = SKETCH_INK, .width = 1}},
    [BRANCH_PLAYED] = {.pen = {.colour = SKETCH_INK, .width = 2.8}, .meaning = "played"},
    [BRANCH_PLANNED] = {.pen = {.colour = SKETCH_INK, .width = 1.2},
                        .meaning = "chosen off the path of play"},
    [BRANCH_UNPLAYED] = {.pen = {.colour = "#b8b8b8", .width = 0.9},
                         .text_colour = SKETCH_FAINT,
                         .meaning = "not played"},
};

struct placement {
    struct spot at;
    double before, after; /* what its subtree takes on either side of it */
    double offset;        /* across the tree: from its parent, and at last from the root */
    int lane;             /* of the link to it; 0 is straight */
};

struct layout {
    const struct outline *outline;
    const struct vertex *vertices;
    struct placement *places;
    int count;
    struct sketch *sketch;
};

/* Sets the offsets, from the room that each vertex needs by itself. */
static void spread(struct layout *self)
{
    struct placement *places = self->places;
    for (int i = self->count - 1; i >= 0; i--) {
        const int first = self->vertices[i].first_child;
        const int last = first + self->vertices[i].child_count - 1;
        if (last < first)
            continue;
        places[first].offset = 0;
        for (int child = first + 1; child <= last; child++)
            places[child].offset =
                places[child - 1].offset + places[child - 1].after + places[child].before;
        const double half = places[last].offset / 2;
        for (int child = first; child <= last; child++)
            places[child].offset -= half;
        places[i].before = fmax(places[i].before, half + places[first].before);
        places[i].after = fmax(places[i].after, half + places[last].after);
    }
    places[0].offset = 0;
    for (int i = 1; i < self->count; i++)
        places[i].offset += places[self->vertices[i].parent].offset;
}

/* Whether a vertex has a link from another of its own level. */
static bool is_level(const struct layout *self, int number)
{
    const struct vertex *vertex = &self->vertices[number];
    return vertex->linked >= 0 && self->vertices[vertex->linked].level == vertex->level;
}

static double span_of(const struct layout *self, int link)
{
    return self->places[link].offset - self->places[self->vertices[link].linked].offset;
}

/* The lane must clear the nodes between its ends, and the links that have theirs already. */
static int lane_for(const struct layout *self, int link, int least)
{
    const double to = self->places[link].offset;
    const double from = to - span_of(self, link);
    unsigned taken = least > 0;
    for (int i = 0; i < self->count; i++) {
        const struct placement *other = &self->places[i];
        if (self->vertices[i].kind != VERTEX_MOVE ||
            self->vertices[i].level != self->vertices[link].level)
            continue;
        taken |= other->offset > from && other->offset < to;
        if (other->lane > 0 && other->offset > from && other->offset - span_of(self, i) < to)
            taken |= 1U << other->lane;
    }
    int lane = 0;
    while (lane < MOST_LANES && (taken >> lane & 1))
        lane++;
    return lane;
}

/* Short links come first, so that they lie within long ones. */
static void assign_lanes(struct layout *self, int least)
{
    for (int i = 0; i < self->count; i++)
        self->places[i].lane = is_level(self, i) ? -1 : 0;
    for (;;) {
        int next = -1;
        for (int i = 0; i < self->count; i++)
            if (self->places[i].lane < 0 && (next < 0 || span_of(self, i) < span_of(self, next)))
                next = i;
        if (next < 0)
            return;
        self->places[next].lane = lane_for(self, next, least);
    }
}

static struct spot moved(struct spot from, struct spot direction, double length)
{
    return (struct spot){from.x + length * direction.x, from.y + length * direction.y};
}

/* A link turns into its lane, follows it and turns back, so that the eye can tell it from those
 * beside it. `growth` is the direction in which the tree grows, and in which the lanes lie. */
static void draw_link(const struct layout *self, int number, struct spot growth)
{
    const struct spot from = self->places[self->vertices[number].linked].at;
    const struct spot to = self->places[number].at;
    const struct pen pen = {
        .colour = svg_colour(self->vertices[number].player), .width = 1.2, .is_dashed = true};
    if (!is_level(self, number)) {
        /* It bows, or else it might lie on the branch from one node to the other. */
        const struct spot step = {to.x - from.x, to.y - from.y};
        const struct spot side = {step.y, -step.x};
        const double bow =
            (side.x * growth.x + side.y * growth.y > 0 ? 34 : -34) / hypot(step.x, step.y);
        const struct spot curve[] = {from, moved(moved(from, step, 0.25), side, bow),
                                     moved(moved(to, step, -0.25), side, bow), to};
        sketch_curve(self->sketch, pen, curve, COUNT_OF(curve));
        return;
    }
    const struct spot along = {growth.y, growth.x};
    const int lane = self->places[number].lane;
    const double depth = lane ? lane * LANE_WIDTH + 4 : 0;
    const double turn = fmin(2 * depth + 8, span_of(self, number) / 2);
    const struct spot first = moved(from, growth, depth);
    const struct spot last = moved(to, growth, depth);
    const struct spot curves[] = {from,
                                  moved(moved(from, growth, depth * 0.6), along, turn / 4),
                                  moved(first, along, turn / 2),
                                  moved(first, along, turn),
                                  moved(first, along, turn),
                                  moved(last, along, -turn),
                                  moved(last, along, -turn),
                                  moved(last, along, -turn / 2),
                                  moved(moved(to, growth, depth * 0.6), along, -turn / 4),
                                  to};
    sketch_curve(self->sketch, pen, curves, COUNT_OF(curves));
}

static void draw_nodes(const struct layout *self, struct spot growth)
{
    for (int i = 0; i < self->count; i++) {
        const struct vertex *vertex = &self->vertices[i];
        const struct spot to = self->places[i].at;
        if (vertex->kind == VERTEX_MOVE)
            sketch_node(self->sketch, to, vertex->player);
        if (vertex->kind == VERTEX_CUT) {
            const struct spot base = moved(to, growth, CUT_SIZE);
            const struct spot side = {growth.y, growth.x};
            const struct spot corners[] = {to, moved(base, side, -7), moved(base, side, 7)};
            sketch_polygon(self->sketch, (struct pen){.colour = SKETCH_GREY, .width = 1}, "#eeeeee",
                           corners, 3);
        }
        if (vertex->linked >= 0)
            draw_link(self, i, growth);
    }
}

static struct svg_text name_text(const struct vertex *vertex, double x, double y,
                                 enum svg_anchor anchor)
{
    const bool is_player = vertex->kind == VERTEX_MOVE && vertex->player != TREE_CHANCE;
    return (struct svg_text){.text = vertex->name.text,
                             .x = x,
                             .y = y,
                             .anchor = anchor,
                             .size = LABEL_SMALL,
                             .colour = is_player ? sketch_colour(vertex->player) : SKETCH_GREY};
}

static struct svg_text set_text(const struct vertex *vertex, double x, double y,
                                enum svg_anchor anchor)
{
    return (struct svg_text){.text = vertex->set_name.text,
                             .x = x,
                             .y = y,
                             .anchor = anchor,
                             .size = LABEL_SMALL,
                             .colour = SKETCH_GREY,
                             .is_italic = true};
}

/* The labels of the outer branches lie beside them, and a middle branch is broken for its own. */
static void draw_branch_down(const struct layout *self, int number)
{
    const struct vertex *vertex = &self->vertices[number];
    const struct vertex *parent = &self->vertices[vertex->parent];
    const struct spot ends[] = {self->places[vertex->parent].at, self->places[number].at};
    sketch_line(self->sketch, STYLES[vertex->use].pen, ends, 2);
    const int lines = !!*vertex->action.text + !!*vertex->probability.text;
    const double drop = LEVEL_HEIGHT * 0.5 + lines * LINE / 2.0 - (lines > 1 ? 2 : 0);
    const double slope = (ends[1].x - ends[0].x) / (ends[1].y - ends[0].y);
    struct svg_text text = {.text = vertex->action.text,
                            .x = ends[0].x + slope * drop,
                            .y = ends[0].y + drop - 4 - (lines - 1) * LINE,
                            .colour = STYLES[vertex->use].text_colour};
    if (number == parent->first_child + parent->child_count - 1) {
        text.x += 5;
    } else if (number == parent->first_child) {
        text.x -= 5;
        text.anchor = SVG_END;
    } else if (lines > 0) {
        const double width = 4 + fmax(label_width(vertex->action.text, LABEL_SIZE),
                                      label_width(vertex->probability.text, LABEL_SIZE));
        text.x -= slope * lines * LINE / 2;
        text.anchor = SVG_MIDDLE;
        sketch_erase(self->sketch, (struct svg_box){.left = text.x - width / 2,
                                                    .top = text.y - 12,
                                                    .width = width,
                                                    .height = lines * LINE + 3});
    }
    text.y += sketch_text(self->sketch, text) > 0 ? LINE : 0;
    text.text = vertex->probability.text;
    text.is_italic = true;
    sketch_text(self->sketch, text);
}

/* A node is named on the side that its branch does not come from. */
static void name_down(const struct layout *self, int number)
{
    const struct vertex *vertex = &self->vertices[number];
    const struct spot at = self->places[number].at;
    for (int player = 0; player < vertex->payoffs.count; player++)
        sketch_text(self->sketch, (struct svg_text){.text = vertex->payoffs.items[player],
                                                    .x = at.x,
                                                    .y = at.y + 16 + player * LINE,
                                                    .anchor = SVG_MIDDLE,
                                                    .colour = sketch_colour(player)});
    if (vertex->kind == VERTEX_CUT)
        sketch_text(self->sketch, name_text(vertex, at.x, at.y + CUT_SIZE + LINE, SVG_MIDDLE));
    if (vertex->kind != VERTEX_MOVE)
        return;
    enum svg_anchor anchor = SVG_MIDDLE;
    struct spot spot = {at.x, at.y - 11};
    if (number > 0) {
        const bool is_left = at.x < self->places[vertex->parent].at.x - 1;
        anchor = is_left ? SVG_END : SVG_START;
        spot = (struct spot){at.x + (is_left ? -8 : 8), at.y - 6};
    }
    if (sketch_text(self->sketch, set_text(vertex, spot.x, spot.y, anchor)) > 0)
        spot.y -= LABEL_SMALL + 1;
    sketch_text(self->sketch, name_text(vertex, spot.x, spot.y, anchor));
}

/* An end of the tree goes one level further if a link would pass through its text. */
static int level_down(const struct layout *self, int number)
{
    const struct vertex *vertex = &self->vertices[number];
    const double offset = self->places[number].offset;
    for (int i = 0; vertex->kind != VERTEX_MOVE && i < self->count; i++)
        if (is_level(self, i) && self->vertices[i].level == vertex->level &&
            offset < self->places[i].offset && offset > self->places[i].offset - span_of(self, i))
            return vertex->level + 1;
    return vertex->level;
}

/* Returns false, with no sketch, if it is not legible within the width of a page. */
static bool draw_down(struct layout *self)
{
    for (int i = 0; i < self->count; i++) {
        const struct vertex *vertex = &self->vertices[i];
        if (vertex->child_count > MOST_BRANCHES_DOWN)
            return false;
        const double width = vertex->kind == VERTEX_CUT
                                 ? label_width(vertex->name.text, LABEL_SMALL)
                                 : label_widest(&vertex->payoffs, LABEL_SIZE);
        self->places[i].before = self->places[i].after = fmax(width + 10, 36) / 2;
    }
    spread(self);
    assign_lanes(self, 0);
    /* Few leaves are given room, since branches that are too steep look cramped. */
    const double breadth = self->places[0].before + self->places[0].after;
    for (int percent = breadth < 300 ? 170 : 100; percent * breadth <= 100.0 * SKETCH_PAGE_WIDTH;
         percent += 10) {
        self->sketch = sketch_new();
        for (int i = 0; i < self->count; i++) {
            self->places[i].at = (struct spot){self->places[i].offset * percent / 100,
                                               level_down(self, i) * LEVEL_HEIGHT};
            if (i > 0)
                draw_branch_down(self, i);
            name_down(self, i);
        }
        draw_nodes(self, (struct spot){.y = 1});
        if (sketch_is_legible(self->sketch))
            return true;
        sketch_free(self->sketch);
    }
    self->sketch = NULL;
    return false;
}

/* The length of the level stretch that leads to a vertex. */
static double stretch_of(const struct vertex *vertex)
{
    const double above = label_width(vertex->action.text, LABEL_SIZE) + PROBABILITY_GAP +
                         label_width(vertex->probability.text, LABEL_SIZE);
    if (vertex->kind != VERTEX_MOVE)
        return above + 8;
    return fmax(above, label_width(vertex->name.text, LABEL_SMALL) + 4 +
                           label_width(vertex->set_name.text, LABEL_SMALL)) +
           14;
}

struct column {
    double fork, stretch; /* the widths of its two parts */
    double x;             /* of its nodes, at its right */
};

/* All the ends of the tree are at the last level. The caller frees the columns. */
static struct column *measure_columns(const struct layout *self)
{
    const int count = self->outline->level_count;
    struct column *columns = memory_new(count + 1, sizeof(*columns));
    for (int i = 0; i < self->count; i++) {
        const struct vertex *vertex = &self->vertices[i];
        const int first = i ? self->vertices[vertex->parent].level + 1 : 0;
        columns[first].stretch = fmax(columns[first].stretch, stretch_of(vertex));
        if (vertex->kind != VERTEX_MOVE)
            continue;
        struct column *own = &columns[vertex->level];
        own->stretch = fmax(own->stretch, stretch_of(vertex));
        const double reach = self->places[i].offset - self->places[vertex->first_child].offset;
        own[1].fork = fmax(own[1].fork,
                           fmax(FORK_WIDTH + reach / 8, (self->places[i].lane + 2) * LANE_WIDTH));
    }
    for (int level = 1; level < count; level++)
        columns[level].x = columns[level - 1].x + columns[level].fork + columns[level].stretch;
    return columns;
}

static void draw_branch_across(const struct layout *self, int number, const struct column *column)
{
    const struct vertex *vertex = &self->vertices[number];
    const struct spot to = self->places[number].at;
    const struct spot bend = {column->x - column->stretch, to.y};
    const struct spot path[] = {self->places[vertex->parent].at, bend, to};
    sketch_line(self->sketch, STYLES[vertex->use].pen, path, COUNT_OF(path));
    struct svg_text text = {.text = vertex->action.text,
                            .x = bend.x + 4,
                            .y = to.y - 5,
                            .colour = STYLES[vertex->use].text_colour};
    const double width = sketch_text(self->sketch, text);
    text.x += width > 0 ? width + PROBABILITY_GAP : 0;
    text.text = vertex->probability.text;
    text.is_italic = true;
    sketch_text(self->sketch, text);
}

/* Each player has a column, under its name. */
static void draw_payoffs_across(const struct layout *self, double left)
{
    const struct tree *tree = self->outline->tree;
    for (int player = 0; player < tree->players.count; player++) {
        const struct label name = label_player(&tree->agents, player);
        double width = 0;
        for (int i = 0; i < self->count; i++)
            if (self->vertices[i].kind == VERTEX_LEAF)
                width =
                    fmax(width, label_width(self->vertices[i].payoffs.items[player], LABEL_SIZE));
        if (width == 0)
            return;
        const double room = fmax(width, label_width(name.text, LABEL_SMALL));
        const double middle = left + 10 + room / 2;
        sketch_text(self->sketch, (struct svg_text){.text = name.text,
                                                    .x = middle,
                                                    .y = -self->places[0].before,
                                                    .anchor = SVG_MIDDLE,
                                                    .size = LABEL_SMALL,
                                                    .colour = sketch_colour(player)});
        for (int i = 0; i < self->count; i++)
            if (self->vertices[i].kind == VERTEX_LEAF)
                sketch_text(self->sketch,
                            (struct svg_text){.text = self->vertices[i].payoffs.items[player],
                                              .x = middle + width / 2,
                                              .y = self->places[i].at.y + 4.5,
                                              .anchor = SVG_END,
                                              .colour = sketch_colour(player)});
        left += 10 + room;
    }
}

static void draw_across(struct layout *self)
{
    for (int i = 0; i < self->count; i++) {
        self->places[i].before = 18;
        self->places[i].after = self->vertices[i].kind == VERTEX_MOVE ? 18 : 3;
    }
    spread(self);
    assign_lanes(self, 1);
    struct column *columns = measure_columns(self);
    const double right = columns[self->outline->level_count - 1].x;
    double cut_width = 0;
    self->sketch = sketch_new();
    for (int i = 0; i < self->count; i++) {
        const struct vertex *vertex = &self->vertices[i];
        const struct spot at = {vertex->kind == VERTEX_MOVE ? columns[vertex->level].x : right,
                                self->places[i].offset};
        self->places[i].at = at;
        if (i > 0)
            draw_branch_across(self, i, &columns[self->vertices[vertex->parent].level + 1]);
        if (vertex->kind == VERTEX_CUT)
            cut_width =
                fmax(cut_width, CUT_SIZE + 5 +
                                    sketch_text(self->sketch, name_text(vertex, at.x + CUT_SIZE + 5,
                                                                        at.y + 4, SVG_START)));
        if (vertex->kind != VERTEX_MOVE)
            continue;
        const double y = at.y + (i > 0 ? LINE : 4);
        const double width = sketch_text(self->sketch, set_text(vertex, at.x - 9, y, SVG_END));
        sketch_text(self->sketch,
                    name_text(vertex, at.x - 9 - (width > 0 ? width + 4 : 0), y, SVG_END));
    }
    draw_nodes(self, (struct spot){.x = 1});
    sketch_clear_texts(self->sketch);
    draw_payoffs_across(self, right + cut_width);
    free(columns);
}

static void explain_pen(struct sketch *sketch, struct pen pen, const char *meaning)
{
    const struct spot at = sketch_legend(sketch, 18, meaning);
    sketch_line(sketch, pen, (const struct spot[]){at, {at.x + 18, at.y}}, 2);
}

/* Where terms cancel, what is left is rounding error in proportion to the player's payoffs. */
static double without_noise(const struct tree *tree, int player, double expected)
{
    double largest = 0;
    for (int i = player; i < tree->payoffs.count; i += tree->players.count)
        largest = fmax(largest, fabs(tree->payoffs.items[i].value));
    return fabs(expected) < 1e-13 * largest ? 0 : expected;
}

/* Only what has been checked is called an equilibrium: the strategies may be any. */
static void explain_profile(struct sketch *sketch, const struct tree *tree, const double *profile)
{
    double payoffs[TREE_MAX_PLAYERS];
    profile_payoffs(tree, profile, payoffs);
    bool is_equilibrium = tree->forgetful_set < 0;
    for (int player = 0; is_equilibrium && player < tree->players.count; player++)
        is_equilibrium =
            profile_gain(profile_best_payoff(tree, profile, player), payoffs[player]) == 0;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%s with expected payoffs (",
            is_equilibrium ? "A Nash equilibrium" : "Strategies");
    for (int player = 0; player < tree->players.count; player++)
        fprintf(out, "%s%s", player ? ", " : "",
                label_payoff(without_noise(tree, player, payoffs[player])).text);
    fputs(").", out);
    char *caption = text_end(&builder);
    sketch_legend(sketch, 0, caption);
    free(caption);
}

static void draw_legend(struct sketch *sketch, const struct outline *outline)
{
    const struct tree *tree = outline->tree;
    bool has_use[BRANCH_USES] = {0};
    bool has_chance = false;
    bool has_links = false;
    for (int i = 0; i < outline->vertices.count; i++) {
        const struct vertex *vertex = &outline->vertices.items[i];
        has_use[vertex->use] = true;
        has_chance |= vertex->kind == VERTEX_MOVE && vertex->player == TREE_CHANCE;
        has_links |= vertex->linked >= 0;
    }
    for (int i = 0; i < tree->players.count + has_chance; i++) {
        const int player = i < tree->players.count ? i : TREE_CHANCE;
        const struct spot at = sketch_legend(sketch, 11, label_player(&tree->agents, player).text);
        sketch_node(sketch, (struct spot){at.x + 5, at.y}, player);
    }
    if (has_links)
        explain_pen(sketch, (struct pen){.colour = SKETCH_GREY, .width = 1.2, .is_dashed = true},
                    "information set");
    for (int use = BRANCH_PLAYED; use < BRANCH_USES; use++)
        if (has_use[use])
            explain_pen(sketch, STYLES[use].pen, STYLES[use].meaning);
    if (outline->profile)
        explain_profile(sketch, tree, outline->profile);
    if (outline->shown_nodes == tree->nodes.count)
        return;
    char *note = text_format("Cut to %d of %d nodes. A grey triangle stands for what is left out.",
                             outline->shown_nodes, tree->nodes.count);
    sketch_legend(sketch, 0, note);
    free(note);
}

void tree_figure_write(FILE *out, const struct tree *tree, const json_t *strategies)
{
    struct outline outline = outline_new(tree, strategies);
    struct layout layout = {.outline = &outline,
                            .vertices = outline.vertices.items,
                            .count = outline.vertices.count,
                            .places = memory_new(outline.vertices.count, sizeof(struct placement))};
    if (!draw_down(&layout))
        draw_across(&layout);
    draw_legend(layout.sketch, &outline);
    sketch_finish(layout.sketch, out, tree_text(tree, tree->title));
    free(layout.places);
    outline_free(&outline);
}
