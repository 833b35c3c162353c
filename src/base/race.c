/* The schedule of a race: equal shares of effort, and rations that double. */
#include "entente/race.h"

#include <assert.h>
#include <math.h>

enum {
    LEAST_RATION = 1000000,
    LEAD = 2,            /* how many times its rival's effort an engine may reach within a turn */
    CHAMPION_STREAK = 4, /* wins in a row, after which an engine has the larger share */
    CHAMPION_SHARE = 2,
};

static const double FAR_AWAY = 1e17;

void race_foresee(struct race *race, enum lane lane, double effort)
{
    struct runner *runner = &race->runners[lane];
    runner->forecast = runner->spent + (long)fmin(effort, FAR_AWAY);
}

static long standing(const struct race *race, enum lane lane)
{
    const struct runner *runner = &race->runners[lane];
    return runner->forecast > runner->spent ? runner->forecast : runner->spent;
}

void race_give_head_start(struct race *race, long effort)
{
    race->runners[LANE_SYMBOLIC].forecast = standing(race, LANE_SYMBOLIC) + effort;
}

static long share_of(const struct race *race, enum lane lane)
{
    return lane == race->champion && race->streak >= CHAMPION_STREAK ? CHAMPION_SHARE : 1;
}

static enum lane next_lane(const struct race *race)
{
    if (race->runners[LANE_EXPLICIT].is_out || race->runners[LANE_SYMBOLIC].is_out)
        return race->runners[LANE_EXPLICIT].is_out ? LANE_SYMBOLIC : LANE_EXPLICIT;
    return standing(race, LANE_EXPLICIT) * share_of(race, LANE_SYMBOLIC) <=
                   standing(race, LANE_SYMBOLIC) * share_of(race, LANE_EXPLICIT)
               ? LANE_EXPLICIT
               : LANE_SYMBOLIC;
}

static enum lane rival_of(enum lane lane)
{
    return lane == LANE_EXPLICIT ? LANE_SYMBOLIC : LANE_EXPLICIT;
}

enum lane race_begin_turn(struct race *race)
{
    race->lane = next_lane(race);
    race->began = watchdog_effort();
    const enum lane rival = rival_of(race->lane);
    const struct runner *runner = &race->runners[race->lane];
    assert(!runner->is_out);
    if (race->runners[rival].is_out)
        return race->lane;
    const long ration = LEAD * standing(race, rival) - runner->spent;
    const long least = runner->spent / 2 > LEAST_RATION ? runner->spent / 2 : LEAST_RATION;
    watchdog_ration(ration > least ? ration : least);
    return race->lane;
}

void race_end_turn(struct race *race)
{
    const enum stop stop = watchdog_end_ration();
    race->runners[race->lane].spent += watchdog_effort() - race->began;
    /* Any other refusal is about the question, and the rival would only meet it later. */
    const bool cannot_list = stop == STOP_SIZE && race->lane == LANE_EXPLICIT && race->is_listing;
    if (!cannot_list && stop != STOP_MEMORY)
        return;
    struct runner *runners = race->runners;
    /* The last engine's stop stands. The run may go on under other limits, and then both do. */
    if (runners[LANE_EXPLICIT].is_out || runners[LANE_SYMBOLIC].is_out) {
        runners[LANE_EXPLICIT].is_out = runners[LANE_SYMBOLIC].is_out = false;
        return;
    }
    runners[race->lane].is_out = true;
    watchdog_pardon();
}

void race_award(struct race *race)
{
    race->streak = race->lane == race->champion ? race->streak + 1 : 1;
    race->champion = race->lane;
}
