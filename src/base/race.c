/* The schedule of a race: shares of effort, and rations that grow geometrically. */
#include "entente/base/race.h"

#include <assert.h>
#include <math.h>

enum {
    LEAST_RATION = 1000000,
    FEW_ANSWERS = 4,
    BETTER_SHARE = 2, /* against a rival that may yet be faster, once it is set up */
    BEST_SHARE = 8,   /* against one that has been seen to be slower */
};

/* How many times its rival's effort an engine may reach within one turn. */
static const double LEAD = 1.5;

/* In a series of questions an engine goes on so far ahead, and so answers many of them alone. */
static const double STINT = 1.125;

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

static enum lane rival_of(enum lane lane)
{
    return lane == LANE_EXPLICIT ? LANE_SYMBOLIC : LANE_EXPLICIT;
}

static long total_spent(const struct race *race)
{
    return race->runners[LANE_EXPLICIT].spent + race->runners[LANE_SYMBOLIC].spent;
}

static double effort_per_answer(const struct runner *runner)
{
    return (double)(runner->spent - runner->set_up + 1) / (double)(runner->answers - 1);
}

/* The engine that has given more answers for its effort has the larger share. */
static double share_of(const struct race *race, enum lane lane)
{
    const struct runner *runner = &race->runners[lane];
    const struct runner *rival = &race->runners[rival_of(lane)];
    if (runner->answers < FEW_ANSWERS)
        return 1;
    if (rival->answers < FEW_ANSWERS)
        return rival->answers == 0 ? BETTER_SHARE : 1;
    const double advantage = effort_per_answer(rival) / effort_per_answer(runner);
    /* Earlier answers say nothing of a question that is far harder. */
    const bool is_hard = BEST_SHARE * (total_spent(race) - race->answered_at) > total_spent(race);
    return fmax(1, fmin(advantage * advantage, is_hard ? BETTER_SHARE : BEST_SHARE));
}

static enum lane next_lane(const struct race *race)
{
    const enum lane lane = race->lane;
    const enum lane rival = rival_of(lane);
    if (race->runners[lane].is_out || race->runners[rival].is_out)
        return race->runners[lane].is_out ? rival : lane;
    const bool is_series =
        race->runners[lane].answers + race->runners[rival].answers >= FEW_ANSWERS;
    const double own = (double)standing(race, lane) / share_of(race, lane);
    const double other = (double)standing(race, rival) / share_of(race, rival);
    return own <= other * (is_series ? STINT : 1) ? lane : rival;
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
    const double reach = LEAD * (double)standing(race, rival) / share_of(race, rival);
    const double ration = fmax(reach - (double)runner->spent, (LEAD - 1) * (double)runner->spent);
    watchdog_ration((long)fmax(ration, LEAST_RATION));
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
    struct runner *runner = &race->runners[race->lane];
    if (runner->answers++ == 0)
        runner->set_up = runner->spent;
    race->answered_at = total_spent(race);
}
