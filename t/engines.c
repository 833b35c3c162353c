/* `engine=auto` against the better engine, by counted effort, on games of many shapes. */
#include <math.h>
#include <string.h>

#include "entente/base/race.h"
#include "entente/game/census.h"
#include "support/bench.h"
#include "support/tap.h"

/* The head starts and the least ration matter only in a command that takes a few milliseconds. */
enum { SLACK = 6000000 };
static const double MOST_RATIO = 3.2;

/* At each node the owner may go on, or else into a ditch. */
static void write_chain(FILE *out, int length)
{
    fputs("from,to,owner\n", out);
    for (int node = 0; node < length; node++)
        fprintf(out, "n%d,n%d,a%d\nn%d,ditch,a%d\n", node, node + 1, node % 20, node, node % 20);
}

/* A car crosses a grid. Any leg may break it, and the keeper of each stop can mend it once. There
 * are few positions, but diagrams also cover all those with the car in many places at once. */
static void write_road(FILE *out, int side)
{
    const int stops = side * side;
    static const char *const lists[] = {"agents driver luck", "\nprops ok",
                                        "\nstart driver ok at0"};
    for (int list = 0; list < COUNT_OF(lists); list++) {
        fputs(lists[list], out);
        for (int stop = 0; stop < stops; stop++)
            fprintf(out, list ? " kit%d" : " k%d", stop);
        for (int stop = 0; list == 1 && stop < 3 * stops; stop++)
            fprintf(out, stop < stops ? " at%d" : " go%d", stop < stops ? stop : stop - stops);
    }
    fprintf(out, "\ngoal at%d\n", stops - 1);
    for (int at = 0; at < stops; at++) {
        fprintf(out, "rule ask%d owner driver next k%d pre at%d\n", at, at, at);
        fprintf(out, "rule mend%d owner k%d next driver pre kit%d at%d add ok del kit%d\n", at, at,
                at, at, at);
        fprintf(out, "rule no%d owner k%d next driver del at%d\n", at, at, at);
        for (int down = 0; down < 2; down++) {
            const int leg = 2 * at + down;
            if ((down ? at / side : at % side) == side - 1)
                continue;
            fprintf(out, "rule go%d owner driver next luck pre ok at%d add go%d\n", leg, at, leg);
            for (int breaks = 0; breaks < 2; breaks++)
                fprintf(out,
                        "rule leg%d_%d owner luck next driver pre go%d add at%d del at%d go%d%s\n",
                        leg, breaks, leg, at + (down ? side : 1), at, leg, breaks ? " ok" : "");
        }
    }
}

/* Each agent of a ring may copy its neighbour's bit, or flip its own. */
static void write_ring(FILE *out, int size)
{
    fputs("Semantics=SingleAssignment;\nAgent Environment Obsvars:", out);
    for (int i = 0; i < size; i++)
        fprintf(out, " b%d: 0..1;", i);
    fputs(" end Obsvars Actions={n}; Protocol: Other:{n}; end Protocol Evolution:\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "b%d=b%d if A%d.Action=copy; b%d=1-b%d if A%d.Action=flip;\n", i,
                (i + 1) % size, i, i, i, i);
    fputs("end Evolution end Agent\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out,
                "Agent A%d Vars: m: boolean; end Vars Actions={copy,flip}; Protocol: "
                "Other:{copy,flip}; "
                "end Protocol Evolution: m=true if m=true; end Evolution end Agent\n",
                i);
    fputs("Evaluation p if Environment.b0=1; end Evaluation\nInitStates Environment.b0=0", out);
    for (int i = 0; i < size; i++)
        fprintf(out, " and A%d.m=true", i);
    fputs("; end InitStates Formulae AG EF p; end Formulae\n", out);
}

static void write_counter(FILE *out, int top)
{
    fprintf(out,
            "game counter(n = %d) agents one, two alternate fluent x: 0..n initially 0\n"
            "action step when x < n then x := x + 1 action leap when x < n - 1 then x := x + 2\n"
            "goal F x = n\n",
            top);
}

/* Diagrams find its states in a few steps, and then need a step for each value to solve it. */
static void write_descent(FILE *out, int top)
{
    fprintf(out,
            "game descent(n = %d) agents one, two fluent x: 0..n initially any\n"
            "action down by one when x > 0 then x := x - 1 action rest\ngoal F x = 0\n",
            top);
}

static void write_squares(FILE *out, int modulus)
{
    fprintf(out,
            "game squares(n = %d) agents one, two fluent x: 0..n-1 initially 2\n"
            "action square by one then x := (x * x + 1) mod n\n"
            "action triple by one then x := (3 * x + 1) mod n action rest by two\ngoal F x = 7\n",
            modulus);
}

