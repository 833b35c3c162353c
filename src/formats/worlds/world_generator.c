/* Random worlds to explore, and the scenarios of Soares and Campos's sections 5.1 and 5.2. */
#include "entente/formats/generator.h"
#include "entente/sim/terrain.h"

enum { PAPER_SIDE = 700, MOST_OBSTACLES = 40, MOST_ENEMIES = 8, LONGEST_OBSTACLE = 200 };
enum { RANK_DISTANCE = 30, BASE_TRIES = 10000 };

static const struct scenario {
    const char *name;
    int obstacles, enemies;
    bool in_formation;
} SCENARIOS[] = {{.name = "0_1", .obstacles = 0, .enemies = 1},
                 {.name = "20_1", .obstacles = 20, .enemies = 1},
                 {.name = "40_1", .obstacles = 40, .enemies = 1},
                 {.name = "0_4", .obstacles = 0, .enemies = 4},
                 {.name = "20_4", .obstacles = 20, .enemies = 4},
                 {.name = "40_4", .obstacles = 40, .enemies = 4},
                 {.name = "40_4_form", .obstacles = 40, .enemies = 4, .in_formation = true}};

static const char *scenario_name(int index)
{
    return index < COUNT_OF(SCENARIOS) ? SCENARIOS[index].name : NULL;
}

/* Both counts are drawn in any case, so that giving one leaves the other as it was. */
static struct scenario choose_scenario(const json_t *options, struct random *random, double area)
{
    const double share = area / (PAPER_SIDE * PAPER_SIDE);
    struct scenario chosen = {
        .name = NULL, .obstacles = random_between(random, 0, (int)(MOST_OBSTACLES * share))};
    chosen.enemies =
        random_between(random, 0, (int)fmin(MOST_ENEMIES * share, TERRAIN_MAX_ENEMIES));
    if (result_has(options, "scenario"))
        chosen =
            SCENARIOS[option_choice_index(scenario_name, result_get_text(options, "scenario"))];
    if (result_has(options, "obstacles"))
        chosen.obstacles = (int)result_get_number(options, "obstacles");
    if (result_has(options, "enemies"))
        chosen.enemies = (int)result_get_number(options, "enemies");
    chosen.in_formation |= result_get_flag(options, "formation");
    return chosen;
}

static void add_obstacles(struct terrain *self, int count, struct random *random)
{
    for (int i = 0; i < count; i++) {
        const int width = random_between(random, 1, (int)fmin(LONGEST_OBSTACLE, self->walls.width));
        const int height =
            random_between(random, 1, (int)fmin(LONGEST_OBSTACLE, self->walls.height));
        const int left = random_between(random, 0, self->walls.width - width);
        const int top = random_between(random, 0, self->walls.height - height);
        terrain_add_obstacle(self, (struct box){left, top, left + width, top + height});
    }
}

/* A square block that faces one way. */
static bool add_formation(struct terrain *self, int count, struct random *random,
                          struct error *error)
{
    const int files = (int)ceil(sqrt(count));
    const int extent = (files - 1) * RANK_DISTANCE;
    if (extent >= self->walls.width || extent >= self->walls.height)
        return error_set(error, "a formation of %d enemies does not fit in this world", count);
    const struct point drawn = terrain_draw_open(self, random);
    const struct point corner = {fmin(drawn.x, self->walls.width - 1 - extent),
                                 fmin(drawn.y, self->walls.height - 1 - extent)};
    const int degrees = random_below(random, 360);
    for (int i = 0; i < count; i++) {
        const div_t place = div(i, files);
        terrain_add_enemy(self,
                          point_along(corner, (struct point){place.rem, place.quot}, RANK_DISTANCE),
                          degrees);
    }
    return true;
}

static bool build(struct terrain *self, const json_t *options, struct random *random,
                  struct error *error)
{
    const double width = result_get_number(options, "width");
    const double height =
        result_has(options, "height") ? result_get_number(options, "height") : width;
    if (!terrain_set_size(self, width, height, error))
        return false;
    const struct scenario scenario = choose_scenario(options, random, width * height);
    self->agent_count = (int)result_get_number(options, "agents");
    add_obstacles(self, scenario.obstacles, random);
    if (!terrain_count_open(self, error))
        return error_set(error, "the obstacles leave no free ground; use fewer");
    const bool has_enemies =
        scenario.in_formation
            ? add_formation(self, scenario.enemies, random, error)
            : terrain_scatter_enemies(self, scenario.enemies, random, NULL, error);
    if (!has_enemies)
        return false;
    for (int i = 0; i < BASE_TRIES; i++) {
        self->base = terrain_draw_open(self, random);
        if (terrain_is_safe(self, self->base))
            return true;
    }
    return error_set(error, "there is no place for a base out of sight; use fewer enemies");
}

static bool write_terrain(FILE *out, const json_t *options, struct random *random,
                          struct error *error)
{
    struct terrain *self = terrain_new();
    const bool valid = build(self, options, random, error);
    if (valid)
        terrain_write(out, self);
    terrain_release(self);
    return valid;
}

static const struct option_spec options[] = {
    {.name = "obstacles",
     .type = OPTION_INTEGER,
     .help = "rectangles of up to 200 a side; if left out, up to 40 for each 700 by 700",
     .most = 1e6},
    {.name = "enemies",
     .type = OPTION_INTEGER,
     .help = "if left out, up to 8 for each 700 by 700",
     .most = TERRAIN_MAX_ENEMIES},
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "the size of the team",
     .least = 1,
     .most = TERRAIN_MAX_AGENTS},
    {.name = "formation",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "the enemies stand in a square, and face one way"},
    {.name = "scenario",
     .type = OPTION_CHOICE,
     .help = "one of the paper's, named by its obstacles and enemies",
     .choice = scenario_name},
    {.name = "width",
     .type = OPTION_INTEGER,
     .fallback = "700",
     .help = "in pixels",
     .least = 1,
     .most = TERRAIN_MAX_SIDE},
    {.name = "height",
     .type = OPTION_INTEGER,
     .help = "the width, if left out",
     .least = 1,
     .most = TERRAIN_MAX_SIDE},
    GENERATOR_SEED_OPTION,
    {0},
};

const struct generator generator_terrain = {.name = "terrain",
                                            .summary =
                                                "a world to explore, with obstacles and enemies",
                                            .extension = "world",
                                            .options = options,
                                            .write = write_terrain};
