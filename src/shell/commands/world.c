/* Simulating a team in a world. */
#include "../render/render.h"
#include "../session/worlds.h"
#include "commands.h"

enum { USUAL_STEPS = 500 };

static const char *strategy_name(int index)
{
    int count = 0;
    while (exploration_strategy_at(count))
        count++;
    return index < count ? exploration_strategy_at(index)->name : approach_name(index - count);
}

static double radians(const json_t *options, const char *name)
{
    return result_get_number(options, name) * M_PI / 180;
}

static struct tuning tuning_of(const json_t *given)
{
    return (struct tuning){.senses = {result_get_number(given, "sight"),
                                      result_get_number(given, "hearing"),
                                      point_at_angle(radians(given, "cone"))},
                           .speed = result_get_number(given, "speed"),
                           .probe = result_get_number(given, "probe"),
                           .turn = radians(given, "turn"),
                           .swerve = radians(given, "swerve"),
                           .reach = (int)result_get_number(given, "reach"),
                           .curl = result_get_number(given, "curl"),
                           .swing = radians(given, "swing"),
                           .refill = (int)result_get_number(given, "refill"),
                           .hold = (int)result_get_number(given, "hold"),
                           .rounds = (int)result_get_number(given, "rounds"),
                           .risk = result_get_number(given, "risk"),
                           .arrival = result_get_number(given, "arrival"),
                           .patience = result_get_number(given, "patience"),
                           .slack = result_get_number(given, "slack"),
                           .caution = result_get_number(given, "caution")};
}

static struct run *begin_simulate(struct call *call)
{
    const struct world_object *world = session_world(call->session, call->error);
    const json_t *given = call->options;
    if (!world)
        return NULL;
    if (world->board)
        return begin_episode(call);
    const struct exploration_strategy *strategy = exploration_strategy_at(option_choice_index(
        strategy_name,
        result_has(given, "strategy") ? result_get_text(given, "strategy") : "negotiation"));
    if (!strategy || result_has(given, "program") || result_get_flag(given, "optimum")) {
        error_set(call->error, "nearest, clockwise, program= and optimum= are for a Tileworld");
        return NULL;
    }
    const uint64_t seed = call_seed(call, given);
    const struct mission mission = {
        .strategy = strategy,
        .tuning = tuning_of(given),
        .agent_count = result_has(given, "agents") ? (int)result_get_number(given, "agents")
                                                   : world->terrain->agent_count,
        .steps = result_has(given, "steps") ? (int)result_get_number(given, "steps") : USUAL_STEPS,
        .shares = result_has(given, "share") ? result_get_flag(given, "share") : strategy->shares,
        .seed = seed,
        .heading = result_has(given, "heading") ? radians(given, "heading")
                                                : (double)random_mix(~seed) * 0x1p-63 * M_PI};
    if (mission.tuning.speed <= mission.tuning.probe &&
        mission.tuning.probe <= mission.tuning.reach)
        return exploration_start(world->terrain, &mission);
    error_set(call->error, "an agent probes at least one step ahead, and only ground that it "
                           "covers, so speed= is at most probe=, and that at most reach=");
    return NULL;
}

