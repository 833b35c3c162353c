/* A model and a goal as an oracle. Barricades are unsound here, so a loss gives no core of its own.
 */
#include "arena_state.h"
#include "entente/logic.h"

enum { WORK_PER_STEP = 1000 };

struct model_checker {
    struct oracle oracle;
    struct sentence *goal;
    struct inquiry *inquiry;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct model_checker *self = (struct model_checker *)oracle;
    inquiry_ask_goal(self->inquiry, self->goal, question->coalition);
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct model_checker *self = (struct model_checker *)oracle;
    const bool done = inquiry_step(self->inquiry);
    oracle->work += WORK_PER_STEP;
    if (inquiry_failure(self->inquiry))
        watchdog_refuse(inquiry_failure(self->inquiry));
    else if (done)
        *answer = (struct answer){inquiry_holds(self->inquiry) ? VERDICT_WINS : VERDICT_LOSES,
                                  inquiry_engine(self->inquiry)};
}

static void warn(const struct oracle *oracle, json_t *result)
{
    inquiry_report_warnings(((const struct model_checker *)oracle)->inquiry, result);
}

static void free_checker(struct oracle *oracle)
{
    struct model_checker *self = (struct model_checker *)oracle;
    inquiry_free(self->inquiry);
    sentence_free(self->goal);
    free(self);
}

struct oracle *model_checker_new(struct arena *arena, const char *engine, struct error *error)
{
    static const struct oracle_ops ops = {ask, work, .free = free_checker, .warn = warn};
    struct sentence *goal = arena_goal(arena, error);
    if (!goal)
        return NULL;
    struct model_checker *self = memory_new(1, sizeof(*self));
    *self = (struct model_checker){
        {&ops, arena->game->agents},
        goal,
        inquiry_new(arena->atlas, &(struct logic_options){engine, MEMORY_PERFECT})};
    return &self->oracle;
}
