/* The reactive strategies of section 4.1. In each step all agents turn by the same angle, from
 * wherever steering has left them. */
#include "strategies.h"

static const double PARABOLA_CURL = 0.1, SPIRAL_CURL = 0.35, SINUSOID_PACE = 3;

static void *begin(const struct team *team, uint64_t seed)
{
    (void)team;
    (void)seed;
    return memory_new(1, sizeof(struct point));
}

static bool turn_by(void *mind, double radians)
{
    *(struct point *)mind = point_at_angle(radians);
    return false;
}

static bool keep_straight(void *mind, const struct team *team, struct auction *auction)
{
    (void)team;
    (void)auction;
    return turn_by(mind, 0);
}

static double curl_or(const struct team *team, double usual)
{
    return team->tuning.curl > 0 ? team->tuning.curl : usual;
}

static bool curve(void *mind, const struct team *team, struct auction *auction)
{
    (void)auction;
    return turn_by(mind, curl_or(team, PARABOLA_CURL) / sqrt(team->step + 1));
}

static bool wind(void *mind, const struct team *team, struct auction *auction)
{
    (void)auction;
    return turn_by(mind, curl_or(team, SPIRAL_CURL) / sqrt(team->step + 1));
}

static bool weave(void *mind, const struct team *team, struct auction *auction)
{
    const double pace = curl_or(team, SINUSOID_PACE);
    (void)auction;
    return turn_by(mind, team->tuning.swing *
                             (sin(pace * sqrt(team->step + 1)) - sin(pace * sqrt(team->step))));
}

static struct wish wish(void *mind, const struct team *team, int agent)
{
    return (struct wish){point_turned(team->poses[agent].facing, *(struct point *)mind), INFINITY};
}

const struct scouting scouting_straight = {
    .name = "straight", .begin = begin, .end = free, .confer = keep_straight, .wish = wish};
const struct scouting scouting_parabola = {
    .name = "parabola", .begin = begin, .end = free, .confer = curve, .wish = wish};
const struct scouting scouting_sinusoid = {
    .name = "sinusoid", .begin = begin, .end = free, .confer = weave, .wish = wish};
const struct scouting scouting_spiral = {
    .name = "spiral", .begin = begin, .end = free, .confer = wind, .wish = wish};
