/* The exploration task of Soares and Campos, "Multiagent exploration task in games through
 * negotiation": its rules (section 3.1) and its metrics (section 3.2). Sections and equations in
 * this folder are that paper's.
 *
 * Only this side knows the true world. A strategy gets the `team`, into which `perceive` copies
 * what the agents have seen. */
#include "simulation.h"

#include <assert.h>

#include "entente/base/set.h"

bool simulation_knows(const struct simulation *self, int agent, int enemy)
{
    return self->known ? set_has(self->known, agent * self->terrain->enemies.count + enemy)
                       : set_has(self->sighted, enemy);
}

static void sight(struct simulation *self, int agent, int enemy)
{
    if (self->known)
        set_add(self->known, agent * self->terrain->enemies.count + enemy);
    if (set_has(self->sighted, enemy))
        return;
    set_add(self->sighted, enemy);
    LIST_PUSH(self->encounters, (struct encounter){.agent = agent, .enemy = enemy});
    /* The strategy learns of an enemy only if sightings are shared. */
    if (!self->known)
        LIST_PUSH(self->team.enemies, self->terrain->enemies.items[enemy].pose);
}

/* The two rules of section 3.1. An agent that is seen dies before it can tell of anything. */
static void perceive(struct simulation *self, int agent)
{
    struct team *team = &self->team;
    const struct terrain *terrain = self->terrain;
    const struct pose *pose = &team->poses[agent];
    const struct box square = box_around(pose->at, team->tuning.reach);
    bitmap_fill(&team->explored, square);
    if (team->walls.words)
        bitmap_add(&team->walls, &terrain->walls, square);
    for (int enemy = 0; enemy < terrain->enemies.count; enemy++) {
        if (perceives(&team->tuning.senses, &terrain->enemies.items[enemy].pose, pose->at)) {
            team->is_alive[agent] = false;
            self->survivors--;
            LIST_PUSH(self->encounters,
                      (struct encounter){.agent = agent, .enemy = enemy, .is_fatal = true});
            return;
        }
    }
    for (int enemy = 0; enemy < terrain->enemies.count; enemy++)
        if (perceives(&team->tuning.senses, pose, terrain->enemies.items[enemy].pose.at))
            sight(self, agent, enemy);
}

struct simulation *simulation_new(const struct terrain *terrain, const struct mission *mission)
{
    const int count = mission->agent_count;
    const struct bitmap *walls = &terrain->walls;
    struct simulation *self = memory_new(1, sizeof(*self));
    *self = (struct simulation){.terrain = terrain,
                                .mission = mission,
                                .team = {.tuning = mission->tuning,
                                         .step = 0,
                                         .count = count,
                                         .poses = memory_new(count, sizeof(struct pose)),
                                         .is_alive = memory_new(count, sizeof(bool)),
                                         .explored = bitmap_new(walls->width, walls->height)},
                                .survivors = count,
                                .auction.bids = memory_new(count, sizeof(double)),
                                .sighted = set_new(terrain->enemies.count),
                                .known = mission->shares ? NULL
                                                         : set_new(count * terrain->enemies.count),
                                .sharpest_turn = point_at_angle(mission->tuning.turn),
                                .sides = memory_new(count, 1)};
    if (mission->strategy->maps_walls)
        self->team.walls = bitmap_new(walls->width, walls->height);
    for (int i = 1; i * mission->tuning.swerve < M_PI + 1e-9; i++)
        LIST_PUSH(self->swerves, point_at_angle(i * mission->tuning.swerve));

    for (int agent = 0; agent < count; agent++) {
        self->team.poses[agent] = (struct pose){
            terrain->base, point_at_angle(mission->heading + 2 * M_PI * agent / count)};
        self->team.is_alive[agent] = true;
        perceive(self, agent);
    }
    self->state = mission->strategy->begin(&self->team, mission->seed);
    return self;
}

void simulation_free(struct simulation *self)
{
    if (!self)
        return;
    struct team *team = &self->team;
    self->mission->strategy->end(self->state);
    void *const blocks[] = {team->poses,
                            team->is_alive,
                            team->explored.words,
                            team->walls.words,
                            team->enemies.items,
                            self->auction.bids,
                            self->encounters.items,
                            self->sighted,
                            self->known,
                            self->threats.items,
                            self->swerves.items,
                            self->sides,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* All move, and then all perceive. */
bool simulation_advance(struct simulation *self)
{
    const struct exploration_strategy *strategy = self->mission->strategy;
    struct team *team = &self->team;
    assert(team->step < self->mission->steps);
    if (strategy->deliberate(self->state, team, &self->auction)) {
        self->auctions++;
        return true;
    }
    self->encounters.count = 0;
    for (int agent = 0; agent < team->count; agent++)
        if (team->is_alive[agent])
            self->strides += steer(self, agent, strategy->wish(self->state, team, agent));
    team->step++;
    for (int agent = 0; agent < team->count; agent++)
        if (team->is_alive[agent])
            perceive(self, agent);
    return false;
}

void simulation_reach(struct simulation *self, long step, long auctions)
{
    while (self->team.step < self->mission->steps &&
           (self->team.step < step || (self->team.step == step && self->auctions < auctions)))
        simulation_advance(self);
}

struct metrics simulation_measure(const struct simulation *self)
{
    const struct team *team = &self->team;
    const struct terrain *terrain = self->terrain;
    const struct bitmap *left_out = terrain->counts_open ? &terrain->walls : NULL;
    const double area = (double)bitmap_count(
        &team->explored, left_out, (struct box){0, 0, terrain->walls.width, terrain->walls.height});
    const double whole = left_out ? (double)terrain->open_area
                                  : (double)terrain->walls.width * terrain->walls.height;
    struct metrics metrics = {.area = area,
                              .coverage = area / whole,
                              .distance = (double)self->strides * team->tuning.speed,
                              .survivors = self->survivors};

    /* Quality (Equation 5) is the area for each pixel travelled. The dead and the stuck go on
     * counting as travellers, as the paper's figures imply. */
    if (team->step > 0)
        metrics.quality = area / (team->tuning.speed * team->count * team->step);

    /* Density (Equation 1) is the explored share of the disc out to the farthest survivor. */
    double radius = 0;
    for (int agent = 0; agent < team->count; agent++)
        if (team->is_alive[agent])
            radius = fmax(radius, point_distance(team->poses[agent].at, terrain->base));
    /* The whole pixels of a small disc can be more than its area. */
    if (radius >= 1)
        metrics.density =
            fmin(1, (double)bitmap_count_disc(&team->explored, left_out, terrain->base, radius) /
                        (M_PI * radius * radius));
    return metrics;
}
