/* A game's graph or circuit as an outline. The marked play runs down the left, and the rest hangs
 * from it as a spanning tree. An arrow to a node that has its place elsewhere only names it. */
#include <math.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/formats/drawing.h"
#include "views.h"

enum { UNPLACED = -1, LONGEST_POSITION = 40 };

/* What the user is looking for, and so what is unfolded first. */
static const unsigned NOTABLE = MARK_BLOCK | MARK_CORE | MARK_BARRICADE | MARK_HERE;

/* The items of the outline are the nodes, for its roots, and after them the arrows. */
struct spread {
    const struct drawing *drawing;
    struct adjacency arrows;
    int *items;   /* at which each node has its place, or UNPLACED */
    int *entries; /* the arrow by which each is reached there, or -1 */
    int *depths;
    unsigned *marks_below;
    bool has_route;
    int_list order; /* of the nodes that have a place */
};

static void place(struct spread *self, int node, int arrow, bool is_root)
{
    self->items[node] = is_root ? node : self->drawing->nodes.count + arrow;
    self->entries[node] = arrow;
    self->depths[node] = is_root ? 0 : self->depths[self->drawing->edges.items[arrow].from] + 1;
    LIST_PUSH(self->order, node);
}

/* As far as the play goes without coming back. Returns how many positions that is. */
static int place_route(struct spread *self)
{
    const struct drawing *drawing = self->drawing;
    for (int node = 0; node < drawing->nodes.count && self->order.count == 0; node++)
        if (drawing->nodes.items[node].is_start && drawing->nodes.items[node].marks & MARK_ROUTE)
            place(self, node, -1, true);
    for (int next = 0; next < self->order.count; next++) {
        const int node = self->order.items[next];
        for (int i = self->arrows.first[node];
             i < self->arrows.first[node + 1] && next + 1 == self->order.count; i++) {
            const struct drawing_edge *edge = &drawing->edges.items[self->arrows.items[i]];
            if (edge->marks & MARK_ROUTE && self->items[edge->to] == UNPLACED)
                place(self, edge->to, self->arrows.items[i], true);
        }
    }
    return self->order.count;
}

/* Breadth first, along the arrows that have all of some marks. */
static void place_rest(struct spread *self, unsigned marks)
{
    for (int next = 0; next < self->order.count; next++) {
        const int node = self->order.items[next];
        for (int i = self->arrows.first[node]; i < self->arrows.first[node + 1]; i++) {
            const struct drawing_edge *edge = &self->drawing->edges.items[self->arrows.items[i]];
            if ((edge->marks & marks) == marks && self->items[edge->to] == UNPLACED)
                place(self, edge->to, self->arrows.items[i], false);
        }
    }
}

/* Gives each node the notable marks that are drawn under it. */
static void trace_marks(struct spread *self)
{
    const struct drawing *drawing = self->drawing;
    const unsigned notable = NOTABLE | (drawing->is_circuit ? MARK_ROUTE : 0);
    for (int i = 0; i < drawing->edges.count; i++) {
        const struct drawing_edge *edge = &drawing->edges.items[i];
        const bool is_there =
            drawing->is_circuit || self->items[edge->to] == drawing->nodes.count + i;
        self->marks_below[edge->from] |=
            notable &
            (edge->marks | (is_there ? drawing->nodes.items[edge->to].marks & NOTABLE : 0));
    }
    for (int i = self->order.count - 1; i >= 0; i--) {
        const int node = self->order.items[i];
        if (self->depths[node] > 0)
            self->marks_below[drawing->edges.items[self->entries[node]].from] |=
                self->marks_below[node];
    }
}

static struct spread spread_new(const struct drawing *drawing, struct outline *outline)
{
    const int count = drawing->nodes.count;
    struct spread self = {.drawing = drawing,
                          .items = memory_new(count, sizeof(int)),
                          .entries = memory_new(count, sizeof(int)),
                          .depths = memory_new(count, sizeof(int)),
                          .marks_below = memory_new(count, sizeof(unsigned))};
    self.arrows = drawing_group_arrows(drawing, false);
    for (int node = 0; node < count; node++)
        self.items[node] = UNPLACED;

