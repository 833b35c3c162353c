/* A game in normal form: the first player has the rows, the second the columns, and each profile
 * of the others a page. A best response has a star, and a pure equilibrium is in brackets. */
#include "entente/tree/payoff_grid.h"
#include "views.h"

enum { WIDEST_NAME = 24, HEADING_ROWS = 3 };

struct table {
    const struct payoff_grid *grid;
    const json_t *removals; /* by dominance */
    int players;
    int *widths; /* of each player's payoffs */
    int name_width, cell_width;
    int page_rows; /* with its title, if there are several */
};

static double payoff_of(const struct table *self, int cell, int player)
{
    return self->grid->payoffs[cell * self->players + player];
}

static double probability_of(const struct table *self, int player, int strategy)
{
    return self->grid->mix ? self->grid->mix[player][strategy] : 0;
}

static bool is_removed(const struct table *self, int player, int strategy)
{
    for (size_t i = 0; i < json_array_size(self->removals); i++) {
        const json_t *removal = json_array_get(self->removals, i);
        if (text_equal(result_get_text(removal, "player"),
                       names_at(&self->grid->players, player)) &&
            text_equal(result_get_text(removal, "strategy"),
                       names_at(&self->grid->strategies[player], strategy)))
            return true;
    }
    return false;
}

static int share_width(double probability)
{
    return probability > 0 ? snprintf(NULL, 0, " %.3g%%", 100 * probability) : 0;
}

/* With its probability if it is played, for which a long name is cut short. */
static int put_strategy(struct area area, const struct table *self, int player, int strategy)
{
    const double probability = probability_of(self, player, strategy);
    const int left = is_removed(self, player, strategy)
                         ? area_put(area, 0, 0, STYLE_LOSING, sign_of("✗ ", "x "))
                         : 0;
    const int x = area_put(area_part(area, 0, 0, area.width - share_width(probability), 1), left, 0,
                           probability > 0 ? STYLE_BEST : STYLE_PLAIN,
                           names_at(&self->grid->strategies[player], strategy));
    return probability > 0 ? area_print(area, x, 0, STYLE_BEST, " %.3g%%", 100 * probability) : x;
}

static int strategy_width(const struct table *self, int player, int strategy)
{
    return text_width(names_at(&self->grid->strategies[player], strategy)) +
           share_width(probability_of(self, player, strategy)) +
           2 * is_removed(self, player, strategy);
}

static int widest_strategy(const struct table *self, int player)
{
    int widest = 0;
    for (int i = 0; i < names_count(&self->grid->strategies[player]); i++)
        widest = MAX(widest, strategy_width(self, player, i));
    return widest;
}

/* With the line on its right. */
static int pitch_of(const struct table *self, int column)
{
    const int name = self->players > 1 ? MIN(strategy_width(self, 1, column), 2 * WIDEST_NAME) : 0;
    return MAX(self->cell_width, name + 2) + 1;
}

static struct table table_new(const struct payoff_grid *grid, const json_t *removals, int width)
{
    struct table self = {.grid = grid,
                         .removals = removals,
                         .players = names_count(&grid->players),
                         .page_rows = grid->rows + (grid->pages > 1)};
    self.widths = memory_new(self.players, sizeof(int));
    for (int player = 0; player < self.players; player++) {
        for (int cell = 0; cell < grid->cell_count; cell++)
            self.widths[player] =
                MAX(self.widths[player], snprintf(NULL, 0, "%.6g", payoff_of(&self, cell, player)));
        self.cell_width += self.widths[player] + 2;
    }
    self.cell_width++;
    self.name_width = MIN(MAX(widest_strategy(&self, 0), text_width(names_at(&grid->players, 0))),
                          MAX(WIDEST_NAME, width * 2 / 5)) +
                      1;
    return self;
}

static void put_cell(struct area area, const struct table *self, int cell)
{
    const bool is_equilibrium = payoff_grid_is_equilibrium(self->grid, cell);
    int x = area_put(area, 0, 0, STYLE_BEST, is_equilibrium ? "[" : " ");
    for (int player = 0; player < self->players; player++) {
        const bool is_best = self->grid->is_best[cell * self->players + player];
        x = area_print(area, x, 0,
                       is_equilibrium ? STYLE_BEST
                       : is_best      ? STYLE_STRONG
                                      : STYLE_PLAIN,
                       "%s%*.6g%c", player ? " " : "", self->widths[player],
                       payoff_of(self, cell, player), is_best ? '*' : ' ');
    }
    area_put(area, x, 0, STYLE_BEST, is_equilibrium ? "]" : "");
}

