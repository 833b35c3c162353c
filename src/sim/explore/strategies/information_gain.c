/* `best`: exploration by information gain for its cost. Each agent takes the way that uncovers most
 * ground for its length, less a charge for the risk on it. Agents coordinate by discounting what
 * others will see, as in Burgard and others (2005).
 *
 * The gain of a way is what the covered square sweeps, which on a diagonal is 41% more. Ground that
 * a team-mate's way will sweep counts for nothing. The risk is the ground that comes within an
 * enemy's range of the way, and that nobody has yet looked at; so it is least along walls, borders
 * and earlier tracks. Near the place of an unexplained death it is high. */
#include "roadmap.h"
#include "strategies.h"

/* In sites. The square reaches SPAN from its middle. */
enum { SPAN = 2, HORIZON = 20 };

/* A goal's cost is raised by the first, or the nearest scrap would always win. Risk is in sites,
 * and a straight move into the unknown has as much of it as of gain. */
enum { HEAD_START = 5, DEATH_RISK = 14 };

static const double FAIR_SCORE = 0.8, WEAVE_RADIANS = 0.35;

struct estimate {
    float gain, risk;  /* of the way here in the last search */
    int claimant;      /* one more than the agent, or 0 */
    int claim;         /* the step for which the claimant's path is due */
    bool is_watched;   /* so that any enemy there is known */
    bool passes_death; /* the way here does */
    uint8_t deaths;
};

struct offset {
    int x, y;
};

struct explorer {
    struct waypoints path;
    enum { ALIVE, UNEXPLAINED, EXPLAINED } fate;
};

struct explorers {
    struct roadmap roadmap;
    struct estimate *estimates;
    LIST(struct offset) rims[DIRECTIONS]; /* what a move brings within an enemy's range */
    int count;
    struct explorer each[];
};

static void find_rims(struct explorers *self, double range)
{
    const int most = (int)range;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int y = -most; y <= most; y++)
            for (int x = -most; x <= most; x++)
                if (hypot(x, y) <= range &&
                    hypot(x + DIRECTION_X[direction], y + DIRECTION_Y[direction]) > range)
                    LIST_PUSH(self->rims[direction], (struct offset){x, y});
}

static void *begin(const struct team *team, uint64_t seed)
{
    struct explorers *self = memory_new(1, sizeof(*self) + team->count * sizeof(struct explorer));
    (void)seed;
    self->roadmap = roadmap_new(team);
    self->estimates =
        memory_new((size_t)self->roadmap.columns * self->roadmap.rows, sizeof(struct estimate));
    self->count = team->count;
    find_rims(self, fmin(team->tuning.senses.sight / self->roadmap.spacing - 0.5, HORIZON));
    return self;
}

static void end(void *state)
{
    struct explorers *self = state;
    for (int agent = 0; agent < self->count; agent++)
        free(self->each[agent].path.points.items);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        free(self->rims[direction].items);
    roadmap_free(&self->roadmap);
    free(self->estimates);
    free(self);
}

static void mark_watched(struct explorers *self, const struct team *team, const struct pose *pose)
{
    const struct roadmap *roadmap = &self->roadmap;
    const struct box near = roadmap_near(roadmap, pose->at, team->tuning.senses.sight);
    for (int row = near.top; row < near.bottom; row++)
        for (int site = row * roadmap->columns + near.left;
             site < row * roadmap->columns + near.right; site++) {
            if (self->estimates[site].is_watched)
                continue;
            /* No enemy stands off the map or in a wall. */
            const struct point place = roadmap_point(roadmap, site);
            self->estimates[site].is_watched =
                perceives(&team->tuning.senses, pose, place) ||
                !bitmap_contains(&team->walls, place) ||
                bitmap_has(&team->walls, pixel_of(place.x), pixel_of(place.y));
        }
}

