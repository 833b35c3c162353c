/* A world or a simulation as SVG, with a unit for each pixel. */
#include "entente/base/svg.h"
#include "simulation.h"

static const char *const COLOURS[] = {"#0072b2", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};
static const char ENEMY_COLOUR[] = "#d55e00";

/* Lines and marks keep their size on the page, however large the world is. */
static double pen_of(const struct terrain *terrain)
{
    return fmax(terrain->walls.width, terrain->walls.height) / 700;
}

static void open_picture(FILE *out, const struct terrain *terrain)
{
    const int width = terrain->walls.width;
    const int height = terrain->walls.height;
    svg_open(out, (struct svg_box){.left = -0.5, .top = -0.5, .width = width, .height = height},
             1 / pen_of(terrain), "stroke-width=\"%.3g\"", 1.2 * pen_of(terrain));
    fprintf(out, "<path fill=\"#fff\" stroke=\"#555\" d=\"M-0.5 -0.5h%dv%dh-%dz\"/>\n", width,
            height, width);
}

static void write_box(FILE *out, struct box box)
{
    fprintf(out, "M%.1f %.1fh%dv%dh%dz", box.left - 0.5, box.top - 0.5, box.right - box.left,
            box.bottom - box.top, box.left - box.right);
}

static void write_field(FILE *out, const struct perception *senses, const struct pose *pose,
                        const char *colour)
{
    const struct point left = point_along(
        pose->at, point_turned(pose->facing, (struct point){senses->edge.x, -senses->edge.y}),
        senses->sight);
    const struct point ahead = point_along(pose->at, pose->facing, senses->sight);
    const struct point right =
        point_along(pose->at, point_turned(pose->facing, senses->edge), senses->sight);
    fprintf(out,
            "<g fill=\"%s\" opacity=\"0.35\"><path d=\"M%.1f %.1fL%.1f %.1fA%g %g 0 0 1 %.1f "
            "%.1fA%g %g 0 0 1 %.1f %.1fz\"/>",
            colour, pose->at.x, pose->at.y, left.x, left.y, senses->sight, senses->sight, ahead.x,
            ahead.y, senses->sight, senses->sight, right.x, right.y);
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\"/></g>\n", pose->at.x, pose->at.y,
            senses->hearing);
}

static void write_dot(FILE *out, struct point at, double radius, const char *colour)
{
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.3g\" fill=\"%s\"/>\n", at.x, at.y, radius,
            colour);
}

static void write_world(FILE *out, const struct terrain *terrain, const struct perception *senses)
{
    const double pen = pen_of(terrain);
    fputs("<path fill=\"#555\" fill-opacity=\"0.8\" d=\"", out);
    for (int i = 0; i < terrain->obstacles.count; i++)
        write_box(out, terrain->obstacles.items[i]);
    fputs("\"/>\n", out);
    for (int i = 0; i < terrain->enemies.count; i++) {
        write_field(out, senses, &terrain->enemies.items[i].pose, ENEMY_COLOUR);
        write_dot(out, terrain->enemies.items[i].pose.at, 4 * pen, ENEMY_COLOUR);
    }
    fprintf(out, "<path fill=\"#fff\" stroke=\"#000\" d=\"M%.1f %.1fh%.3gv%.3gh%.3gz\"/>\n",
            terrain->base.x - 6 * pen, terrain->base.y - 6 * pen, 12 * pen, 12 * pen, -12 * pen);
}

void terrain_write_svg(FILE *out, const struct terrain *self)
{
    const struct perception senses = usual_senses();
    open_picture(out, self);
    write_world(out, self, &senses);
    svg_close(out);
}

static void write_route(FILE *out, const struct simulation *self, int agent, const char *colour)
{
    const double pen = pen_of(self->terrain);
    const struct point at = self->team.poses[agent].at;
    point_list route = {0};
    if (self->mission->strategy->add_route)
        self->mission->strategy->add_route(self->state, agent, &route);
    fprintf(out,
            "<polyline fill=\"none\" stroke=\"%s\" stroke-dasharray=\"%.3g\" points=\"%.1f,%.1f",
            colour, 3 * pen, at.x, at.y);
    for (int i = 0; i < route.count; i++)
        fprintf(out, " %.1f,%.1f", route.items[i].x, route.items[i].y);
    fputs("\"/>\n", out);
    free(route.items);
}

static void write_agent(FILE *out, const struct simulation *self, const point_list *tracks,
                        int agent)
{
    const struct team *team = &self->team;
    const char *colour = COLOURS[agent % COUNT_OF(COLOURS)];
    const struct point at = team->poses[agent].at;
    const double pen = pen_of(self->terrain);
    fprintf(out, "<polyline fill=\"none\" stroke=\"%s\" points=\"", colour);
    for (int i = agent; i < tracks->count; i += team->count)
        fprintf(out, "%.1f,%.1f ", tracks->items[i].x, tracks->items[i].y);
    fputs("\"/>\n", out);
    if (team->is_alive[agent]) {
        write_route(out, self, agent, colour);
        write_field(out, &team->tuning.senses, &team->poses[agent], colour);
        write_dot(out, at, 4 * pen, colour);
    } else {
        fprintf(out,
                "<path transform=\"translate(%.1f %.1f) scale(%.3g)\" stroke=\"%s\" "
                "stroke-width=\"3\" d=\"M-6 -6L6 6M-6 6L6 -6\"/>\n",
                at.x, at.y, pen, colour);
    }
    fprintf(out,
            "<text x=\"%.1f\" y=\"%.1f\" font-family=\"sans-serif\" font-size=\"%.3g\">%d</text>\n",
            at.x + 7 * pen, at.y - 5 * pen, 13 * pen, agent + 1);
}

void simulation_write_svg(FILE *out, const struct simulation *self, const point_list *tracks)
{
    open_picture(out, self->terrain);
    fputs("<path fill=\"#f3e9c6\" d=\"", out);
    for (int i = 0; i < tracks->count; i++)
        write_box(out, box_around(tracks->items[i], self->team.tuning.reach));
    fputs("\"/>\n", out);
    write_world(out, self->terrain, &self->team.tuning.senses);
    for (int agent = 0; agent < self->team.count; agent++)
        write_agent(out, self, tracks, agent);
    svg_close(out);
}