    outline->chained = place_route(&self);
    self.has_route = outline->chained > 0;
    for (int node = 0; node < count; node++) {
        const struct drawing_node *drawn = &drawing->nodes.items[node];
        if ((drawing->is_circuit ? drawn->is_goal : drawn->is_start) &&
            self.items[node] == UNPLACED)
            place(&self, node, -1, true);
    }
    for (int i = 0; i < self.order.count; i++) {
        LIST_PUSH(outline->roots, self.order.items[i]);
        if (i < outline->chained &&
            drawing->nodes.items[self.order.items[i]].marks & (MARK_BARRICADE | MARK_HERE))
            outline->anchor = i;
    }
    place_rest(&self, MARK_ROUTE);
    place_rest(&self, 0);
    trace_marks(&self);
    return self;
}

static void spread_free(struct spread *self)
{
    adjacency_free(&self->arrows);
    void *const blocks[] = {self->items, self->entries, self->depths, self->marks_below,
                            self->order.items};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static int node_of(const struct spread *self, int item)
{
    const int count = self->drawing->nodes.count;
    return item < count ? item : self->drawing->edges.items[item - count].to;
}

/* The marked arrows come first. One that goes on along the play is the next root, and no child. */
static void list_children(const void *source, int item, int_list *children)
{
    const struct spread *self = source;
    const int node = node_of(self, item);
    for (int pass = 0; pass < 2 && self->items[node] == item; pass++) {
        for (int i = self->arrows.first[node]; i < self->arrows.first[node + 1]; i++) {
            const int arrow = self->arrows.items[i];
            const struct drawing_edge *edge = &self->drawing->edges.items[arrow];
            const bool is_marked = edge->marks || (self->drawing->is_circuit &&
                                                   self->drawing->nodes.items[edge->to].marks &
                                                       (NOTABLE | MARK_MEMBER));
            if (is_marked == (pass == 0) &&
                (self->entries[edge->to] != arrow || self->depths[edge->to] > 0))
                LIST_PUSH(*children, self->drawing->nodes.count + arrow);
        }
    }
}

static double urgency(const void *source, int item)
{
    const struct spread *self = source;
    const int node = node_of(self, item);
    const struct drawing_node *drawn = &self->drawing->nodes.items[node];
    if (self->depths[node] == 0 && (drawn->marks & (MARK_BARRICADE | MARK_HERE) ||
                                    !(drawn->marks & MARK_ROUTE) || self->drawing->is_circuit))
        return INFINITY;
    /* The answer is never folded away: a derivation of the goal, or what is taken away. */
    if (self->marks_below[node] & (MARK_ROUTE | MARK_BLOCK))
        return INFINITY;
    /* Beside a play, only its own choices and the ways to other marks are of interest. */
    if (self->has_route && self->depths[node] > 0 && !self->marks_below[node])
        return 0;
    return ((self->marks_below[node] != 0) + (self->depths[node] == 0)) +
           1.0 / (1 + self->depths[node]);
}

/* A new text of the facts of a position, less those of another, and perhaps less those that
 * give a value. */
static char *facts_beyond(const char *facts, const char *other, bool with_values)
{
    char *padded = text_format(", %s, ", other);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (const char *separator = ""; *facts;) {
        const char *end = strstr(facts, ", ");
        const int length = (int)(end ? (size_t)(end - facts) : strlen(facts));
        char *fact = text_format(", %.*s, ", length, facts);
        if (!strstr(padded, fact) && (with_values || !strstr(fact, " = "))) {
            fprintf(out, "%s%.*s", separator, length, facts);
            separator = ", ";
        }
        free(fact);
        facts += length + (end ? 2 : 0);
    }
    free(padded);
    return text_end(&builder);
}

/* A long position is told by how it differs from the one before. */
static int put_position(struct area row, int x, enum style style, const char *facts,
                        const char *before)
{
    if (!before || text_width(facts) <= LONGEST_POSITION)
        return area_put(row, x, 0, style, *facts ? facts : "(no facts)");
    char *added = facts_beyond(facts, before, true);
    char *lost = facts_beyond(before, facts, false);
    x = area_put(row, x, 0, style, added);
    if (*lost)
        x = area_put(row, area_put(row, x, 0, STYLE_FAINT, *added ? "; no longer " : "no longer "),
                     0, style, lost);
    if (!*added && !*lost)
        x = area_put(row, x, 0, STYLE_FAINT, "as before");
    free(added);
    free(lost);
    return x;
}

static const char *sign_for(bool is_won)
{
    return is_won ? sign_of("●", "*") : sign_of("○", "o");
}

static int put_agent(struct area row, int x, const char *name, unsigned marks)
{
    if (marks & MARK_BLOCK)
        return area_print(row, x, 0, STYLE_LOSING, "-%s", name);
    return area_print(row, x, 0, marks & MARK_MEMBER ? STYLE_BEST : STYLE_PLAIN, "%s%s",
                      marks & MARK_MEMBER ? "+" : "", name);
}

static int put_gate(struct area row, int x, const struct drawing_node *node,
                    const struct drawing_edge *edge)
{
    if (edge && edge->label)
        x = area_print(row, x, 0, STYLE_FAINT, edge->is_dashed ? "%s " : "(%s) ", edge->label);
    if (node->rule)
        x = area_print(row, x, 0, STYLE_ACCENT, "%s%s", node->rule, node->name ? " " : "");
    if (node->is_leaf)
        x = put_agent(row, x, node->name, node->marks);
    else if (node->name)
        x = area_put(row, x, 0, node->marks & MARK_ROUTE ? STYLE_STRONG : STYLE_PLAIN, node->name);
    return x;
}

static int put_move(struct area row, int x, const struct drawing *drawing,
                    const struct drawing_node *node, const struct drawing_edge *edge)
{
    const enum style style = node->marks & MARK_ROUTE && (!edge || edge->marks & MARK_ROUTE)
                                 ? STYLE_STRONG
                                 : STYLE_PLAIN;
    const bool is_agent = node->owner && text_equal(node->owner, node->name);
    if (edge && edge->label && !drawing->is_network)
        x = area_print(row, x, 0, STYLE_ACCENT, "%s %s ", edge->label, sign_of("→", "->"));
    if (is_agent)
        x = put_agent(row, x, node->name, node->marks);
    else
        x = put_position(row, x, style, node->name,
                         edge && !drawing->is_network && !(node->marks & MARK_HERE)
                             ? drawing->nodes.items[edge->from].name
                             : NULL);
    if (node->owner && !is_agent)
        x = area_put(
            row, put_agent(row, area_put(row, x, 0, STYLE_FAINT, " ["), node->owner, node->marks),
            0, STYLE_FAINT, "]");
    return edge && edge->price > 0 ? area_print(row, x, 0, STYLE_FAINT, " for %.15g", edge->price)
                                   : x;
}

static int put_tags(struct area row, int x, const struct drawing_node *node, unsigned arrow_marks,
                    bool is_placed)
{
    const struct {
        const char *word;
        enum style style;
        bool applies;
    } tags[] = {
        {.applies = node->is_goal, .word = "GOAL", .style = STYLE_WINNING},
        {.applies = is_placed && node->marks & MARK_HERE, .word = "HERE", .style = STYLE_MARKED},
        {.applies = arrow_marks & MARK_BLOCK, .word = "FORBIDDEN", .style = STYLE_LOSING},
        {.applies = arrow_marks & MARK_BARRICADE, .word = "REFUSED", .style = STYLE_LOSING},
        {.applies = is_placed && node->marks & MARK_BARRICADE,
         .word = "BARRICADE",
         .style = STYLE_LOSING},
        {.applies = (arrow_marks | (is_placed ? node->marks : 0)) & MARK_CORE,
         .word = "CORE",
         .style = STYLE_ACCENT},
    };
    for (int i = 0; i < COUNT_OF(tags); i++)
        if (tags[i].applies)
            x = area_put(row, x + 1, 0, tags[i].style, tags[i].word);
    return x;
}

static void put_item(const void *source, struct area row, int item, bool is_folded)
{
    const struct spread *self = source;
    const struct drawing *drawing = self->drawing;
    const int number = node_of(self, item);
    const struct drawing_node *node = &drawing->nodes.items[number];
    const int arrow =
        item < drawing->nodes.count ? self->entries[number] : item - drawing->nodes.count;
    const struct drawing_edge *edge = arrow < 0 ? NULL : &drawing->edges.items[arrow];
    const int arrows = self->arrows.first[number + 1] - self->arrows.first[number];
    const bool is_placed = self->items[number] == item || arrows == 0;
    const unsigned marks = edge ? edge->marks : 0;
    int x = 0;
    if (marks & (MARK_BLOCK | MARK_BARRICADE))
        x = area_put(row, x, 0, STYLE_LOSING, sign_of("✗ ", "x "));
    if (drawing->is_solved || (item < drawing->nodes.count && !drawing->is_circuit))
        x = area_put(row, x, 0, node->marks & MARK_WON ? STYLE_WINNING : STYLE_FAINT,
                     drawing->is_solved ? sign_for(node->marks & MARK_WON) : sign_of("▼", "v")) +
            1;
    /* The tags go before a long position, so that they are in sight. */
    const bool is_long = !drawing->is_circuit && text_width(node->name) > LONGEST_POSITION;
    if (is_long)
        x = put_tags(row, x - 1, node, marks, is_placed) + 1;
    x = drawing->is_circuit ? put_gate(row, x, node, edge) : put_move(row, x, drawing, node, edge);
    if (!is_long)
        x = put_tags(row, x, node, marks, is_placed);
    if (!is_placed)
        x = area_put(row, x + 1, 0, STYLE_FAINT, sign_of("↗", "^"));
    if (is_folded)
        x = area_print(row, x + 1, 0, STYLE_FAINT, "%s%s", sign_of("▸", "..."),
                       !(node->marks & MARK_BARRICADE) && self->marks_below[number] & MARK_BARRICADE
                           ? " to a barricade"
                           : "");
    if (is_placed && node->omitted > 0)
        x = area_print(row, x + 1, 0, STYLE_FAINT, "(%d not drawn)", node->omitted);
    if (node->label)
        area_put(row, x + 2, 0, STYLE_FAINT, node->label);
}

static void put_key(struct area area, const struct drawing *drawing)
{
    const unsigned marks = drawing_node_marks(drawing);
    int x = drawing->is_partial ? area_put(area, 0, 0, STYLE_STRONG, "Only a part is drawn.  ") : 0;
    if (drawing->is_solved) {
        x = put_legend(area, x, 0, STYLE_WINNING, sign_for(true),
                       drawing->is_circuit ? "holds" : "won");
        x = put_legend(area, x, 0, STYLE_FAINT, sign_for(false),
                       drawing->is_circuit ? "does not" : "not won");
    }
    if (marks & MARK_MEMBER)
        x = put_legend(area, x, 0, STYLE_BEST, "+", "hired");
    if (marks & MARK_BLOCK)
        x = put_legend(area, x, 0, STYLE_LOSING, "-", "taken away");
    x = put_legend(area, x, 0, STYLE_PLAIN, sign_of("▸", "..."), "folded");
    x = put_legend(area, x, 0, STYLE_PLAIN, sign_of("↗", "^"), "drawn elsewhere");
    if (!drawing->is_circuit)
        put_legend(area, x, 0, STYLE_PLAIN, "[ ]", "mover");
}

void draw_graph(struct area area, const struct scene *scene)
{
    const struct drawing *drawing = scene->drawing;
    if (scene->run && scene_shows(scene, "search")) {
        put_standing(area, scene->run);
        area = rows_from(area, 1);
    }
    if (scene->caption) {
        area_put(area, 0, 0, STYLE_PLAIN, scene->caption);
        area = rows_from(area, 1);
    }
    struct outline outline = {.list_children = list_children, .urgency = urgency, .put = put_item};
    struct spread spread = spread_new(drawing, &outline);
    outline.source = &spread;
    const int rows =
        outline_draw(area_part(area, 0, 0, area.width, area.height - 1), scene->viewport, &outline);
    put_key(rows_from(area, rows), drawing);
    free(outline.roots.items);
    spread_free(&spread);
}
