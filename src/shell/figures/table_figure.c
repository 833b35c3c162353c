/* The normal form as a figure: a table for each profile of the players after the second, with best
 * responses underlined, pure equilibria shaded and boxed, and the mix in the margins. */
#include <math.h>

#include "entente/tree/payoff_grid.h"
#include "figures.h"
#include "sketch.h"

enum { MOST_ROWS = 40, MOST_COLUMNS = 20, MOST_CELLS = 600 };
enum { ROW_HEIGHT = 30, PADDING = 10, PAGE_GAP = 30, HEADING_COLUMNS = 14, MOST_HEADING_LINES = 8 };

#define SHADE "#e4e4e4"

static const struct pen RULE = {.colour = SKETCH_INK, .width = 0.8};
static const struct pen FRAME = {.colour = SKETCH_INK, .width = 2};

struct table {
    const struct payoff_grid *grid;
    int players;
    struct sketch *sketch;
    double cell_width, row_height;
    text_list *row_names, *column_names; /* each is broken into lines */
    double row_names_width;
    int column_lines;
};

static double payoffs_width(const struct table *self, int cell)
{
    double width = (self->players - 1) * label_width(", ", LABEL_SIZE);
    for (int player = 0; player < self->players; player++)
        width += label_width(label_payoff(self->grid->payoffs[cell * self->players + player]).text,
                             LABEL_SIZE);
    return width;
}

static struct table table_new(const struct payoff_grid *grid)
{
    struct table self = {.grid = grid,
                         .players = names_count(&grid->players),
                         .cell_width = 36,
                         .row_height = ROW_HEIGHT,
                         .row_names = memory_new(grid->rows, sizeof(text_list)),
                         .column_names = memory_new(grid->columns, sizeof(text_list))};
    for (int cell = 0; cell < grid->cell_count; cell++)
        self.cell_width = fmax(self.cell_width, payoffs_width(&self, cell));
    for (int row = 0; row < grid->rows; row++) {
        text_list *lines = &self.row_names[row];
        label_wrap(lines, names_at(&grid->strategies[0], row), LABEL_MOST_COLUMNS, 3);
        self.row_names_width = fmax(self.row_names_width, label_widest(lines, LABEL_SIZE));
        self.row_height = fmax(self.row_height, lines->count * SKETCH_LINE_HEIGHT + PADDING);
    }
    for (int column = 0; self.players > 1 && column < grid->columns; column++) {
        text_list *lines = &self.column_names[column];
        label_wrap(lines, names_at(&grid->strategies[1], column), HEADING_COLUMNS,
                   MOST_HEADING_LINES);
        self.cell_width = fmax(self.cell_width, label_widest(lines, LABEL_SIZE) - PADDING / 2.0);
        if (lines->count > self.column_lines)
            self.column_lines = lines->count;
    }
    self.cell_width = ceil(self.cell_width) + 2 * PADDING;
    return self;
}

static void table_free(struct table *self)
{
    for (int row = 0; row < self->grid->rows; row++)
        text_list_clear(&self->row_names[row]);
    for (int column = 0; column < self->grid->columns; column++)
        text_list_clear(&self->column_names[column]);
    free(self->row_names);
    free(self->column_names);
}

static void underline(struct sketch *sketch, struct spot left, double width, const char *colour)
{
    const struct spot ends[] = {{left.x, left.y + 3}, {left.x + width, left.y + 3}};
    sketch_line(sketch, (struct pen){.colour = colour, .width = 1.2}, ends, 2);
}

static void draw_cell(const struct table *self, int cell, struct svg_box box)
{
    const bool is_equilibrium = payoff_grid_is_equilibrium(self->grid, cell);
    sketch_box(self->sketch, is_equilibrium ? FRAME : RULE, is_equilibrium ? SHADE : NULL, box, 0);
    struct spot at = {box.left + (box.width - payoffs_width(self, cell)) / 2,
                      box.top + box.height / 2 + 4};
    for (int player = 0; player < self->players; player++) {
        const int entry = cell * self->players + player;
        const struct label payoff = label_payoff(self->grid->payoffs[entry]);
        const double width = sketch_text(
            self->sketch,
            (struct svg_text){
                .text = payoff.text, .x = at.x, .y = at.y, .colour = sketch_colour(player)});
        if (self->grid->is_best[entry])
            underline(self->sketch, at, width, sketch_colour(player));
        if (player + 1 < self->players)
            sketch_text(self->sketch, (struct svg_text){.text = ",", .x = at.x + width, .y = at.y});
        at.x += width + label_width(", ", LABEL_SIZE);
    }
}

