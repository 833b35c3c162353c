/* `best`: each agent takes the way that uncovers most ground for its length, less a charge for the
 * risk on it.
 *
 * The gain of a way is what the covered square sweeps, which on a diagonal is 41% more. Ground that
 * a team-mate's way will sweep counts for nothing. The risk is the ground that comes within an
 * enemy's range of the way, and that nobody has yet looked at; so it is least along walls, borders
 * and earlier tracks. Near the place of an unexplained death it is high. */
#include "chart.h"
#include "strategies.h"

/* In sites. The square reaches SPAN from its middle. */
enum { SPAN = 2, HORIZON = 20 };

/* A goal's cost is raised by the first, or the nearest scrap would always win. Risk is in sites,
 * and a straight move into the unknown has as much of it as of gain. */
enum { HEAD_START = 5, GRAVE_RISK = 14 };

static const double FAIR_SCORE = 0.8, WEAVE_RADIANS = 0.35;

struct plot {
    float gain, risk;  /* of the way here in the last search */
    int claimant;      /* one more than the agent, or 0 */
    int claim;         /* the step for which the claimant's trail is due */
    bool is_watched;   /* so that any enemy there is known */
    bool passes_grave; /* the way here does */
    uint8_t graves;
};

struct offset {
    int x, y;
};

struct prospector {
    struct trail trail;
    enum { ALIVE, MOURNED, EXPLAINED } fate;
};

struct prospectors {
    struct chart chart;
    struct plot *plots;
    LIST(struct offset) fronts[DIRECTIONS]; /* what a move brings within an enemy's range */
    int count;
    struct prospector each[];
};

static void find_fronts(struct prospectors *self, double range)
{
    const int most = (int)range;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int y = -most; y <= most; y++)
            for (int x = -most; x <= most; x++)
                if (hypot(x, y) <= range &&
                    hypot(x + DIRECTION_X[direction], y + DIRECTION_Y[direction]) > range)
                    LIST_PUSH(self->fronts[direction], (struct offset){x, y});
}

static void *begin(const struct team *team, uint64_t seed)
{
    struct prospectors *self =
        memory_new(1, sizeof(*self) + team->count * sizeof(struct prospector));
    (void)seed;
    self->chart = chart_new(team);
    self->plots = memory_new((size_t)self->chart.columns * self->chart.rows, sizeof(struct plot));
    self->count = team->count;
    find_fronts(self, fmin(team->tuning.senses.sight / self->chart.spacing - 0.5, HORIZON));
    return self;
}

static void end(void *mind)
{
    struct prospectors *self = mind;
    for (int agent = 0; agent < self->count; agent++)
        free(self->each[agent].trail.points.items);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        free(self->fronts[direction].items);
    chart_free(&self->chart);
    free(self->plots);
    free(self);
}

static bool is_harmless(const struct team *team, const struct pose *pose, struct point place)
{
    return perceives(&team->tuning.senses, pose, place) || !bitmap_contains(&team->walls, place) ||
           bitmap_has(&team->walls, pixel_of(place.x), pixel_of(place.y));
}

static void look(struct prospectors *self, const struct team *team, const struct pose *pose)
{
    const struct chart *chart = &self->chart;
    const struct box near = chart_near(chart, pose->at, team->tuning.senses.sight);
    for (int row = near.top; row < near.bottom; row++)
        for (int site = row * chart->columns + near.left; site < row * chart->columns + near.right;
             site++)
            if (!self->plots[site].is_watched)
                self->plots[site].is_watched = is_harmless(team, pose, chart_point(chart, site));
}

static void mark_grave(struct prospectors *self, const struct team *team, int agent, int change)
{
    const struct chart *chart = &self->chart;
    const struct point at = team->poses[agent].at;
    const struct box near = chart_near(chart, at, team->tuning.senses.sight);
    for (int row = near.top; row < near.bottom; row++)
        for (int site = row * chart->columns + near.left; site < row * chart->columns + near.right;
             site++)
            if (point_distance(at, chart_point(chart, site)) <= team->tuning.senses.sight)
                self->plots[site].graves = (uint8_t)(self->plots[site].graves + change);
}

static void mourn(struct prospectors *self, const struct team *team, int agent)
{
    struct prospector *dead = &self->each[agent];
    if (dead->fate == ALIVE) {
        dead->fate = MOURNED;
        mark_grave(self, team, agent, 1);
    }
    for (int i = 0; dead->fate == MOURNED && i < team->enemies.count; i++) {
        if (perceives(&team->tuning.senses, &team->enemies.items[i], team->poses[agent].at)) {
            dead->fate = EXPLAINED;
            mark_grave(self, team, agent, -1);
        }
    }
}

static float worth(struct prospectors *self, const struct team *team, int agent, int site)
{
    if (site < 0)
        return 0;
    const struct plot *plot = &self->plots[site];
    const int other = plot->claimant - 1;
    return other >= 0 && other != agent && team->is_alive[other] &&
                   self->each[other].trail.due == plot->claim
               ? 0
               : chart_fresh(&self->chart, team, site);
}

/* The sides of the square that lead in the last move. After a turn, the square two moves back has
 * had some of them. */
static float gain_of_move(struct prospectors *self, const struct team *team, int agent, int site)
{
    const struct chart *chart = &self->chart;
    const struct site *own = &chart->sites[site];
    const int before = own->parent < 0 ? own->direction : chart->sites[own->parent].direction;
    const struct offset move = {DIRECTION_X[own->direction], DIRECTION_Y[own->direction]};
    const struct offset back = {move.x + DIRECTION_X[before], move.y + DIRECTION_Y[before]};
    const struct offset at = {site % chart->columns, site / chart->columns};
    float gain = 0;
    for (int i = -SPAN; i <= SPAN; i++) {
        if (move.x && (abs(move.x * SPAN + back.x) > SPAN || abs(i + back.y) > SPAN))
            gain += worth(self, team, agent, chart_site(chart, at.x + move.x * SPAN, at.y + i));
        if (move.y && (!move.x || i != move.x * SPAN) &&
            (abs(move.y * SPAN + back.y) > SPAN || abs(i + back.x) > SPAN))
            gain += worth(self, team, agent, chart_site(chart, at.x + i, at.y + move.y * SPAN));
    }
    return gain;
}