static void write_lamps(FILE *out, int lamps)
{
    fprintf(
        out,
        "game lamps(n = %d) agents one, two alternate fluent lit(1..n)\n"
        "action light(i: 1..n) when not lit(i) then lit(i) action rest\ngoal F count(lit) = n\n",
        lamps);
}

static void write_grid(FILE *out, int side)
{
    fprintf(out,
            "game grid(n = %d) agents cat, mouse fluent x(Agent): 0..n initially (0, n)\n"
            "fluent y(Agent): 0..n initially (0, n) action rest\n"
            "action east when x(self) < n then x(self) := x(self) + 1\n"
            "action west when x(self) > 0 then x(self) := x(self) - 1\n"
            "action north when y(self) < n then y(self) := y(self) + 1\n"
            "goal F (x(cat), y(cat)) = (x(mouse), y(mouse))\n",
            side);
}

static void write_vote(FILE *out, int voters)
{
    fprintf(out,
            "game vote(n = %d) agents v(1..n) fluent passed, over\n"
            "action yes when not over action no when not over on true then over\n"
            "on 2 * count(a does yes) > n then passed\ngoal F passed\n",
            voters);
}

struct shape {
    const char *source; /* the name of the file that is written, or else what `generate` is given */
    void (*write)(FILE *out, int size);
    int size;
    const char *command, *field;
    const char *better; /* the other engine is too slow to be run in a test */
};

static const struct shape shapes[] = {
    {.source = "chain.csv start=n0 goal=n300",
     .write = write_chain,
     .size = 300,
     .command = "reachable",
     .field = "states",
     .better = "explicit"},
    {.source = "road.strips",
     .write = write_road,
     .size = 5,
     .command = "seek",
     .field = "cost",
     .better = "explicit"},
    {.source = "road.strips",
     .write = write_road,
     .size = 5,
     .command = "seek method=position",
     .field = "cost",
     .better = "explicit"},
    {.source = "road.strips",
     .write = write_road,
     .size = 5,
     .command = "check all",
     .field = "winning",
     .better = "explicit"},
    {.source = "road.strips",
     .write = write_road,
     .size = 5,
     .command = "strategy all",
     .field = "winning",
     .better = "explicit"},
    {.source = "road.strips",
     .write = write_road,
     .size = 4,
     .command = "winners",
     .field = "winning_count",
     .better = "explicit"},
    {.source = "ring.ispl",
     .write = write_ring,
     .size = 9,
     .command = "holds",
     .field = "verdicts",
     .better = "symbolic"},
    {.source = "counter.game",
     .write = write_counter,
     .size = 10000,
     .command = "check {one}",
     .field = "winning",
     .better = "explicit"},
    {.source = "counter.game",
     .write = write_counter,
     .size = 2000,
     .command = "synthesize {one, two}",
     .field = "holds",
     .better = "explicit"},
    {.source = "descent.game",
     .write = write_descent,
     .size = 8000,
     .command = "check {one}",
     .field = "winning",
     .better = "explicit"},
    {.source = "squares.game",
     .write = write_squares,
     .size = 4001,
     .command = "check {one}",
     .field = "winning",
     .better = "explicit"},
    {.source = "lamps.game",
     .write = write_lamps,
     .size = 17,
     .command = "check {one}",
     .field = "winning",
     .better = "symbolic"},
    {.source = "lamps.game",
     .write = write_lamps,
     .size = 17,
     .command = "seek",
     .field = "cost",
     .better = "symbolic"},
    {.source = "grid.game",
     .write = write_grid,
     .size = 15,
     .command = "power",
     .field = "banzhaf",
     .better = "symbolic"},
    {.source = "vote.game",
     .write = write_vote,
     .size = 13,
     .command = "check {v1}",
     .field = "winning",
     .better = "symbolic"},
    {.source = "random agents=18", .command = "seek", .field = "cost", .better = "symbolic"},
    {.source = "random agents=20",
     .command = "strategy all",
     .field = "winning",
     .better = "symbolic"},
    {.source = "random agents=14",
     .command = "winners",
     .field = "winning_count",
     .better = "symbolic"},
    {.source = "majority agents=61", .command = "seek", .field = "cost", .better = "explicit"},
};

/* A session with the game, and with diagrams as in a new process. */
static struct bench set_up(const struct shape *shape)
{
    dd_shut_down();
    struct bench bench = bench_new(1);
    if (!shape->write) {
        ask(&bench, "generate %s", shape->source);
        return bench;
    }
    char *path =
        text_format("%s/%.*s", bench.folder, (int)strcspn(shape->source, " "), shape->source);
    FILE *file = memory_checked(fopen(path, "w"));
    shape->write(file, shape->size);
    fclose(file);
    ask(&bench, "load %s/%s", bench.folder, shape->source);
    remove(path);
    free(path);
    return bench;
}