static void mark_death(struct explorers *self, const struct team *team, int agent, int change)
{
    const struct roadmap *roadmap = &self->roadmap;
    const struct point at = team->poses[agent].at;
    const struct box near = roadmap_near(roadmap, at, team->tuning.senses.sight);
    for (int row = near.top; row < near.bottom; row++)
        for (int site = row * roadmap->columns + near.left;
             site < row * roadmap->columns + near.right; site++)
            if (point_distance(at, roadmap_point(roadmap, site)) <= team->tuning.senses.sight)
                self->estimates[site].deaths = (uint8_t)(self->estimates[site].deaths + change);
}

/* The ground around a death is risky until an enemy is sighted that could have caused it. */
static void note_death(struct explorers *self, const struct team *team, int agent)
{
    struct explorer *dead = &self->each[agent];
    if (dead->fate == ALIVE) {
        dead->fate = UNEXPLAINED;
        mark_death(self, team, agent, 1);
    }
    for (int i = 0; dead->fate == UNEXPLAINED && i < team->enemies.count; i++) {
        if (perceives(&team->tuning.senses, &team->enemies.items[i], team->poses[agent].at)) {
            dead->fate = EXPLAINED;
            mark_death(self, team, agent, -1);
        }
    }
}

/* A claim lapses when its claimant dies or plans again. */
static float gain_at(struct explorers *self, const struct team *team, int agent, int site)
{
    if (site < 0)
        return 0;
    const struct estimate *estimate = &self->estimates[site];
    const int other = estimate->claimant - 1;
    if (other >= 0 && other != agent && team->is_alive[other] &&
        self->each[other].path.due == estimate->claim)
        return 0;
    return roadmap_unexplored(&self->roadmap, team, site);
}

/* The sides of the square that lead in the last move. After a turn, the square two moves back has
 * had some of them. */
static float gain_of_move(struct explorers *self, const struct team *team, int agent, int site)
{
    const struct roadmap *roadmap = &self->roadmap;
    const struct site *own = &roadmap->sites[site];
    const int before = own->parent < 0 ? own->direction : roadmap->sites[own->parent].direction;
    const struct offset move = {DIRECTION_X[own->direction], DIRECTION_Y[own->direction]};
    const struct offset back = {move.x + DIRECTION_X[before], move.y + DIRECTION_Y[before]};
    const struct offset at = {site % roadmap->columns, site / roadmap->columns};
    float gain = 0;
    for (int i = -SPAN; i <= SPAN; i++) {
        if (move.x && (abs(move.x * SPAN + back.x) > SPAN || abs(i + back.y) > SPAN))
            gain +=
                gain_at(self, team, agent, roadmap_site(roadmap, at.x + move.x * SPAN, at.y + i));
        if (move.y && (!move.x || i != move.x * SPAN) &&
            (abs(move.y * SPAN + back.y) > SPAN || abs(i + back.x) > SPAN))
            gain +=
                gain_at(self, team, agent, roadmap_site(roadmap, at.x + i, at.y + move.y * SPAN));
    }
    return gain;
}

static float risk_of_move(const struct explorers *self, int site)
{
    const struct roadmap *roadmap = &self->roadmap;
    const int direction = roadmap->sites[site].direction;
    const struct offset at = {site % roadmap->columns, site / roadmap->columns};
    int unwatched = 0;
    for (int i = 0; i < self->rims[direction].count; i++) {
        const struct offset offset = self->rims[direction].items[i];
        const int other = roadmap_site(roadmap, at.x + offset.x, at.y + offset.y);
        unwatched += other >= 0 && !self->estimates[other].is_watched;
    }
    return (float)(self->estimates[site].deaths ? DEATH_RISK : 0) +
           (unwatched ? (float)(unwatched * (2 * SPAN + 1)) / (float)self->rims[0].count : 0);
}

/* The score of the way to a site that the search has just settled. */
static double utility_of(struct explorers *self, const struct team *team, int agent, int site)
{
    const struct site *own = &self->roadmap.sites[site];
    const struct estimate before =
        own->parent < 0 ? (struct estimate){0} : self->estimates[own->parent];
    struct estimate *estimate = &self->estimates[site];
    estimate->gain = before.gain + gain_of_move(self, team, agent, site);
    estimate->risk = before.risk + risk_of_move(self, site);
    estimate->passes_death = before.passes_death || estimate->deaths;
    return (estimate->gain - team->tuning.caution * estimate->risk) /
           (own->cost / (double)self->roadmap.spacing + HEAD_START);
}

