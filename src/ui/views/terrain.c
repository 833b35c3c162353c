/* A world from above, and beside it the team's standing and the latest auction. */
#include <math.h>
#include <string.h>

#include "views.h"

enum { PANEL_WIDTH = 30, LEAST_MAP_WIDTH = 16, NEAR_COLUMNS = 3 };

/* The part of an area that shows the map. A character is about twice as tall as it is wide. */
struct scaled_map {
    struct area area;
    const json_t *facts;
    double scale; /* pixels to a column */
};

static void put_at(const struct scaled_map *self, double x, double y, enum style style,
                   const char *text)
{
    area_put(self->area, (int)floor(x / self->scale), (int)floor(y / self->scale / 2), style, text);
}

static void put_thing(const struct scaled_map *self, const json_t *thing, enum style style,
                      const char *text)
{
    put_at(self, result_get_number(thing, "x"), result_get_number(thing, "y"), style, text);
}

struct ground {
    int walls, explored, all;
};

/* Counts the sketch's cells in a square of a column's width, which is half of a character. */
static struct ground ground_at(const struct scaled_map *self, int column, int half_row)
{
    const json_t *rows = json_object_get(self->facts, "ground");
    const double cells = self->scale / result_get_number(self->facts, "cell");
    struct ground ground = {0};
    for (size_t y = (size_t)(half_row * cells);
         (double)y < (half_row + 1) * cells && y < json_array_size(rows); y++) {
        const json_t *line = json_array_get(rows, y);
        for (size_t x = (size_t)(column * cells);
             (double)x < (column + 1) * cells && x < json_string_length(line); x++) {
            ground.walls += json_string_value(line)[x] == '#';
            ground.explored += json_string_value(line)[x] == '.';
            ground.all++;
        }
    }
    return ground;
}

/* A thin wall shows too. NULL where there is none. */
static const char *wall_at(const struct scaled_map *self, int column, int row)
{
    static const char *const halves[] = {NULL, "▀", "▄", "█"};
    const struct ground upper = ground_at(self, column, 2 * row);
    const struct ground lower = ground_at(self, column, 2 * row + 1);
    if (!canvas_is_plain())
        return halves[(3 * upper.walls > upper.all) + 2 * (3 * lower.walls > lower.all)];
    const int walls = upper.walls + lower.walls;
    return 2 * walls > upper.all + lower.all ? "#" : 4 * walls > upper.all + lower.all ? "+" : NULL;
}

static bool is_explored(const struct scaled_map *self, int column, int row)
{
    const struct ground upper = ground_at(self, column, 2 * row);
    const struct ground lower = ground_at(self, column, 2 * row + 1);
    return 2 * (upper.explored + lower.explored) >
           upper.all + lower.all - upper.walls - lower.walls;
}

/* Whether the straight way between two things meets no wall. */
static bool is_clear(const struct scaled_map *self, const json_t *from, const json_t *to)
{
    const json_t *rows = json_object_get(self->facts, "ground");
    const double cell = result_get_number(self->facts, "cell");
    const double x = result_get_number(from, "x") / cell;
    const double y = result_get_number(from, "y") / cell;
    const double across = result_get_number(to, "x") / cell - x;
    const double down = result_get_number(to, "y") / cell - y;
    const int count = (int)ceil(2 * hypot(across, down));
    for (int i = 1; i < count; i++) {
        const json_t *line = json_array_get(rows, (size_t)fmax(0, y + down * i / count));
        const size_t column = (size_t)fmax(0, x + across * i / count);
        if (column < json_string_length(line) && json_string_value(line)[column] == '#')
            return false;
    }
    return true;
}

static void put_cone(const struct scaled_map *self, const json_t *owner, enum style style,
                     const char *sign)
{
    const double x = result_get_number(owner, "x");
    const double y = result_get_number(owner, "y");
    const double sight = result_get_number(self->facts, "sight");
    const double cone = result_get_number(self->facts, "cone");
    const double heading = result_get_number(owner, "heading");
    const int last_row = (int)fmin((y + sight) / self->scale / 2, self->area.height - 1);
    const int last_column = (int)fmin((x + sight) / self->scale, self->area.width - 1);
    for (int row = (int)fmax((y - sight) / self->scale / 2, 0); row <= last_row; row++) {
        for (int column = (int)fmax((x - sight) / self->scale, 0); column <= last_column;
             column++) {
            const double across = (column + 0.5) * self->scale - x;
            const double down = (2 * row + 1) * self->scale - y;
            if (hypot(across, down) <= sight && cos(atan2(down, across) - heading) >= cos(cone))
                area_put(self->area, column, row, style, sign);
        }
    }
}