/* The effort of loading the game and of the command. */
static long measure(const struct shape *shape, const char *engine, json_t **answer)
{
    const long began = watchdog_effort();
    struct bench bench = set_up(shape);
    *answer = json_incref(
        json_object_get(ask(&bench, "%s engine=%s", shape->command, engine), shape->field));
    bench_free(&bench);
    return watchdog_effort() - began;
}

static void auto_keeps_up(uint64_t seed)
{
    const struct shape *shape = &shapes[seed - 1];
    json_t *expected = NULL;
    json_t *actual = NULL;
    const long alone = measure(shape, shape->better, &expected);
    const long racing = measure(shape, "auto", &actual);
    printf("# %s, %s: %ld thousand on the %s engine, and %.1f times that in the race\n",
           shape->source, shape->command, alone / 1000, shape->better,
           (double)racing / (double)alone);
    EXPECT(expected && json_equal(expected, actual));
    EXPECT(alone > 0 && (double)racing <= MOST_RATIO * (double)alone + SLACK);
    json_decref(expected);
    json_decref(actual);
}

/* Commands without a choice of engine, against one that solves the same game on its list. */
static void every_command_races(uint64_t seed)
{
    static const char *const commands[] = {"why all", "play all", "certify"};
    const struct shape road = {.source = "road.strips",
                               .write = write_road,
                               .size = 5,
                               .command = "strategy all",
                               .field = "winning"};
    json_t *wins = NULL;
    const long alone = measure(&road, "explicit", &wins);
    struct bench bench = set_up(&road);
    char *proof = text_format("%s/road.proof", bench.folder);
    const bool proves = seed == 3;
    if (proves)
        ask(&bench, "seek");
    const long began = watchdog_effort();
    ask(&bench, "%s %s", commands[seed - 1], proves ? proof : "");
    /* A proof lists the positions again with every proposition, and writes them out. */
    const double allowed = MOST_RATIO * (double)alone * (proves ? 3 : 1) + SLACK;
    EXPECT((double)(watchdog_effort() - began) <= allowed);
    EXPECT(!proves || json_is_true(json_object_get(ask(&bench, "audit %s", proof), "valid")));
    remove(proof);
    free(proof);
    json_decref(wins);
    bench_free(&bench);
}

