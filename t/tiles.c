/* Plans, teams and evolved programs, against a plain search on boards of characters. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "support/bench.h"
#include "support/tap.h"

enum { MOST_AGENTS = 3, TEAMS = 1 << MOST_AGENTS, WAYS = 5, NEVER = 1000, MOST_SIGNS = 64 };

static const char *const WAY_NAMES[WAYS] = {"up", "right", "down", "left", "stay"};

/* The text of a file, whose line ends serve as walls. */
struct picture {
    char signs[MOST_SIGNS];
};

static char sign_at(const struct picture *self, int place)
{
    return (char)(place < 0 || place >= (int)strlen(self->signs) || self->signs[place] == '\n'
                      ? '#'
                      : self->signs[place]);
}

static void make_move(struct picture *self, int agent, int way)
{
    const int stride = (int)strcspn(self->signs, "\n") + 1;
    const int offset = (int[]){-stride, 1, stride, -1, 0}[way];
    const char *found = strchr(self->signs, '0' + agent);
    if (!found || offset == 0)
        return;
    const int from = (int)(found - self->signs);
    int end = from + offset;
    while (sign_at(self, end) == 'T')
        end += offset;
    if (sign_at(self, end) != '.' && (sign_at(self, end) != 'V' || end == from + offset))
        return;
    if (self->signs[end] == '.')
        self->signs[end] = 'T';
    self->signs[from + offset] = self->signs[from];
    self->signs[from] = '.';
}

static struct picture with_team(struct picture picture, unsigned team)
{
    for (char *sign = picture.signs; *sign; sign++)
        if (isdigit((unsigned char)*sign) && !(team >> (*sign - '0') & 1))
            *sign = '.';
    return picture;
}

/* Breadth first, over all joint moves. */
static int fewest_steps(struct picture start)
{
    struct names seen = {0};
    int steps = 0;
    bool is_clear = !strchr(start.signs, 'T');
    names_intern(&seen, start.signs);
    for (int next = 0; !is_clear && next < names_count(&seen); steps++) {
        for (const int end = names_count(&seen); !is_clear && next < end; next++) {
            for (int joint = 0; !is_clear && joint < WAYS * WAYS * WAYS; joint++) {
                struct picture after;
                snprintf(after.signs, sizeof(after.signs), "%s", names_at(&seen, next));
                for (int agent = 0, rest = joint; agent < MOST_AGENTS; agent++, rest /= WAYS)
                    make_move(&after, agent, rest % WAYS);
                is_clear = !strchr(after.signs, 'T');
                names_intern(&seen, after.signs);
            }
        }
    }
    names_free(&seen);
    return is_clear ? steps : NEVER;
}

static bool clears(struct picture picture, unsigned team, const json_t *moves)
{
    for (size_t step = 0; step < json_array_size(moves); step++) {
        for (int agent = 0, place = 0; agent < MOST_AGENTS; agent++) {
            const char *name =
                team >> agent & 1
                    ? json_string_value(json_array_get(json_array_get(moves, step), place++))
                    : "stay";
            for (int way = 0; name && way < WAYS; way++)
                if (text_equal(name, WAY_NAMES[way]))
                    make_move(&picture, agent, way);
        }
    }
    return !strchr(picture.signs, 'T');
}

static struct picture sample_board(struct bench *bench, uint64_t seed, int agents)
{
    struct picture picture;
    ask(bench, "generate tileworld width=%d height=3 agents=%d tiles=%d holes=%d walls=0.1 seed=%d",
        7 - agents, agents, random_between(&bench->random, 1, 2),
        random_between(&bench->random, 1, 2), (int)seed);
    snprintf(picture.signs, sizeof(picture.signs), "%s",
             result_get_text(ask(bench, "show"), "text"));
    return picture;
}

static void check_plan(struct bench *bench, struct picture picture, unsigned team, int steps)
{
    const json_t *plan = ask(bench, "plan {%s%s%s}", team & 1 ? "0 " : "", team & 2 ? "1 " : "",
                             team & 4 ? "2" : "");
    const json_t *moves = json_object_get(plan, "moves");
    EXPECT(result_get_index(plan, "steps") == (steps == NEVER ? -1 : steps));
    EXPECT(steps == NEVER ||
           ((int)json_array_size(moves) == steps && clears(with_team(picture, team), team, moves)));
}

static void plans_and_teams_are_best(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const int agents = 1 + (int)(seed % MOST_AGENTS);
    const struct picture picture = sample_board(&bench, seed, agents);
    const int deadline = random_between(&bench.random, 1, 8);
    int steps[TEAMS] = {0};
    int cheapest = -1;
    int winners = 0;
    for (unsigned team = 0; team < 1U << agents; team++) {
        const int cost = (int)((team & 1) * 3 + (team >> 1 & 1) * 2 + (team >> 2) * 2);
        bool wins = false;
        steps[team] = fewest_steps(with_team(picture, team));
        check_plan(&bench, picture, team, steps[team]);
        for (unsigned part = 0; part <= team; part++)
            wins |= !(part & ~team) && steps[part] <= deadline;
        winners += wins;
        cheapest = steps[team] <= deadline && (cheapest < 0 || cost < cheapest) ? cost : cheapest;
    }
    ask(&bench, "cost hire 0=3 *=2");
    EXPECT(result_get_index(
               ask(&bench, "seek deadline=%d method=%s", deadline, seed % 2 ? "auto" : "coalition"),
               "cost") == cheapest);
    EXPECT(strtol(result_get_text(ask(&bench, "winners deadline=%d", deadline), "winning_count"),
                  NULL, 10) == winners);
    bench_free(&bench);
}

/* Breeding skips cycles, and `simulate` takes every step of the programs as they are printed. */
static void champions_do_what_they_claim(uint64_t seed)
{
    static const char *const breedings[] = {"homogeneous", "heterogeneous", "coevolution",
                                            "isolated"};
    struct bench bench = bench_new(seed);
    const int agents = 1 + (int)(seed % MOST_AGENTS);
    const int limit = random_between(&bench.random, 1, 40);
    const struct picture picture = sample_board(&bench, seed, agents);
    const json_t *bred =
        ask(&bench, "evolve breeding=%s population=20 generations=4 steps=%d size=%d",
            breedings[seed % 4], limit, random_between(&bench.random, 1, 60));
    const double fitness = result_get_number(bred, "fitness");
    EXPECT(clears(picture, (1U << agents) - 1, json_object_get(bred, "moves")) ==
           result_get_flag(bred, "solved"));
    EXPECT(fabs(result_get_number(
                    json_array_get(json_object_get(ask(&bench, "trace"), "events"), 3), "best") -
                fitness) < 1e-6);
    EXPECT(result_get_number(ask(&bench, "simulate program=champion steps=%d", limit), "fitness") ==
           fitness);
    bench_free(&bench);
}

int main(void)
{
    tap_property("plans are shortest and replay, and the teams for a deadline are the cheapest",
                 plans_and_teams_are_best, 90);
    tap_property("a champion has the fitness that it was bred for, and its moves replay",
                 champions_do_what_they_claim, 200);
    return tap_done();
}