static const struct option_spec simulate_options[] = {
    {.name = "strategy",
     .type = OPTION_CHOICE,
     .help = "by default negotiation, and in a Tileworld nearest",
     .choice = strategy_name},
    {.name = "steps",
     .type = OPTION_INTEGER,
     .help = "how long to go on; by default 500, and for a program 50",
     .most = 1e7},
    GENERATOR_SEED_OPTION,
    {.name = "program",
     .type = OPTION_TEXT,
     .help = "in a Tileworld, programs to obey in place of a strategy"},
    {.name = "optimum",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "in a Tileworld, compare with the shortest plan. The later options are for exploring"},
    {.name = "agents",
     .type = OPTION_INTEGER,
     .help = "in place of the world's number",
     .least = 1,
     .most = TERRAIN_MAX_AGENTS},
    {.name = "share",
     .type = OPTION_FLAG,
     .help = "agents tell each other of enemies; by default, not in formations"},
    {.name = "heading",
     .type = OPTION_NUMBER,
     .help = "the first agent's degrees at the start; by default at random",
     .most = 360},
    {.name = "speed",
     .type = OPTION_NUMBER,
     .fallback = "5",
     .help = "pixels a step",
     .least = 0.1,
     .most = 1000},
    {.name = "reach",
     .type = OPTION_INTEGER,
     .fallback = "25",
     .help = "from an agent to the sides of the square that it covers",
     .least = 1,
     .most = 1000},
    {.name = "sight",
     .type = OPTION_NUMBER,
     .fallback = "60",
     .help = "the length of an agent's or an enemy's cone",
     .most = 1000},
    {.name = "cone",
     .type = OPTION_NUMBER,
     .fallback = "35",
     .help = "its degrees to each side",
     .most = 180},
    {.name = "hearing",
     .type = OPTION_NUMBER,
     .fallback = "15",
     .help = "how far they perceive all around",
     .most = 1000},
    {.name = "probe",
     .type = OPTION_NUMBER,
     .fallback = "20",
     .help = "how far ahead steering looks",
     .least = 0.1,
     .most = 1000},
    {.name = "swerve",
     .type = OPTION_NUMBER,
     .fallback = "22.5",
     .help = "the degrees between the ways that it tries",
     .least = 1,
     .most = 180},
    {.name = "turn",
     .type = OPTION_NUMBER,
     .fallback = "20",
     .help = "the most degrees a step toward where an agent wants to go",
     .least = 1,
     .most = 180},
    {.name = "curl",
     .type = OPTION_NUMBER,
     .help = "formations: the factor of the parabola (0.1), spiral (0.35) or sinusoid (3)",
     .least = 1e-6,
     .most = 100},
    {.name = "swing",
     .type = OPTION_NUMBER,
     .fallback = "45",
     .help = "sinusoid: its degrees to each side",
     .most = 180},
    {.name = "refill",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "negotiation: an agent draws targets until it has so many",
     .least = 1,
     .most = 100},
    {.name = "hold",
     .type = OPTION_INTEGER,
     .fallback = "12",
     .help = "it bids only while it has fewer",
     .most = 100},
    {.name = "rounds",
     .type = OPTION_INTEGER,
     .fallback = "3",
     .help = "how often in a row it may sell all; 0 for no auctions",
     .most = 100},
    {.name = "risk",
     .type = OPTION_NUMBER,
     .fallback = "300",
     .help = "what a leg past a known enemy costs beyond its length",
     .most = 1e9},
    {.name = "arrival",
     .type = OPTION_NUMBER,
     .fallback = "25",
     .help = "how near to a target is there",
     .most = 1e5},
    {.name = "patience",
     .type = OPTION_NUMBER,
     .fallback = "1.2",
     .help = "it gives a target up after so many times the straight distance",
     .most = 1000},
    {.name = "slack",
     .type = OPTION_NUMBER,
     .fallback = "50",
     .help = "and so many pixels more",
     .most = 1e9},
    {.name = "caution",
     .type = OPTION_NUMBER,
     .fallback = "0.75",
     .help = "best: the charge for ground that may hide an enemy; from 1 on, the unknown is not "
             "worth it",
     .most = 100},
    {0},
};

const struct command world_commands[] = {
    {.name = "simulate",
     .options = simulate_options,
     .summary = "let a team explore a world, or clear a Tileworld",
     .details = "`start simulate`, and then `step until=tick` or `step until=auction`, shows it on "
                "the map. `export trajectory FILE` writes it as .csv or .svg.",
     .example = "simulate strategy=best steps=300",
     .begin = begin_simulate,
     .render = render_simulate},
    {0},
};