/* The poorer the best way so far, the farther it looks. If that is more than its budget, it is in a
 * crowd or far from the unknown, and sets off on a bearing of its own. */
static int choose_goal(struct explorers *self, const struct team *team, int agent)
{
    struct roadmap *roadmap = &self->roadmap;
    const struct point bearing = point_at_angle(2 * M_PI * agent / team->count);
    double best = 0;
    double farthest = -INFINITY;
    int goal = -1;
    int outmost = -1;
    roadmap_search(roadmap, team, agent, &self->each[agent].path);
    for (int site = roadmap_next(roadmap, team); site >= 0; site = roadmap_next(roadmap, team)) {
        if (roadmap->sites[site].cost * fmin(best, FAIR_SCORE) >
            FAIR_SCORE * HORIZON * roadmap->spacing)
            return goal;
        const double score = utility_of(self, team, agent, site);
        const double advance = point_dot(roadmap_point(roadmap, site), bearing);
        if (score > best) {
            best = score;
            goal = site;
        }
        if (advance > farthest && !self->estimates[site].passes_death) {
            farthest = advance;
            outmost = site;
        }
    }
    const bool is_crowded =
        roadmap->budget == 0 && outmost >= 0 && roadmap_unexplored(roadmap, team, outmost) > 0;
    return is_crowded && best < FAIR_SCORE / 4 ? outmost : goal;
}

static void claim(struct explorers *self, int agent, int goal)
{
    const struct roadmap *roadmap = &self->roadmap;
    for (int site = goal; site >= 0; site = roadmap->sites[site].parent) {
        const struct box near =
            roadmap_near(roadmap, roadmap_point(roadmap, site), SPAN * roadmap->spacing);
        for (int row = near.top; row < near.bottom; row++) {
            for (int column = near.left; column < near.right; column++) {
                self->estimates[row * roadmap->columns + column].claimant = agent + 1;
                self->estimates[row * roadmap->columns + column].claim = self->each[agent].path.due;
            }
        }
    }
}

static bool deliberate(void *state, const struct team *team, struct auction *auction)
{
    struct explorers *self = state;
    (void)auction;
    roadmap_update(&self->roadmap, team);
    for (int agent = 0; agent < team->count; agent++) {
        if (team->is_alive[agent])
            mark_watched(self, team, &team->poses[agent]);
        else
            note_death(self, team, agent);
    }
    for (int agent = 0; agent < team->count; agent++) {
        struct waypoints *path = &self->each[agent].path;
        if (!team->is_alive[agent] || !waypoints_are_stale(path, team, agent))
            continue;
        const int goal = choose_goal(self, team, agent);
        waypoints_set(path, &self->roadmap, team, goal);
        claim(self, agent, goal);
    }
    return false;
}

/* An enemy beside the way is the likeliest killer, since it is never seen. Weaving sweeps the cone
 * over those, for a few percent of the speed. */
static struct wish wish(void *state, const struct team *team, int agent)
{
    static const int weave[] = {0, 1, 0, -1};
    const struct wish onward =
        waypoints_wish(&((const struct explorers *)state)->each[agent].path, team, agent);
    const struct point turn = point_at_angle(weave[team->step % COUNT_OF(weave)] *
                                             fmin(team->tuning.turn, WEAVE_RADIANS));
    const struct point woven = point_turned(onward.direction, turn);
    const struct point at = team->poses[agent].at;
    return bitmap_way_is_clear(&team->walls, at, point_along(at, woven, team->tuning.probe))
               ? (struct wish){woven, onward.distance}
               : onward;
}

static void add_route(const void *state, int agent, point_list *route)
{
    waypoints_add_route(&((const struct explorers *)state)->each[agent].path, route);
}

const struct exploration_strategy explore_best = {.name = "best",
                                                  .shares = true,
                                                  .maps_walls = true,
                                                  .begin = begin,
                                                  .end = end,
                                                  .deliberate = deliberate,
                                                  .wish = wish,
                                                  .add_route = add_route};
