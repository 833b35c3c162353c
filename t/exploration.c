/* Simulations, against what plain arithmetic makes of their trajectories. */
#include <math.h>
#include <string.h>

#include "entente/base/file.h"
#include "entente/sim/terrain.h"
#include "support/bench.h"
#include "support/tap.h"

enum { WIDTH = 310, HEIGHT = 200, AGENTS = 3, STEPS = 40, REACH = 25, MOST_ENEMIES = 3 };

static const char *const STRATEGIES[] = {"straight",    "parabola", "sinusoid", "spiral",
                                         "negotiation", "frontier", "best"};

struct trial {
    struct bench bench;
    const char *strategy;
    char *world;
    struct terrain *terrain;
    char *trajectory;
    struct point places[STEPS + 1][AGENTS];
    bool is_alive[STEPS + 1][AGENTS];
    bool is_explored[HEIGHT][WIDTH];
};

static char *simulate(struct trial *self, const char *world)
{
    struct error error = {0};
    char *path = text_format("%s/trajectory.csv", self->bench.folder);
    EXPECT(bench_load(&self->bench, "trial.world", world));
    ask(&self->bench, "simulate strategy=%s steps=%d as outcome", self->strategy, STEPS);
    ask(&self->bench, "export trajectory %s", path);
    char *text = file_read(path, &error);
    remove(path);
    free(path);
    return text;
}

static void read_trajectory(struct trial *self)
{
    char *at = strchr(self->trajectory, '\n');
    for (int i = 0; i < (STEPS + 1) * AGENTS; i++) {
        double cells[5];
        for (int j = 0; j < COUNT_OF(cells); j++)
            cells[j] = strtod(at + 1, &at);
        self->places[i / AGENTS][i % AGENTS] = (struct point){cells[2], cells[3]};
        self->is_alive[i / AGENTS][i % AGENTS] = cells[4] == 1;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; fabs(y - round(cells[3])) <= REACH && x < WIDTH; x++)
                self->is_explored[y][x] |= fabs(x - round(cells[2])) <= REACH;
    }
}

static struct trial *trial_new(uint64_t seed)
{
    struct trial *self = memory_new(1, sizeof(*self));
    struct error error = {0};
    self->bench = bench_new(seed);
    self->strategy = STRATEGIES[seed % COUNT_OF(STRATEGIES)];
    ask(&self->bench,
        "generate terrain width=%d height=%d agents=%d obstacles=%d enemies=%d seed=%d", WIDTH,
        HEIGHT, AGENTS, random_below(&self->bench.random, 4),
        random_below(&self->bench.random, MOST_ENEMIES + 1), (int)seed);
    self->world = text_copy(result_get_text(ask(&self->bench, "show"), "text"));
    self->terrain = terrain_read(self->world, NULL, &error);
    self->trajectory = simulate(self, self->world);
    read_trajectory(self);
    return self;
}

static void trial_free(struct trial *self)
{
    bench_free(&self->bench);
    terrain_release(self->terrain);
    free(self->world);
    free(self->trajectory);
    free(self);
}

/* The file has three decimals, which may move a position into the next pixel. */
static bool is_near(double found, double wanted)
{
    return fabs(found - wanted) <= 0.004 * wanted + 1e-9;
}

static void metrics_follow_from_the_trajectory(uint64_t seed)
{
    struct trial *self = trial_new(seed);
    const struct point base = self->terrain->base;
    const json_t *result =
        ask(&self->bench, "simulate strategy=%s steps=%d", self->strategy, STEPS);
    double radius = 0;
    double distance = 0;
    double area = 0;
    double within = 0;
    int survivors = 0;
    for (int agent = 0; agent < AGENTS; agent++) {
        survivors += self->is_alive[STEPS][agent];
        radius = fmax(radius, self->is_alive[STEPS][agent] *
                                  point_distance(self->places[STEPS][agent], base));
        for (int step = 0; step < STEPS; step++)
            distance += point_distance(self->places[step][agent], self->places[step + 1][agent]);
    }
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            area += self->is_explored[y][x];
            within += self->is_explored[y][x] && hypot(x - base.x, y - base.y) <= radius;
        }
    }
    EXPECT(is_near(result_get_number(result, "coverage"), area / (WIDTH * HEIGHT)));
    EXPECT(is_near(result_get_number(result, "quality"), area / (AGENTS * STEPS * 5)));
    EXPECT(is_near(result_get_number(result, "density"),
                   radius < 1 ? 0 : fmin(1, within / (M_PI * radius * radius))));
    EXPECT(is_near(result_get_number(result, "distance"), distance) &&
           result_get_number(result, "survivors") == survivors);
    trial_free(self);
}

