/* A world or a simulation as plain facts, at a resolution that is enough for a terminal. */
#include "entente/base/set.h"
#include "simulation.h"

enum { MOST_CELLS = 256 };

/* Rows of # for a wall, . for explored ground, and a blank for the rest. */
static json_t *sketch_ground(const struct terrain *terrain, const struct bitmap *explored, int side)
{
    const struct bitmap *walls = &terrain->walls;
    json_t *rows = json_array();
    for (int top = 0; top < walls->height; top += side) {
        char row[MOST_CELLS + 1] = {0};
        for (int column = 0; column * side < walls->width; column++) {
            const struct box cell = {column * side, top, (column + 1) * side, top + side};
            const long open = bitmap_count_clear(walls, cell);
            row[column] =
                (char)(open <= bitmap_count(walls, NULL, cell)                       ? '#'
                       : explored && 2 * bitmap_count(explored, walls, cell) >= open ? '.'
                                                                                     : ' ');
        }
        json_array_append_new(rows, json_string(row));
    }
    return rows;
}

static json_t *sketch_pose(const struct pose *pose, const char *flag, bool value)
{
    return json_pack("{sfsfsfsb}", "x", pose->at.x, "y", pose->at.y, "heading",
                     atan2(pose->facing.y, pose->facing.x), flag, value);
}

/* Without a simulation, all enemies are shown as known. */
static json_t *sketch_world(const struct terrain *terrain, const struct simulation *simulation)
{
    const struct bitmap *walls = &terrain->walls;
    const struct perception senses = simulation ? simulation->team.tuning.senses : usual_senses();
    const int side =
        ((walls->width > walls->height ? walls->width : walls->height) + MOST_CELLS - 1) /
        MOST_CELLS;
    json_t *enemies = json_array();
    for (int i = 0; i < terrain->enemies.count; i++)
        json_array_append_new(enemies, sketch_pose(&terrain->enemies.items[i].pose, "known",
                                                   !simulation || set_has(simulation->sighted, i)));
    return json_pack("{sssisisisos{sfsf}sosfsf}", "shows", "terrain", "width", walls->width,
                     "height", walls->height, "cell", side, "ground",
                     sketch_ground(terrain, simulation ? &simulation->team.explored : NULL, side),
                     "base", "x", terrain->base.x, "y", terrain->base.y, "enemies", enemies,
                     "sight", senses.sight, "cone", atan2(senses.edge.y, senses.edge.x));
}

json_t *terrain_sketch(const struct terrain *self)
{
    return sketch_world(self, NULL);
}

json_t *simulation_sketch(const struct simulation *self)
{
    const struct exploration_strategy *strategy = self->mission->strategy;
    const struct metrics metrics = simulation_measure(self);
    json_t *sketch = sketch_world(self->terrain, self);
    json_t *agents = json_array();
    point_list route = {0};
    for (int agent = 0; agent < self->team.count; agent++) {
        json_t *own = sketch_pose(&self->team.poses[agent], "alive", self->team.is_alive[agent]);
        json_t *points = json_array();
        route.count = 0;
        if (strategy->add_route && self->team.is_alive[agent])
            strategy->add_route(self->state, agent, &route);
        for (int i = 0; i < route.count; i++)
            json_array_append_new(
                points, json_pack("{sfsf}", "x", route.items[i].x, "y", route.items[i].y));
        result_put(own, "route", points);
        json_array_append_new(agents, own);
    }
    free(route.items);
    json_object_update_new(sketch, json_pack("{sosssisisfsfsfsi}", "team", agents, "strategy",
                                             strategy->name, "step", self->team.step, "steps",
                                             self->mission->steps, "coverage", metrics.coverage,
                                             "quality", metrics.quality, "density", metrics.density,
                                             "survivors", metrics.survivors));
    return sketch;
}