static void put_page_title(struct area row, const struct table *self, int cell)
{
    for (int player = 2, x = 0; player < self->players; player++) {
        x = area_print(row, x, 0, STYLE_ACCENT, "%s%s: ", player > 2 ? ", " : "",
                       names_at(&self->grid->players, player));
        x += put_strategy(area_part(row, x, 0, row.width, 1), self, player,
                          payoff_grid_strategy(self->grid, cell, player));
    }
}

/* The names of the rows and of the columns stay in sight while the cells scroll. */
static int put_table(struct area area, struct viewport *viewport, const struct table *self)
{
    const struct payoff_grid *grid = self->grid;

    const struct window window =
        window_open(rows_from(area, HEADING_ROWS), viewport, grid->pages * self->page_rows, 0);
    const int height = HEADING_ROWS + window.end - window.first;
    const struct area cells =
        area_scrolled(area_part(area, self->name_width + 1, 0, area.width, height), viewport->left,
                      0, window.area.width, height);
    area_put(area_part(area, 0, 1, self->name_width, 1), 0, 0, STYLE_ACCENT,
             names_at(&grid->players, 0));
    int width = 0;
    for (int column = 0; column < grid->columns; column++)
        width += pitch_of(self, column);
    area_rule(area, 0, 2, STYLE_FAINT, MIN(area.width, self->name_width + width - viewport->left));
    area_post(area, self->name_width, 1, STYLE_FAINT, height - 1);
    if (self->players > 1)
        area_put(area, self->name_width + 2, 0, STYLE_ACCENT, names_at(&grid->players, 1));
    for (int column = 0, x = 0; column < grid->columns; x += pitch_of(self, column++)) {
        if (self->players > 1)
            put_strategy(area_part(cells, x + 1, 1, pitch_of(self, column) - 2, 1), self, 1,
                         column);
        if (column > 0)
            area_post(cells, x - 1, 1, STYLE_FAINT, height - 1);
    }
    for (int line = window.first; line < window.end; line++) {
        const int y = HEADING_ROWS + line - window.first;
        const int first = line / self->page_rows * grid->rows * grid->columns;
        const int row = line % self->page_rows - (grid->pages > 1);
        if (row < 0) {
            area_repeat(area, 0, y, STYLE_PLAIN, " ", area.width);
            put_page_title(area_part(area, 0, y, area.width, 1), self, first);
            continue;
        }
        put_strategy(area_part(area, 0, y, self->name_width - 1, 1), self, 0, row);
        for (int column = 0, x = 0; column < grid->columns; x += pitch_of(self, column++))
            put_cell(area_part(cells, x, y, self->cell_width, 1), self,
                     first + row + grid->rows * column);
    }
    return HEADING_ROWS + window.height;
}

void draw_table(struct area area, const struct scene *scene)
{
    const struct table table =
        table_new(scene->payoffs, json_object_get(scene->result, "removals"), area.width);
    area = rows_from(area, put_expectation(area, scene));
    const int y =
        put_table(area_part(area, 0, 0, area.width, area.height - 1), scene->viewport, &table);
    int equilibria = 0;
    for (int cell = 0; cell < table.grid->cell_count; cell++)
        equilibria += payoff_grid_is_equilibrium(table.grid, cell);
    int x = put_legend(area, 0, y, STYLE_STRONG, "*", "best response");
    x = equilibria > 0 ? put_legend(area, x, y, STYLE_BEST, "[ ]", "pure equilibrium")
                       : area_put(area, x, y, STYLE_FAINT, "no pure equilibrium  ");
    if (json_array_size(table.removals) > 0)
        x = put_legend(area, x, y, STYLE_LOSING, sign_of("✗", "x"), "dominated");
    if (table.grid->mix)
        put_legend(area, x, y, STYLE_BEST, "%", "the current strategies");
    free(table.widths);
}
