/* A world from above, and beside it the team's standing and the latest auction. */
#include <math.h>
#include <string.h>

#include "views.h"

enum { PANEL_WIDTH = 30, LEAST_MAP_WIDTH = 16 };

/* The part of an area that shows the map. A character is about twice as tall as it is wide. */
struct viewport {
    struct area area;
    const json_t *facts;
    double scale; /* pixels to a column */
};

static void put_at(const struct viewport *self, double x, double y, enum style style,
                   const char *text)
{
    area_put(self->area, (int)floor(x / self->scale), (int)floor(y / self->scale / 2), style, text);
}

static void put_thing(const struct viewport *self, const json_t *thing, enum style style,
                      const char *text)
{
    put_at(self, result_get_number(thing, "x"), result_get_number(thing, "y"), style, text);
}

/* What most of a character's cells are, but a thin wall shows too. */
static char ground_at(const struct viewport *self, int column, int row)
{
    const json_t *ground = json_object_get(self->facts, "ground");
    const double cells = self->scale / result_get_number(self->facts, "cell");
    int walls = 0;
    int explored = 0;
    int all = 0;
    for (size_t y = (size_t)(2 * row * cells);
         (double)y < 2 * (row + 1) * cells && y < json_array_size(ground); y++) {
        const json_t *line = json_array_get(ground, y);
        for (size_t x = (size_t)(column * cells);
             (double)x < (column + 1) * cells && x < json_string_length(line); x++) {
            walls += json_string_value(line)[x] == '#';
            explored += json_string_value(line)[x] == '.';
            all++;
        }
    }
    return (char)(2 * walls > all              ? '#'
                  : 4 * walls > all            ? '+'
                  : 2 * explored > all - walls ? '.'
                                               : ' ');
}

static void put_cone(const struct viewport *self, const json_t *owner, enum style style,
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

/* A plan of many close points is drawn as a line, and the far targets of a tour as marks on one. */
static void put_route(const struct viewport *self, const json_t *agent, enum style style)
{
    const json_t *route = json_object_get(agent, "route");
    const json_t *from = agent;
    for (size_t i = 0; i < json_array_size(route); from = json_array_get(route, i++)) {
        const double x = result_get_number(from, "x");
        const double y = result_get_number(from, "y");
        const double across = result_get_number(json_array_get(route, i), "x") - x;
        const double down = result_get_number(json_array_get(route, i), "y") - y;
        const int count = (int)ceil(fmax(fabs(across), fabs(down) / 2) / self->scale);
        const char *sign = fabs(down) < fabs(across) * 0.6   ? "-"
                           : fabs(across) < fabs(down) * 0.3 ? "|"
                           : across * down > 0               ? "\\"
                                                             : "/";
        for (int j = 1; j <= count; j++)
            put_at(self, x + across * j / count, y + down * j / count, style, sign);
    }
}

static bool is_party(const json_t *auction, size_t agent)
{
    return strtoul(result_get_text(auction, "seller"), NULL, 10) == agent + 1 ||
           strtoul(result_get_text(auction, "winner"), NULL, 10) == agent + 1;
}

/* At an auction, only the routes of the seller and the winner are drawn. */
static void put_team(const struct viewport *self, const json_t *auction)
{
    const json_t *team = json_object_get(self->facts, "team");
    for (size_t i = 0; i < json_array_size(team); i++)
        if (!auction || is_party(auction, i))
            put_route(self, json_array_get(team, i), auction ? STYLE_ACCENT : STYLE_FAINT);
    for (size_t i = 0; i < json_array_size(team); i++)
        if (result_get_flag(json_array_get(team, i), "alive"))
            put_cone(self, json_array_get(team, i), STYLE_WINNING, "'");
}

static void put_inhabitants(const struct viewport *self)
{
    const json_t *team = json_object_get(self->facts, "team");
    const json_t *enemies = json_object_get(self->facts, "enemies");
    for (size_t i = 0; i < json_array_size(enemies); i++)
        put_cone(self, json_array_get(enemies, i), STYLE_LOSING, "!");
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

static void put_map(const struct viewport *self, const json_t *auction)
{
    for (int row = 0; row < self->area.height; row++)
        for (int column = 0; column < self->area.width; column++)
            area_put(self->area, column, row, STYLE_PLAIN,
                     (char[]){ground_at(self, column, row), 0});
    put_team(self, auction);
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
    static const char *const signs[][2] = {{"#+", "wall"},    {"B", "base"},   {"E", "enemy"},
                                           {"!", "its cone"}, {"e", "unseen"}, {".", "explored"},
                                           {"'", "cone"},     {"x", "dead"},   {"*", "offered"}};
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
    const struct viewport self = {
        .area = area_part(area, 1, 0, columns, rows), .facts = scene->facts, .scale = scale};
    const long latest = run ? latest_event(run, run->position, "auction") : 0;
    json_t *auction = latest ? run_event(run, latest) : NULL;
    for (int row = 0; row < self.area.height; row++) {
        area_put(area, 0, row, STYLE_FAINT, "[");
        area_put(area, self.area.width + 1, row, STYLE_FAINT, "]");
    }
    put_map(&self, latest && latest == run->position ? auction : NULL);
    put_key(area_part(area, 0, self.area.height, area.width, 1), run != NULL);
    if (run)
        put_panel(area_part(area, self.area.width + 3, 0, area.width,
                            self.area.height < 6 ? 0 : self.area.height),
                  scene->facts, auction);
    json_decref(auction);
}
