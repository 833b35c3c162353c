/* Reactive obstacle avoidance, the same under every strategy: an agent turns toward its wish at a
 * bounded rate, probes ahead, and takes the least swerve that is free. It probes only ground that
 * the agent's square covers, and heeds only enemies that the agent knows of. */
#include "simulation.h"

static void find_threats(struct simulation *self, int agent)
{
    const struct tuning *tuning = &self->team.tuning;
    const double range =
        tuning->probe + (tuning->senses.sight > tuning->senses.hearing ? tuning->senses.sight
                                                                       : tuning->senses.hearing);
    self->threats.count = 0;
    for (int i = 0; i < self->terrain->enemies.count; i++) {
        const struct pose *enemy = &self->terrain->enemies.items[i].pose;
        const struct point gap = point_minus(enemy->at, self->team.poses[agent].at);
        if (point_dot(gap, gap) <= range * range && simulation_knows(self, agent, i))
            LIST_PUSH(self->threats, *enemy);
    }
}

static bool is_free(const struct simulation *self, struct point from, struct point direction,
                    double length)
{
    const struct tuning *tuning = &self->team.tuning;
    const struct bitmap *walls = &self->terrain->walls;
    const struct point landing = point_along(from, direction, tuning->speed);
    const struct point end = point_along(from, direction, length);
    for (int i = 0; i < self->threats.count; i++)
        if (perceives(&tuning->senses, &self->threats.items[i], landing) ||
            perceives(&tuning->senses, &self->threats.items[i], end))
            return false;
    return bitmap_way_is_clear(walls, from, end) &&
           !bitmap_has(walls, pixel_of(landing.x), pixel_of(landing.y));
}

/* The least swerve that is free. Of two that are as small, it keeps to the side to which it last
 * turned. */
static bool swerve(struct simulation *self, int agent, struct point *direction, double length)
{
    const struct point from = self->team.poses[agent].at;
    for (int i = 0; i < 2 * self->swerves.count; i++) {
        const signed char side = (self->sides[agent] < 0) == (i % 2 == 0) ? -1 : 1;
        const struct point turn = self->swerves.items[i / 2];
        const struct point swerved =
            point_turned(*direction, (struct point){turn.x, side * turn.y});
        if (is_free(self, from, swerved, length)) {
            self->sides[agent] = side;
            *direction = swerved;
            return true;
        }
    }
    return false;
}

static struct point turn_toward(const struct simulation *self, struct point facing,
                                struct point wish)
{
    const struct point most = self->sharpest_turn;
    if (point_dot(facing, wish) >= most.x)
        return wish;
    return point_turned(
        facing, (struct point){most.x, facing.x * wish.y >= facing.y * wish.x ? most.y : -most.y});
}

bool steer(struct simulation *self, int agent, struct wish wish)
{
    const struct tuning *tuning = &self->team.tuning;
    struct pose *pose = &self->team.poses[agent];
    const double length = wish.distance > tuning->probe   ? tuning->probe
                          : wish.distance > tuning->speed ? wish.distance
                                                          : tuning->speed;
    find_threats(self, agent);
    const struct point before = pose->facing;
    pose->facing = turn_toward(self, before, wish.direction);
    if (is_free(self, pose->at, pose->facing, length)) {
        self->sides[agent] = before.x * pose->facing.y >= before.y * pose->facing.x ? 1 : -1;
    } else if (!swerve(self, agent, &pose->facing, length)) {
        /* In a tight place it looks only one step ahead. */
        const bool can_step = is_free(self, pose->at, pose->facing, tuning->speed);
        if (!can_step && !swerve(self, agent, &pose->facing, tuning->speed))
            return false;
    }
    pose->at = point_along(pose->at, pose->facing, tuning->speed);
    return true;
}
