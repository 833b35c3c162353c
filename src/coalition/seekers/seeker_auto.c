/* The portfolio. Core-guided search is the best on most games, but drowns in cores where agents are
 * interchangeable, as in a vote. There the winning family is a small diagram, so if the search goes
 * on for long, Algorithm 5 gets a trial, and later larger ones. A long search also looks for a
 * path to the goal, so as to have some winner to show if it is stopped. */
#include "seeker.h"

static const struct {
    long after_steps, after_work, size;
} trials[] = {{40, 0, 20000}, {40, 30000000, 200000}, {2000, 30000000, 1000000}};

enum { PATH_AFTER_WORK = 30000000 };

struct portfolio {
    void *hitting;
    long steps;
    int trials_made;
    bool on_trial, wants_path;
    dd winners;
};

static void *new_portfolio(struct seek *seek)
{
    struct portfolio *portfolio = memory_new(1, sizeof(*portfolio));
    portfolio->hitting = seeker_hitting.new(seek);
    portfolio->trials_made = seek->oracle->ops->ask_family ? 0 : COUNT_OF(trials);
    portfolio->wants_path = seek->oracle->ops->work_path && !seek->turns;
    return portfolio;
}

static void step(struct seek *seek, void *state)
{
    struct portfolio *portfolio = state;
    if (portfolio->on_trial) {
        portfolio->on_trial = seek_work_family(seek, &portfolio->winners) != FAMILY_GAVE_UP;
    } else if (portfolio->trials_made < COUNT_OF(trials) &&
               portfolio->steps >= trials[portfolio->trials_made].after_steps &&
               seek->oracle->work >= trials[portfolio->trials_made].after_work) {
        seek->oracle->ops->ask_family(seek->oracle, trials[portfolio->trials_made++].size, false);
        portfolio->on_trial = true;
    } else if (portfolio->wants_path && !seek->best && seek->oracle->work > PATH_AFTER_WORK) {
        portfolio->wants_path = !seek_work_path(seek);
    } else {
        portfolio->steps++;
        seeker_hitting.step(seek, portfolio->hitting);
    }
}

static void free_portfolio(void *state)
{
    struct portfolio *portfolio = state;
    seeker_hitting.free(portfolio->hitting);
    dd_store(&portfolio->winners, DD_FALSE);
    free(portfolio);
}

const struct seeker seeker_auto = {"auto", false, new_portfolio, step, free_portfolio};