static struct spot spot_of(const struct scaled_map *self, const json_t *thing)
{
    return (struct spot){.x = result_get_number(thing, "x") / self->scale,
                         .y = result_get_number(thing, "y") / self->scale / 2};
}

/* A route is a line as far as it is a way that can be walked. The targets of a tour that lie beyond
 * a wall are only marked, since the way to them is not planned. */
static void put_route(const struct scaled_map *self, const json_t *agent, enum style style)
{
    const json_t *route = json_object_get(agent, "route");
    const json_t *from = agent;
    bool is_walked = true;
    for (size_t i = 0; i < json_array_size(route); from = json_array_get(route, i++)) {
        const json_t *to = json_array_get(route, i);
        const double across = spot_of(self, to).x - spot_of(self, from).x;
        const double down = 2 * (spot_of(self, to).y - spot_of(self, from).y);
        const char *plain = fabs(down) < fabs(across) * 0.6   ? "-"
                            : fabs(across) < fabs(down) * 0.3 ? "|"
                            : across * down > 0               ? "\\"
                                                              : "/";
        const bool is_far = hypot(across, down) > NEAR_COLUMNS;
        is_walked &= !is_far || is_clear(self, from, to);
        if (is_walked)
            area_stroke(self->area, spot_of(self, from), spot_of(self, to), style, plain);
        if (is_far)
            put_thing(self, to, style, "o");
    }
}

static bool is_party(const json_t *auction, size_t agent)
{
    return strtoul(result_get_text(auction, "seller"), NULL, 10) == agent + 1 ||
           strtoul(result_get_text(auction, "winner"), NULL, 10) == agent + 1;
}

/* At an auction, only the routes of the seller and the winner are drawn. */
static void put_team(const struct scaled_map *self, const json_t *auction)
{
    const json_t *team = json_object_get(self->facts, "team");
    for (size_t i = 0; i < json_array_size(team); i++)
        if (!auction || is_party(auction, i))
            put_route(self, json_array_get(team, i), auction ? STYLE_ACCENT : STYLE_FAINT);
    for (size_t i = 0; i < json_array_size(team); i++)
        if (result_get_flag(json_array_get(team, i), "alive"))
            put_cone(self, json_array_get(team, i), STYLE_WINNING, "'");
}

static void put_inhabitants(const struct scaled_map *self)
{
    const json_t *team = json_object_get(self->facts, "team");
    const json_t *enemies = json_object_get(self->facts, "enemies");
    for (size_t i = 0; i < json_array_size(enemies); i++)
        put_thing(self, json_array_get(enemies, i), STYLE_LOSING,
                  result_get_flag(json_array_get(enemies, i), "known") ? "E" : "e");
    put_thing(self, json_object_get(self->facts, "base"), STYLE_STRONG, "B");
    for (size_t i = 0; i < json_array_size(team); i++) {
        const bool is_alive = result_get_flag(json_array_get(team, i), "alive");
        const char number[] = {(char)(i < 9 ? '1' + i : '@'), 0};
        put_thing(self, json_array_get(team, i), is_alive ? STYLE_BEST : STYLE_STRONG,
                  is_alive ? number : "x");
    }
}

/* The ground goes on last, so that no route or cone covers a wall. */
static void put_map(const struct scaled_map *self, const json_t *auction)
{
    const json_t *enemies = json_object_get(self->facts, "enemies");
    put_team(self, auction);
    for (size_t i = 0; i < json_array_size(enemies); i++)
        put_cone(self, json_array_get(enemies, i), STYLE_LOSING, "!");
    for (int row = 0; row < self->area.height; row++) {
        for (int column = 0; column < self->area.width; column++) {
            const struct cell *cell = area_cell(self->area, column, row);
            const char *wall = wall_at(self, column, row);
            if (wall)
                area_put(self->area, column, row, STYLE_PLAIN, wall);
            else if (cell && cell->character == ' ' && is_explored(self, column, row))
                area_put(self->area, column, row, STYLE_FAINT, sign_of("░", "."));
        }
    }
    put_inhabitants(self);
    const json_t *target = json_object_get(auction, "target");
    if (target)
        put_at(self, json_number_value(json_array_get(target, 0)),
               json_number_value(json_array_get(target, 1)), STYLE_MARKED, "*");
}