/* `text` gives the place of the last line. */
static void draw_lines(struct sketch *sketch, const text_list *lines, struct svg_text text)
{
    text.y -= lines->count * SKETCH_LINE_HEIGHT;
    for (int i = 0; i < lines->count; i++) {
        text.text = lines->items[i];
        text.y += SKETCH_LINE_HEIGHT;
        sketch_text(sketch, text);
    }
}

static void draw_share(const struct table *self, int player, int strategy, struct svg_text text)
{
    if (!self->grid->mix)
        return;
    const double share = self->grid->mix[player][strategy];
    const struct label label = label_probability(share);
    text.text = label.text;
    text.colour = share > 0 ? sketch_colour(player) : SKETCH_FAINT;
    text.is_italic = true;
    sketch_text(self->sketch, text);
}

static void draw_player(const struct table *self, int player, struct svg_text text)
{
    const struct label name = label_player(&self->grid->players, player);
    text.text = name.text;
    text.colour = sketch_colour(player);
    sketch_text(self->sketch, text);
}

/* Says what each of the further players does in the table of a cell, from `at` down. */
static void draw_caption(const struct table *self, int cell, struct spot at)
{
    const struct payoff_grid *grid = self->grid;
    for (int player = 2; player < self->players; player++) {
        const int strategy = payoff_grid_strategy(grid, cell, player);
        char *caption =
            text_format("%s plays %s%s%s", label_player(&grid->players, player).text,
                        label_name(names_at(&grid->strategies[player], strategy)).text,
                        grid->mix ? " with probability " : "",
                        grid->mix ? label_probability(grid->mix[player][strategy]).text : "");
        sketch_text(self->sketch, (struct svg_text){.text = caption,
                                                    .x = at.x,
                                                    .y = at.y,
                                                    .anchor = SVG_MIDDLE,
                                                    .size = LABEL_SMALL,
                                                    .colour = sketch_colour(player)});
        free(caption);
        at.y += SKETCH_LINE_HEIGHT;
    }
}

/* `corner` is the top left of the first cell. */
static void draw_page(const struct table *self, int page, struct spot corner)
{
    const struct payoff_grid *grid = self->grid;
    const int first = page * grid->rows * grid->columns;
    const struct spot end = {corner.x + grid->columns * self->cell_width,
                             corner.y + grid->rows * self->row_height};
    const struct spot middle = {(corner.x + end.x) / 2, (corner.y + end.y) / 2};
    for (int row = 0; row < grid->rows; row++) {
        const double top = corner.y + row * self->row_height;
        const double y = top + self->row_height / 2 + 4;
        const text_list *lines = &self->row_names[row];
        draw_lines(self->sketch, lines,
                   (struct svg_text){.x = corner.x - PADDING,
                                     .y = y + (lines->count - 1) * SKETCH_LINE_HEIGHT / 2.0,
                                     .anchor = SVG_END});
        for (int column = 0; column < grid->columns; column++)
            draw_cell(self, first + row + grid->rows * column,
                      (struct svg_box){.left = corner.x + column * self->cell_width,
                                       .top = top,
                                       .width = self->cell_width,
                                       .height = self->row_height});
        draw_share(self, 0, row, (struct svg_text){.x = end.x + PADDING, .y = y});
    }
    draw_player(self, 0,
                (struct svg_text){.x = corner.x - self->row_names_width - 2.5 * PADDING,
                                  .y = middle.y + 4,
                                  .anchor = SVG_END});
    if (self->players == 1)
        return;
    for (int column = 0; column < grid->columns; column++) {
        const double x = corner.x + (column + 0.5) * self->cell_width;
        draw_lines(self->sketch, &self->column_names[column],
                   (struct svg_text){.x = x, .y = corner.y - 8, .anchor = SVG_MIDDLE});
        draw_share(self, 1, column,
                   (struct svg_text){.x = x, .y = end.y + 17, .anchor = SVG_MIDDLE});
    }
    draw_player(self, 1,
                (struct svg_text){.x = middle.x,
                                  .y = corner.y - 12 - self->column_lines * SKETCH_LINE_HEIGHT,
                                  .anchor = SVG_MIDDLE});
    draw_caption(self, first, (struct spot){middle.x, end.y + (grid->mix ? 38 : 22)});
}