static float risk_of_move(const struct prospectors *self, int site)
{
    const struct chart *chart = &self->chart;
    const int direction = chart->sites[site].direction;
    const struct offset at = {site % chart->columns, site / chart->columns};
    int unwatched = 0;
    for (int i = 0; i < self->fronts[direction].count; i++) {
        const struct offset offset = self->fronts[direction].items[i];
        const int other = chart_site(chart, at.x + offset.x, at.y + offset.y);
        unwatched += other >= 0 && !self->plots[other].is_watched;
    }
    return (float)(self->plots[site].graves ? GRAVE_RISK : 0) +
           (unwatched ? (float)(unwatched * (2 * SPAN + 1)) / (float)self->fronts[0].count : 0);
}

/* The score of the way to a site that the search has just settled. */
static double appraise(struct prospectors *self, const struct team *team, int agent, int site)
{
    const struct site *own = &self->chart.sites[site];
    const struct plot before = own->parent < 0 ? (struct plot){0} : self->plots[own->parent];
    struct plot *plot = &self->plots[site];
    plot->gain = before.gain + gain_of_move(self, team, agent, site);
    plot->risk = before.risk + risk_of_move(self, site);
    plot->passes_grave = before.passes_grave || plot->graves;
    return (plot->gain - team->tuning.caution * plot->risk) /
           (own->cost / (double)self->chart.spacing + HEAD_START);
}

/* The poorer the best way so far, the farther it looks. If that is more than its budget, it is in a
 * crowd or far from the unknown, and sets off on a bearing of its own. */
static int choose_goal(struct prospectors *self, const struct team *team, int agent)
{
    struct chart *chart = &self->chart;
    const struct point bearing = point_at_angle(2 * M_PI * agent / team->count);
    double best = 0;
    double farthest = -INFINITY;
    int goal = -1;
    int outmost = -1;
    chart_search(chart, team, agent, &self->each[agent].trail);
    for (int site = chart_next(chart, team); site >= 0; site = chart_next(chart, team)) {
        if (chart->sites[site].cost * fmin(best, FAIR_SCORE) >
            FAIR_SCORE * HORIZON * chart->spacing)
            return goal;
        const double score = appraise(self, team, agent, site);
        const double advance = point_dot(chart_point(chart, site), bearing);
        goal = score > best ? site : goal;
        best = score > best ? score : best;
        if (advance > farthest && !self->plots[site].passes_grave) {
            farthest = advance;
            outmost = site;
        }
    }
    const bool is_crowded =
        chart->budget == 0 && outmost >= 0 && chart_fresh(chart, team, outmost) > 0;
    return is_crowded && best < FAIR_SCORE / 4 ? outmost : goal;
}

static void claim(struct prospectors *self, int agent, int goal)
{
    const struct chart *chart = &self->chart;
    for (int site = goal; site >= 0; site = chart->sites[site].parent) {
        const struct box near = chart_near(chart, chart_point(chart, site), SPAN * chart->spacing);
        for (int row = near.top; row < near.bottom; row++) {
            for (int column = near.left; column < near.right; column++) {
                self->plots[row * chart->columns + column].claimant = agent + 1;
                self->plots[row * chart->columns + column].claim = self->each[agent].trail.due;
            }
        }
    }
}

static bool confer(void *mind, const struct team *team, struct auction *auction)
{
    struct prospectors *self = mind;
    (void)auction;
    chart_update(&self->chart, team);
    for (int agent = 0; agent < team->count; agent++) {
        if (team->is_alive[agent])
            look(self, team, &team->poses[agent]);
        else
            mourn(self, team, agent);
    }
    for (int agent = 0; agent < team->count; agent++) {
        struct trail *trail = &self->each[agent].trail;
        if (!team->is_alive[agent] || !trail_is_stale(trail, team, agent))
            continue;
        const int goal = choose_goal(self, team, agent);
        trail_set(trail, &self->chart, team, goal);
        claim(self, agent, goal);
    }
    return false;
}

/* An enemy beside the way is the likeliest killer, since it is never seen. Weaving sweeps the cone
 * over those, for a few percent of the speed. */
static struct wish wish(void *mind, const struct team *team, int agent)
{
    static const int weave[] = {0, 1, 0, -1};
    const struct wish onward =
        trail_wish(&((const struct prospectors *)mind)->each[agent].trail, team, agent);
    const struct point turn = point_at_angle(weave[team->step % COUNT_OF(weave)] *
                                             fmin(team->tuning.turn, WEAVE_RADIANS));
    const struct point woven = point_turned(onward.direction, turn);
    const struct point at = team->poses[agent].at;
    return bitmap_way_is_clear(&team->walls, at, point_along(at, woven, team->tuning.probe))
               ? (struct wish){woven, onward.distance}
               : onward;
}

static void add_route(const void *mind, int agent, point_list *route)
{
    trail_add_route(&((const struct prospectors *)mind)->each[agent].trail, route);
}

const struct scouting scouting_best = {.name = "best",
                                       .shares = true,
                                       .maps_walls = true,
                                       .begin = begin,
                                       .end = end,
                                       .confer = confer,
                                       .wish = wish,
                                       .add_route = add_route};