/* A race that is stepped through goes the same way, down to the number of checks. */
static void stepping_changes_nothing(uint64_t seed)
{
    const struct shape shape = {.source = seed == 1 ? "random agents=16" : "road.strips",
                                .write = seed == 1 ? NULL : write_road,
                                .size = 5};
    struct bench bench = set_up(&shape);
    json_t *unbroken = json_incref(ask(&bench, "seek"));
    bench_free(&bench);
    bench = set_up(&shape);
    ask(&bench, "start seek");
    for (int step = 0; step < 10; step++)
        ask(&bench, "step");
    const json_t *stepped = ask(&bench, "continue");
    static const char *const fields[] = {"coalition", "checks", "cores"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        EXPECT(
            json_equal(json_object_get(unbroken, fields[i]), json_object_get(stepped, fields[i])));
    json_decref(unbroken);
    bench_free(&bench);
}

/* Two engines of any cost, each in short steps or in one that is lost whenever it is cut short. */
static void the_schedule_is_fair(uint64_t seed)
{
    enum { SHORT_STEP = 1000000 };
    struct random random = {seed};
    long needs[LANE_COUNT];
    bool is_one_step[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        needs[lane] = SHORT_STEP * (long)exp2(random_between(&random, 40, 110) / 10.0);
        is_one_step[lane] = random_chance(&random, 0.5);
    }
    const enum lane better =
        needs[LANE_EXPLICIT] < needs[LANE_SYMBOLIC] ? LANE_EXPLICIT : LANE_SYMBOLIC;
    struct race race = {0};
    long done[LANE_COUNT] = {0};
    watchdog_arm(0, 0);
    const long began = watchdog_effort();
    while (done[race.lane] < needs[race.lane]) {
        const enum lane lane = race_begin_turn(&race);
        done[lane] = is_one_step[lane] ? 0 : done[lane];
        do {
            watchdog_count(SHORT_STEP);
            done[lane] += SHORT_STEP;
        } while (is_one_step[lane] && done[lane] < needs[lane] && !watchdog_poll());
        race_end_turn(&race);
        EXPECT(!watchdog_poll());
    }
    const double most = is_one_step[better] ? 7.5 : is_one_step[!better] ? 2.5 : 2;
    EXPECT((double)(watchdog_effort() - began) <= most * (double)needs[better] + SLACK);
}

/* Either engine may need long to set up, and the last question may favour the other one. */
static void a_series_is_fair(uint64_t seed)
{
    enum { STEP = 100000, QUESTIONS = 300 };
    struct random random = {seed};
    long set_up_left[LANE_COUNT];
    long each[LANE_COUNT];
    long last[LANE_COUNT];
    long alone[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        set_up_left[lane] = 1L << random_below(&random, 14);
        each[lane] = 1L << random_below(&random, 6);
        last[lane] = 1L << random_below(&random, 16);
        alone[lane] = set_up_left[lane] + QUESTIONS * each[lane] + last[lane];
    }
    struct race race = {0};
    watchdog_arm(0, 0);
    long steps = 0;
    for (int question = 0; question <= QUESTIONS; question++) {
        const long *needs = question < QUESTIONS ? each : last;
        for (long done[LANE_COUNT] = {0}; done[race.lane] < needs[race.lane]; steps++) {
            const enum lane lane = race_begin_turn(&race);
            watchdog_count(STEP);
            done[lane] += set_up_left[lane]-- <= 0;
            race_end_turn(&race);
        }
        race_award(&race);
    }
    EXPECT((double)steps <= 3 * fmin((double)alone[LANE_EXPLICIT], (double)alone[LANE_SYMBOLIC]));
}

static void an_engine_at_its_limit_leaves_the_race(uint64_t seed)
{
    struct race race = {.is_listing = seed == 1};
    watchdog_arm(0, 0);
    EXPECT(race_begin_turn(&race) == LANE_EXPLICIT);
    watchdog_refuse("too many");
    race_end_turn(&race);
    EXPECT(watchdog_poll() == (race.is_listing ? STOP_NONE : STOP_SIZE));
    EXPECT(race_begin_turn(&race) == (race.is_listing ? LANE_SYMBOLIC : LANE_EXPLICIT));
    race_end_turn(&race);
}

/* Walks that jump anywhere among so many states see only a few of them. */
static void a_census_foresees_the_count(uint64_t seed)
{
    const int count = 1000 << seed;
    struct census census = {.states.words = 1, .random = {seed}};
    for (int walk = 0; walk * walk < count / 8; walk++) {
        for (int step = 0; step < CENSUS_WALK_LENGTH / 4; step++)
            census_note(&census, &(uint64_t){random_below(&census.random, count)}, 3);
        census_end_walk(&census, 0);
    }
    EXPECT(census_states(&census) > count / 2.0 && census_states(&census) < count * 1.5);
    EXPECT(fabs(census_effort(&census) / census_states(&census) - 3) < 1e-6);
    census_free(&census);
}

enum { VARIABLES = 12 };

static dd sample_diagram(struct random *random, int depth)
{
    if (depth == 0)
        return dd_literal(random_below(random, VARIABLES), random_chance(random, 0.5));
    static dd (*const operations[])(dd, dd) = {dd_and, dd_or, dd_xor};
    const dd left = sample_diagram(random, depth - 1);
    const dd right = sample_diagram(random, depth - 1);
    return operations[random_below(random, COUNT_OF(operations))](left, right);
}

static void products_are_right(uint64_t seed)
{
    struct random random = {seed};
    dd_reserve(VARIABLES);
    const int mark = dd_mark();
    const dd f = sample_diagram(&random, random_below(&random, 6));
    const dd g = sample_diagram(&random, random_below(&random, 6));
    dd variables = DD_TRUE;
    for (int variable = 0; variable < VARIABLES; variable++)
        variables =
            random_chance(&random, 0.3) ? dd_and(variables, dd_literal(variable, true)) : variables;
    EXPECT(dd_and_exists(f, g, variables) == dd_exists(dd_and(f, g), variables));
    EXPECT(dd_implies_forall(f, g, variables) == dd_forall(dd_or(dd_not(f), g), variables));
    const dd simpler = dd_simplify(f, g);
    EXPECT(dd_and(simpler, g) == dd_and(f, g) && dd_size(simpler) <= dd_size(f));
    dd_release(mark);
}

int main(void)
{
    tap_property("products and simplifications keep to their definitions", products_are_right,
                 2000);
    tap_property("a census foresees the number of states", a_census_foresees_the_count, 10);
    tap_property("the schedule is fair to engines of any cost", the_schedule_is_fair, 400);
    tap_property("so it is over a series of questions", a_series_is_fair, 300);
    tap_property("an engine at a limit of its own leaves the race",
                 an_engine_at_its_limit_leaves_the_race, 2);
    tap_property("auto keeps up with the better engine on every shape", auto_keeps_up,
                 COUNT_OF(shapes));
    tap_property("commands without a choice of engine race too", every_command_races, 3);
    tap_property("a stepped race is the unbroken one", stepping_changes_nothing, 2);
    return tap_done();
}