/* `slack` widens the field, or narrows it. */
static bool is_seen(const struct terrain *terrain, struct point at, double slack)
{
    bool seen = false;
    for (int i = 0; i < terrain->enemies.count; i++) {
        const struct enemy *enemy = &terrain->enemies.items[i];
        const double range = point_distance(at, enemy->pose.at);
        const double bearing = atan2(at.y - enemy->pose.at.y, at.x - enemy->pose.at.x) * 180 / M_PI;
        seen |=
            range <= 15 + slack ||
            (range <= 60 + slack && fabs(remainder(bearing - enemy->degrees, 360)) <= 35 + slack);
    }
    return seen;
}

static bool is_deep_in_a_wall(const struct terrain *terrain, struct point at)
{
    bool found = false;
    for (int i = 0; i < terrain->obstacles.count; i++) {
        const struct box box = terrain->obstacles.items[i];
        found |= at.x > box.left - 0.49 && at.x < box.right - 0.51 && at.y > box.top - 0.49 &&
                 at.y < box.bottom - 0.51;
    }
    return found;
}

static void the_rules_of_the_world_hold(uint64_t seed)
{
    struct trial *self = trial_new(seed);
    for (int i = AGENTS; i < (STEPS + 1) * AGENTS; i++) {
        const struct point at = self->places[i / AGENTS][i % AGENTS];
        const double stride = point_distance(at, self->places[i / AGENTS - 1][i % AGENTS]);
        const bool is_alive = self->is_alive[i / AGENTS][i % AGENTS];
        EXPECT(stride == 0 ||
               (self->is_alive[i / AGENTS - 1][i % AGENTS] && fabs(stride - 5) < 0.01));
        EXPECT(at.x >= 0 && at.y >= 0 && at.x < WIDTH && at.y < HEIGHT &&
               !is_deep_in_a_wall(self->terrain, at));
        EXPECT(is_alive != is_seen(self->terrain, at, is_alive ? -0.01 : 0.01));
    }
    trial_free(self);
}

static double distance_from_tracks(const struct trial *self, struct point at)
{
    double least = INFINITY;
    for (int i = 0; i < (STEPS + 1) * AGENTS; i++)
        least = fmin(least, point_distance(at, self->places[i / AGENTS][i % AGENTS]));
    return least;
}

/* All unexplored ground becomes wall, and enemies stand wherever nobody came within their range. */
static void unseen_ground_changes_nothing(uint64_t seed)
{
    struct trial *self = trial_new(seed);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(self->world, out);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0, first = 0; x <= WIDTH; x++) {
            const bool is_hidden = x < WIDTH && !self->is_explored[y][x];
            if (!is_hidden && x > first)
                fprintf(out, "obstacle %d %d %d 1\n", first, y, x - first);
            first = is_hidden ? first : x + 1;
            if (is_hidden && x % 30 == 0 && y % 30 == 0 &&
                distance_from_tracks(self, (struct point){x, y}) > 60.1)
                fprintf(out, "enemy %d %d %d\n", x, y, x * y);
        }
    }
    char *changed = text_end(&builder);
    char *trajectory = simulate(self, changed);
    EXPECT(strlen(changed) > strlen(self->world) && text_equal(trajectory, self->trajectory));
    free(trajectory);
    free(changed);
    trial_free(self);
}

int main(void)
{
    tap_property("coverage, quality, density and distance follow from the trajectory",
                 metrics_follow_from_the_trajectory, 140);
    tap_property("agents keep their speed and out of walls, and die just when they are seen",
                 the_rules_of_the_world_hold, 140);
    tap_property("changing what no agent perceived changes no decision",
                 unseen_ground_changes_nothing, 140);
    return tap_done();
}