/* The pages are drawn once on top of one another, to find the room that any of them takes. */
static void draw_pages(struct table *self)
{
    self->sketch = sketch_new();
    for (int page = 0; page < self->grid->pages; page++)
        draw_page(self, page, (struct spot){0});
    const struct svg_box room = sketch_bounds(self->sketch);
    sketch_free(self->sketch);
    self->sketch = sketch_new();
    const struct spot step = {ceil(room.width) + PAGE_GAP, ceil(room.height) + PAGE_GAP};
    const int abreast = (int)fmax(1, (SKETCH_PAGE_WIDTH + PAGE_GAP) / step.x);
    for (int page = 0; page < self->grid->pages; page++) {
        const div_t place = div(page, abreast);
        draw_page(self, page, (struct spot){place.rem * step.x, place.quot * step.y});
    }
}

static void draw_legend(const struct table *self)
{
    struct spot at = sketch_legend(self->sketch, 7, "best response");
    sketch_text(self->sketch,
                (struct svg_text){.text = "x", .x = at.x, .y = at.y + 4, .size = LABEL_SMALL});
    underline(self->sketch, (struct spot){at.x, at.y + 4}, 6, SKETCH_INK);
    bool has_equilibrium = false;
    for (int cell = 0; cell < self->grid->cell_count; cell++)
        has_equilibrium |= payoff_grid_is_equilibrium(self->grid, cell);
    if (has_equilibrium) {
        at = sketch_legend(self->sketch, 16, "pure equilibrium");
        sketch_box(self->sketch, FRAME, SHADE,
                   (struct svg_box){.left = at.x, .top = at.y - 5, .width = 16, .height = 10}, 0);
    }
    if (!self->grid->mix)
        return;
    at = sketch_legend(self->sketch, 7, "probability of play");
    sketch_text(self->sketch,
                (struct svg_text){
                    .text = "p", .x = at.x, .y = at.y + 4, .size = LABEL_SMALL, .is_italic = true});
}

static bool fits(const struct payoff_grid *grid, struct error *error)
{
    if (names_count(&grid->players) == 0)
        return error_set(error, "a table needs a player");
    if (grid->rows <= MOST_ROWS && grid->columns <= MOST_COLUMNS && grid->cell_count <= MOST_CELLS)
        return true;
    return error_set(error,
                     "a figure of a table has at most %d rows, %d columns and %d cells, and this "
                     "has %d, %d and %d",
                     MOST_ROWS, MOST_COLUMNS, MOST_CELLS, grid->rows, grid->columns,
                     grid->cell_count);
}

bool table_figure_write(FILE *out, const struct tree *tree, const json_t *strategies,
                        struct error *error)
{
    struct error reason = {0};
    struct payoff_grid *grid = payoff_grid_new(tree, strategies, &reason);
    if (!grid || !fits(grid, &reason)) {
        error_set(error, "%s; form=tree draws the top of any game, and .nfg holds a larger table",
                  reason.message);
        error_clear(&reason);
        payoff_grid_free(grid);
        return false;
    }
    struct table table = table_new(grid);
    draw_pages(&table);
    draw_legend(&table);
    sketch_finish(table.sketch, out, tree_text(tree, tree->title));
    table_free(&table);
    payoff_grid_free(grid);
    return true;
}
