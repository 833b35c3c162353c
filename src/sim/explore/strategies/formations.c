/* The formations of section 4.1: straight, parabola, sinusoid and spiral. In each step all agents
 * turn by the same angle, from wherever steering has left them. */
#include "strategies.h"

static const double PARABOLA_CURL = 0.1, SPIRAL_CURL = 0.35, SINUSOID_PACE = 3;

static void *begin(const struct team *team, uint64_t seed)
{
    (void)team;
    (void)seed;
    return memory_new(1, sizeof(struct point));
}

static bool turn_by(void *state, double radians)
{
    *(struct point *)state = point_at_angle(radians);
    return false;
}

static bool keep_straight(void *state, const struct team *team, struct auction *auction)
{
    (void)team;
    (void)auction;
    return turn_by(state, 0);
}

static double curl_or(const struct team *team, double usual)
{
    return team->tuning.curl > 0 ? team->tuning.curl : usual;
}

/* The parabola and the spiral differ only in how tightly they curl. */
static bool curve(void *state, const struct team *team, struct auction *auction)
{
    (void)auction;
    return turn_by(state, curl_or(team, PARABOLA_CURL) / sqrt(team->step + 1));
}

static bool wind(void *state, const struct team *team, struct auction *auction)
{
    (void)auction;
    return turn_by(state, curl_or(team, SPIRAL_CURL) / sqrt(team->step + 1));
}

static bool weave(void *state, const struct team *team, struct auction *auction)
{
    const double pace = curl_or(team, SINUSOID_PACE);
    (void)auction;
    return turn_by(state, team->tuning.swing *
                              (sin(pace * sqrt(team->step + 1)) - sin(pace * sqrt(team->step))));
}

static struct wish wish(void *state, const struct team *team, int agent)
{
    return (struct wish){point_turned(team->poses[agent].facing, *(struct point *)state), INFINITY};
}

const struct exploration_strategy explore_straight = {
    .name = "straight", .begin = begin, .end = free, .deliberate = keep_straight, .wish = wish};
const struct exploration_strategy explore_parabola = {
    .name = "parabola", .begin = begin, .end = free, .deliberate = curve, .wish = wish};
const struct exploration_strategy explore_sinusoid = {
    .name = "sinusoid", .begin = begin, .end = free, .deliberate = weave, .wish = wish};
const struct exploration_strategy explore_spiral = {
    .name = "spiral", .begin = begin, .end = free, .deliberate = wind, .wish = wish};
