/* Dijkstra's algorithm on an eight-connected lattice, under the freespace assumption: ground that
 * has not been seen is open. A move costs its length and its turn, and is at most a right angle
 * from the one before. Sites carry the number of their last search, so none has to be cleared. */
#include "roadmap.h"

const int DIRECTION_X[DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
const int DIRECTION_Y[DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};

/* The covered square is five sites wide. A few visits to a site are usual; more are a sign of an
 * agent that cannot follow its way, so they make the site dearer. */
enum { SITES_ACROSS = 5, FREE_VISITS = 6, KEYS_PER_PIXEL = 16 };
enum { LEAST_BUDGET = 4000, BUDGET_PER_STEP = 200 };

struct roadmap roadmap_new(const struct team *team)
{
    const int spacing = (2 * team->tuning.reach + 1) / SITES_ACROSS;
    struct roadmap self = {.spacing = spacing > 2 ? spacing : 2};
    self.columns = (team->explored.width + self.spacing - 1) / self.spacing;
    self.rows = (team->explored.height + self.spacing - 1) / self.spacing;
    self.sites = memory_new((size_t)self.columns * self.rows, sizeof(struct site));
    return self;
}

void roadmap_free(struct roadmap *self)
{
    free(self->sites);
    free(self->queue.items);
}

struct point roadmap_point(const struct roadmap *self, int site)
{
    const int row = site / self->columns;
    const int half = self->spacing / 2;
    return (struct point){(site - row * self->columns) * self->spacing + half,
                          row * self->spacing + half};
}

struct box roadmap_near(const struct roadmap *self, struct point at, double distance)
{
    return (struct box){(int)fmax((at.x - distance) / self->spacing, 0),
                        (int)fmax((at.y - distance) / self->spacing, 0),
                        (int)fmin((at.x + distance) / self->spacing + 1, self->columns),
                        (int)fmin((at.y + distance) / self->spacing + 1, self->rows)};
}

/* A margin keeps the ways between sites out of the enemy's field too. */
static void expose(struct roadmap *self, const struct team *team, struct pose enemy)
{
    const double margin = self->spacing / 2.0;
    struct perception senses = team->tuning.senses;
    senses.sight += margin;
    senses.hearing += margin;
    const struct pose behind = {point_along(enemy.at, enemy.facing, -margin), enemy.facing};
    const struct box near = roadmap_near(self, enemy.at, fmax(senses.sight, senses.hearing));
    for (int row = near.top; row < near.bottom; row++) {
        for (int site = row * self->columns + near.left; site < row * self->columns + near.right;
             site++)
            self->sites[site].is_exposed |= perceives(&senses, &enemy, roadmap_point(self, site)) ||
                                            perceives(&senses, &behind, roadmap_point(self, site));
    }
}

void roadmap_update(struct roadmap *self, const struct team *team)
{
    while (self->enemies < team->enemies.count)
        expose(self, team, team->enemies.items[self->enemies++]);
    for (int agent = 0; agent < team->count; agent++) {
        const struct point at = team->poses[agent].at;
        struct site *site = &self->sites[pixel_of(at.y) / self->spacing * self->columns +
                                         pixel_of(at.x) / self->spacing];
        if (team->is_alive[agent] && site->visits < UINT8_MAX)
            site->visits++;
    }
}

float roadmap_unexplored(struct roadmap *self, const struct team *team, int site)
{
    struct site *own = &self->sites[site];
    if (own->is_explored || own->counted == team->step + 1)
        return own->unexplored;
    const int left = site % self->columns * self->spacing;
    const int top = site / self->columns * self->spacing;
    own->unexplored =
        (float)bitmap_count_clear(
            &team->explored, (struct box){left, top, left + self->spacing, top + self->spacing}) /
        (float)(self->spacing * self->spacing);
    own->counted = team->step + 1;
    own->is_explored = own->unexplored == 0;
    return own->unexplored;
}

static double revisit_cost(const struct roadmap *self, int site)
{
    return self->sites[site].visits > FREE_VISITS
               ? (self->sites[site].visits - FREE_VISITS) * self->spacing / 4.0
               : 0;
}

static bool would_improve(const struct roadmap *self, int site, double cost)
{
    const struct site *own = &self->sites[site];
    return !own->is_exposed &&
           (own->search != self->search || (!own->is_settled && cost < own->cost));
}

/* A site that is reached again stays in the queue at its old cost too, and is passed over there. */
static void relax(struct roadmap *self, int site, int parent, int direction, double cost)
{
    struct site *own = &self->sites[site];
    own->search = self->search;
    own->is_settled = false;
    own->parent = parent;
    own->direction = (uint8_t)direction;
    own->cost = (float)cost;
    heap_push(&self->queue, (struct heap_entry){(int64_t)(cost * KEYS_PER_PIXEL), site, site});
}

/* The way that an agent goes while it turns. */
static double turn_cost(const struct team *team, double radians)
{
    return radians / team->tuning.turn * team->tuning.speed;
}

void roadmap_search(struct roadmap *self, const struct team *team, int agent,
                    const struct waypoints *path)
{
    const struct pose *pose = &team->poses[agent];
    const struct box near = roadmap_near(self, pose->at, 1.5 * self->spacing);
    self->search++;
    self->budget = LEAST_BUDGET + (long)BUDGET_PER_STEP * (team->step - path->made);
    self->queue.count = 0;
    /* An agent stands between sites, so the search starts from all those around it. */
    for (int row = near.top; row < near.bottom; row++) {
        for (int site = row * self->columns + near.left; site < row * self->columns + near.right;
             site++) {
            const struct point way = point_minus(roadmap_point(self, site), pose->at);
            const double length = sqrt(point_dot(way, way));
            const double turn = acos(fmax(-1, fmin(1, point_dot(way, pose->facing) / length)));
            if (!self->sites[site].is_exposed &&
                bitmap_way_is_clear(&team->walls, pose->at, roadmap_point(self, site)))
                relax(self, site, -1, (int)lround(atan2(way.y, way.x) / M_PI_4) & (DIRECTIONS - 1),
                      length + turn_cost(team, turn) + revisit_cost(self, site));
        }
    }
}

static void expand(struct roadmap *self, const struct team *team, int site)
{
    const struct site own = self->sites[site];
    const struct point at = roadmap_point(self, site);
    const int row = site / self->columns;
    const int column = site - row * self->columns;
    /* Where no wall is near, the moves need no test of their own. */
    const bool is_open = column + 2 < self->columns && row + 2 < self->rows &&
                         !bitmap_any(&team->walls, box_around(at, self->spacing));
    const double eighth = turn_cost(team, M_PI_4) / 2;
    for (int turn = -2; turn <= 2; turn++) {
        const int direction = (own.direction + turn) & (DIRECTIONS - 1);
        const int next =
            roadmap_site(self, column + DIRECTION_X[direction], row + DIRECTION_Y[direction]);
        if (next < 0)
            continue;
        const double cost = own.cost + self->spacing * (direction % 2 ? M_SQRT2 : 1) +
                            abs(turn) * eighth + revisit_cost(self, next);
        if (would_improve(self, next, cost) &&
            (is_open || bitmap_way_is_clear(&team->walls, at, roadmap_point(self, next))))
            relax(self, next, site, direction, cost);
    }
}

int roadmap_next(struct roadmap *self, const struct team *team)
{
    while (self->queue.count > 0 && self->budget > 0) {
        const int site = heap_pop(&self->queue).item;
        if (self->sites[site].is_settled)
            continue;
        self->sites[site].is_settled = true;
        self->budget--;
        expand(self, team, site);
        return site;
    }
    return -1;
}