static void put_auction(struct area area, json_t *auction)
{
    const json_t *target = json_object_get(auction, "target");
    const char *winner = result_get_text(auction, "winner");
    const bool is_kept = text_equal(winner, result_get_text(auction, "seller"));
    const char *bidder = NULL;
    const json_t *bid = NULL;
    area_print(area, 0, 0, STYLE_STRONG, "Auction %.0f, at step %.0f",
               result_get_number(auction, "auctions"), result_get_number(auction, "step"));
    area_print(area, 0, 1, STYLE_PLAIN, "%s offers (%.0f, %.0f), %.0f new",
               result_get_text(auction, "seller"), json_number_value(json_array_get(target, 0)),
               json_number_value(json_array_get(target, 1)), result_get_number(auction, "revenue"));
    area_print(area, 0, 2, STYLE_PLAIN, "reserve %.4g; %s %s",
               result_get_number(auction, "reserve"), winner, is_kept ? "keeps it" : "wins");
    const int columns = area.width / (PANEL_WIDTH / 2) > 0 ? area.width / (PANEL_WIDTH / 2) : 1;
    const size_t count = json_object_size(json_object_get(auction, "bids"));
    const int room =
        count > (size_t)columns * (area.height - 3) ? columns * (area.height - 3) - 1 : (int)count;
    int shown = 0;
    json_object_foreach(json_object_get(auction, "bids"), bidder, bid) {
        const div_t place = div(shown, columns);
        if (shown++ == room)
            area_print(area, place.rem * PANEL_WIDTH / 2, 3 + place.quot, STYLE_FAINT, "%zu more",
                       count - room);
        else
            area_print(area, place.rem * PANEL_WIDTH / 2, 3 + place.quot,
                       text_equal(bidder, winner) ? STYLE_BEST : STYLE_PLAIN, "%s bids %.4g",
                       bidder, json_number_value(bid));
    }
}

static void put_key(struct area area, bool has_team)
{
    const char *const signs[][2] = {{sign_of("█", "#+"), "wall"},
                                    {"B", "base"},
                                    {"E", "enemy"},
                                    {"!", "its cone"},
                                    {"e", "unseen"},
                                    {sign_of("░", "."), "explored"},
                                    {"o", "target"},
                                    {"*", "offered"},
                                    {"'", "cone"},
                                    {"x", "dead"}};
    int x = 0;
    for (int i = 0; i < (has_team ? COUNT_OF(signs) : 4); i++)
        x = put_legend(area, x, 0, STYLE_PLAIN, signs[i][0], signs[i][1]);
}

static void put_panel(struct area area, const json_t *facts, json_t *auction)
{
    area_print(area, 0, 0, STYLE_STRONG, "%s, step %.0f of %.0f",
               result_get_text(facts, "strategy"), result_get_number(facts, "step"),
               result_get_number(facts, "steps"));
    area_print(area, 0, 1, STYLE_PLAIN, "coverage %.1f%%, %.0f of %zu alive",
               100 * result_get_number(facts, "coverage"), result_get_number(facts, "survivors"),
               json_array_size(json_object_get(facts, "team")));
    area_print(area, 0, 2, STYLE_PLAIN, "quality %.1f, density %.2f",
               result_get_number(facts, "quality"), result_get_number(facts, "density"));
    if (result_has(auction, "bids"))
        put_auction(area_part(area, 0, 3 + (area.height > 10), area.width, area.height), auction);
}

void draw_terrain(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    const int room =
        area.width - 2 - (run && area.width >= PANEL_WIDTH + LEAST_MAP_WIDTH ? PANEL_WIDTH : 0);
    if (room < 1 || area.height < 2)
        return;
    const double width = result_get_number(scene->facts, "width");
    const double height = result_get_number(scene->facts, "height");
    const double scale = fmax(width / room, height / 2 / (area.height - 1));
    const int columns = (int)ceil(width / scale - 1e-9);
    const int rows = (int)ceil(height / 2 / scale - 1e-9);
    const struct scaled_map self = {
        .area = area_part(area, 1, 0, columns, rows), .facts = scene->facts, .scale = scale};
    const long latest = run ? latest_event(run, run->position, "auction") : 0;
    json_t *auction = latest ? run_event(run, latest) : NULL;
    for (int row = 0; row < self.area.height; row++) {
        area_put(area, 0, row, STYLE_FAINT, sign_of("│", "["));
        area_put(area, self.area.width + 1, row, STYLE_FAINT, sign_of("│", "]"));
    }
    put_map(&self, latest && latest == run->position ? auction : NULL);
    put_key(area_part(area, 0, self.area.height, area.width, 1), run != NULL);
    if (run)
        put_panel(area_part(area, self.area.width + 3, 0, area.width,
                            self.area.height < 6 ? 0 : self.area.height),
                  scene->facts, auction);
    json_decref(auction);
}
